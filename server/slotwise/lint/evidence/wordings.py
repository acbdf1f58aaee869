"""Samples that say the same thing: to the letter, in the same words, or in the same words around their slots."""

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.keys import mixed, sequence_keys
from slotwise.lint.evidence.tally import Tally
from slotwise.lint.evidence.words import Words


class _ByRow(Evidence):
    """A tally whose sites are the rows themselves."""

    def __init__(self, index: Index, levels: int = 1) -> None:
        super().__init__(index)
        self.words = Words(index)
        self.tally = Tally(index, levels)

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)


TEMPLATE, TEXT = range(2)


class IntentsByWording(_ByRow):
    """The outcome is a sample's set of intents, in any order."""

    def __init__(self, index: Index) -> None:
        super().__init__(index, 2)
        self._sets: dict[frozenset[str], int] = {}
        self._outcome_of_set: list[int] = []

    def add(self, rows: Ints) -> None:
        for intents in self.index.intent_sets.by_id[len(self._outcome_of_set) :]:
            self._outcome_of_set.append(self._sets.setdefault(frozenset(intents), len(self._sets)))
        outcomes = np.array(self._outcome_of_set)[self.index.intent_set[rows]]
        self.tally.add(rows, [self.words.keys(rows, values=False), self.words.keys(rows)], outcomes)


class Copies(_ByRow):
    """One group for the samples of one split that are equal in everything."""

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        texts = np.fromiter(map(hash, index.texts[rows[0] : rows[-1] + 1]), np.int64)
        columns = (index.slot_label, index.slot_offset, index.slot_value, index.slot_attributes)
        slot_keys = mixed(0, *(column[slots] for column in columns))
        annotation = sequence_keys(slot_keys, index.slot_bounds[rows + 1] - index.slot_bounds[rows])
        keys = mixed(texts, annotation, index.intent_set[rows], index.split[rows])
        self.tally.add(rows, [keys], np.zeros(len(rows), np.int32))
