"""Which labels follow each word, whatever their value."""

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.ballot import Ballot
from slotwise.lint.evidence.keys import mixed, salted
from slotwise.lint.evidence.neighbours import neighbour
from slotwise.lint.evidence.scopes import languages_at

ANYWHERE, IN_INTENT = range(2)
WIDER = ((), (ANYWHERE,))


class Frames(Evidence):
    """A site is a slot, its context is what stands before it, and its outcome is its label."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Ballot(index, len(WIDER), {ANYWHERE: IN_INTENT})

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        starts = index.by_slot.start[slots]
        self.tally.add(starts, self._contexts(starts), index.by_slot.label[slots])

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)

    def uses(self, starts: Ints, *labels: Ints) -> Ints:
        """By level, for some places: how many slots start in such a place, and then how many with each label."""
        levels = self.tally.levels
        groups = (level.groups_of(keys) for level, keys in zip(levels, self._contexts(starts), strict=True))
        return np.array(
            [
                [level.totals_of(group), *(level.counts_of(group, label) for label in labels)]
                for level, group in zip(levels, groups, strict=True)
            ]
        )

    def _contexts(self, starts: Ints) -> list[Ints]:
        before = salted(neighbour(self.index, starts, -1), languages_at(self.index, starts))
        return [before, mixed(self.index.by_row.intent_set[self.index.by_token.row[starts]], before)]
