"""Which intent a sample's words point to, by naive Bayes. It is a second opinion, never a finding of its own."""

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, appended, no_ints
from slotwise.corpus.index import NO_SLOT, Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.keys import KeyIds

_ANY, _TOTAL = -1, 0  # In place of a set of intents, and in place of a token.
_CORPUS_WEIGHT = 100  # How many tokens an intent needs before its own words count as much as the corpus's.


class Keywords(Evidence):
    """Counts of each token outside slots, by set of intents."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self._ids, self._counts = KeyIds(), no_ints()

    def add(self, rows: Ints) -> None:
        self._count(rows, 1)

    def retire(self, rows: Ints) -> None:
        self._count(rows, -1)

    def log_odds(self, rows: Ints, rivals: Ints) -> Floats:
        """How much better each row's words fit a rival set of intents than its own, judged by the other rows."""
        owner, tokens = self._plain_tokens(rows)
        own, totals = self.index.intent_set[rows][owner], np.full(len(tokens), _TOTAL)
        length = np.bincount(owner, minlength=len(rows))[owner]
        _, repeat, repeats = np.unique((owner << 32) | tokens, return_inverse=True, return_counts=True)
        overall = (self._found(_ANY, tokens) - repeats[repeat] + 0.5) / self._found(_ANY, totals)

        def rate(intents: Ints, is_own: bool) -> Floats:
            uses = self._found(intents, tokens) - is_own * repeats[repeat] + _CORPUS_WEIGHT * overall
            return uses / (self._found(intents, totals) - is_own * length + _CORPUS_WEIGHT)

        odds = np.log(rate(rivals[owner], False) / rate(own, True))
        return np.bincount(owner, odds, len(rows)).astype(np.float64)

    def _plain_tokens(self, rows: Ints) -> tuple[Ints, Ints]:
        index, positions = self.index, self.index.positions_of(rows)
        owner = np.repeat(np.arange(len(rows)), index.token_bounds[rows + 1] - index.token_bounds[rows] - 1)
        plain = index.token_slot[positions] == NO_SLOT
        return owner[plain], index.tokens[positions[plain]]

    def _count(self, rows: Ints, weight: int) -> None:
        owner, tokens = self._plain_tokens(rows)
        sets, totals = self.index.intent_set[rows][owner], np.full(len(tokens), _TOTAL)
        keys = [_key(intents, token) for intents in (sets, _ANY) for token in (tokens, totals)]
        unique, counts = np.unique(np.concatenate(keys), return_counts=True)
        ids, new = self._ids.add(unique)
        self._counts = appended(self._counts, np.zeros(len(new)))
        self._counts[ids] += weight * counts

    def _found(self, intents: Ints | int, tokens: Ints) -> Ints:
        ids = self._ids.find(_key(intents, tokens))
        return np.where(ids < 0, 0, self._counts[ids])


def _key(intents: Ints | int, tokens: Ints) -> Ints:
    return (tokens.astype(np.int64) << 32) + intents
