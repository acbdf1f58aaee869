"""Which intent a sample's words point to, by naive Bayes. It is a second opinion, never a finding of its own."""

from functools import partial

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, appended, no_ints
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.lint.context import IncrementalCounts
from slotwise.lint.evidence.keys import KeyIds, salted
from slotwise.lint.evidence.positions import languages

_ANY, _TOTAL = -1, 0  # In place of a set of intents, and in place of a token.
_CORPUS_WEIGHT = 100  # How many tokens an intent needs before its own words count as much as the corpus's.


class Keywords(IncrementalCounts):
    """Counts of each token outside slots, by language and set of intents."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self._ids, self._counts = KeyIds(), no_ints()

    def add(self, rows: Ints) -> None:
        self._count(rows, 1)

    def retire(self, rows: Ints) -> None:
        self._count(rows, -1)

    def log_odds(self, rows: Ints, rivals: Ints, *, rivals_have_copy: bool = False) -> Floats:
        """How much better each row's words fit a rival set of intents than its own, judged by the other rows.

        With `rivals_have_copy`, one copy of the words is left out of the rival's counts too.
        """
        owner, tokens = self._plain_tokens(rows)
        own, totals = self.index.by_row.intent_set[rows][owner], np.full(len(tokens), _TOTAL)
        language = languages(self.index, rows)[owner]
        length = np.bincount(owner, minlength=len(rows))[owner]
        _, repeat, repeats = np.unique((owner << 32) | tokens, return_inverse=True, return_counts=True)
        found = partial(self._found, language)
        overall = (found(_ANY, tokens) - repeats[repeat] + 0.5) / found(_ANY, totals)

        def rate(intents: Ints, has_copy: bool) -> Floats:
            uses = np.maximum(found(intents, tokens) - has_copy * repeats[repeat], 0)
            total = np.maximum(found(intents, totals) - has_copy * length, 0)
            return np.asarray((uses + _CORPUS_WEIGHT * overall) / (total + _CORPUS_WEIGHT))

        odds = np.log(rate(rivals[owner], rivals_have_copy) / rate(own, True))
        return np.bincount(owner, odds, len(rows)).astype(np.float64)

    def sizes(self, rows: Ints, intents: Ints) -> Ints:
        """How many words some sets of intents have in the rows' languages, plus one."""
        return self._found(languages(self.index, rows), intents, np.full(len(rows), _TOTAL)) + 1

    def _found(self, language: Ints, intents: Ints | int, tokens: Ints) -> Ints:
        ids = self._ids.find(_key(language, intents, tokens))
        return np.where(ids < 0, 0, self._counts[ids]) if len(self._counts) else np.zeros(len(ids), np.int32)

    def _plain_tokens(self, rows: Ints) -> tuple[Ints, Ints]:
        index, positions = self.index, self.index.positions_of(rows)
        owner = np.repeat(np.arange(len(rows)), index.token_counts(rows))
        plain = index.by_token.slot[positions] == NO_SLOT
        return owner[plain], index.by_token.id[positions[plain]]

    def _count(self, rows: Ints, weight: int) -> None:
        owner, tokens = self._plain_tokens(rows)
        sets, totals = self.index.by_row.intent_set[rows][owner], np.full(len(tokens), _TOTAL)
        language = languages(self.index, rows)[owner]
        keys = [_key(language, intents, token) for intents in (sets, _ANY) for token in (tokens, totals)]
        unique, counts = np.unique(np.concatenate(keys), return_counts=True)
        ids, new = self._ids.add(unique)
        self._counts = appended(self._counts, np.zeros(len(new)))
        self._counts[ids] += weight * counts


def _key(language: Ints, intents: Ints | int, tokens: Ints) -> Ints:
    return salted((tokens.astype(np.int64) << 32) + intents, language)
