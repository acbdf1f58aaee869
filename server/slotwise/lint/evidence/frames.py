"""Which labels the words around a slot call for, whatever its value."""

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.keys import mixed
from slotwise.lint.evidence.neighbours import neighbour
from slotwise.lint.evidence.tally import Tally

# Levels, all within one intent: what is on the left; two things on the left; one on each side; all three.
LEFT, TWO_LEFT, BOTH, ALL = range(4)
WIDER = ((), (LEFT,), (LEFT,), (TWO_LEFT, BOTH))


class Frames(Evidence):
    """A site is a slot, with the same number as in the index, and its outcome is its label."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Tally(index, len(WIDER))

    def add(self, rows: Ints) -> None:
        index = self.index
        slots = index.slots_of(rows)
        left, beyond = neighbour(index, index.slot_start[slots], -1)
        second, right = neighbour(index, beyond, -1)[0], neighbour(index, index.slot_end[slots], 1)[0]
        after = mixed(index.intent_set[index.slot_row[slots]], left)
        contexts = [after, mixed(after, second), mixed(after, right), mixed(after, second, right)]
        self.tally.add(index.slot_row[slots], contexts, index.slot_label[slots])

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)
