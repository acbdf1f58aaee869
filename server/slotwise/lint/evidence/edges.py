"""On which side of a slot's edge each word next to that edge stands."""

import numpy as np

from slotwise.corpus.arrays import Ints, appended
from slotwise.corpus.columns import BOUNDARY, NO_SLOT
from slotwise.corpus.index import Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.ballot import Ballot
from slotwise.lint.evidence.keys import mixed, salted
from slotwise.lint.evidence.scopes import languages_at

# Levels: the label, the side and the word; then with the next word inwards, or outwards.
WORD, INNER, OUTER = range(3)
WIDER = ((), (WORD,), (WORD,))
OUTSIDE, INSIDE = range(2)


class Edges(Evidence):
    """A site is the first or last word of a slot of several words, or a plain word just outside a slot."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Ballot(index, len(WIDER), {WORD: INNER})
        self._to_slot: Ints = np.zeros(0, np.int8)  # By site: the step from its word into its slot.

    def slots(self, sites: Ints | int) -> Ints:
        slots: Ints = self.index.by_token.slot[self.tally.position[sites] + self._to_slot[sites]]
        return slots

    def add(self, rows: Ints) -> None:
        index = self.index
        slots = index.slots_of(rows)
        starts, ends = index.by_slot.start[slots], index.by_slot.end[slots]
        positions = np.column_stack([starts - 1, starts, ends - 1, ends])
        usable = (index.by_token.slot[positions] == NO_SLOT) & (index.by_token.id[positions] != BOUNDARY)
        usable &= (starts < ends)[:, None]
        usable[:, 1:3] = (ends - starts > 1)[:, None]
        which, kind = np.nonzero(usable)
        slots, positions, outwards = slots[which], positions[usable], np.where(kind < 2, -1, 1)
        self._to_slot = appended(self._to_slot, np.where(kind % 3, 0, -outwards))
        word = salted(
            mixed(index.by_slot.label[slots], outwards, index.by_token.id[positions]), languages_at(index, positions)
        )
        inner, outer = index.by_token.id[positions - outwards], index.by_token.id[positions + outwards]
        contexts = [word, mixed(word, inner), mixed(word, outer)]
        self.tally.add(positions, contexts, np.where(kind % 3, INSIDE, OUTSIDE))

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)
