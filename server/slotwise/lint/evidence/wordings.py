"""The intents of samples that say the same thing: in the same words, or in the same words around their slots."""

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.lint.context import Context, Evidence
from slotwise.lint.evidence.keys import salted
from slotwise.lint.evidence.scopes import scopes
from slotwise.lint.evidence.tally import Tally
from slotwise.lint.evidence.words import Words

TEMPLATE, TEXT = range(2)


class IntentsByWording(Evidence):
    """A site is a row, with the same number, and its outcome is its set of intents, in any order.

    Samples of different scopes never say the same thing.
    """

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Tally(index, 2)
        self._words = Words(index)
        self._sets: dict[frozenset[str], int] = {}
        self._outcome_of_set: list[int] = []

    def add(self, rows: Ints) -> None:
        for intents in self.index.intent_sets.by_id[len(self._outcome_of_set) :]:
            self._outcome_of_set.append(self._sets.setdefault(frozenset(intents), len(self._sets)))
        outcomes = np.array(self._outcome_of_set)[self.index.by_row.intent_set[rows]]
        salts = scopes(self.index, rows).astype(np.int64) << 32  # Clear of the salt for the language.
        contexts = [salted(self._words.keys(rows, values=values), salts) for values in (False, True)]
        self.tally.add(self.index.by_row.token_bounds[rows], contexts, outcomes)

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)


def repeated_rows(context: Context) -> Ints:
    """The rows, in ascending order, whose words and intents another row has too."""
    tally = context.evidence(IntentsByWording).tally
    rows = tally.live_sites_in(TEXT, np.flatnonzero(tally.levels[TEXT].count > 1))
    return rows[(context.index.token_counts(rows) > 0)]
