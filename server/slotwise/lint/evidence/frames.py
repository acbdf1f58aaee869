"""Which labels follow each word, whatever their value."""

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.keys import mixed
from slotwise.lint.evidence.neighbours import neighbour
from slotwise.lint.evidence.tally import Tally


class Frames(Evidence):
    """A site is a slot, its context is its intent and what stands before it, and its outcome is its label."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Tally(index, 1, watch=False)

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        self.tally.add(index.slot_row[slots], [self._contexts(index.slot_start[slots])], index.slot_label[slots])

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)

    def uses(self, starts: Ints, *labels: Ints) -> list[Ints]:
        """For places where a slot could start: how many slots stand in such a place, then how many with each label."""
        level = self.tally.levels[0]
        groups = level.groups_of(self._contexts(starts))
        return [level.totals_of(groups), *(level.counts_of(groups, label) for label in labels)]

    def _contexts(self, starts: Ints) -> Ints:
        return mixed(self.index.intent_set[self.index.token_row[starts]], neighbour(self.index, starts, -1))
