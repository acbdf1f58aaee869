"""Counts about slots: the words at their edges, the word before them, and their attributes."""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, offsets, ranges
from slotwise.corpus.columns import BOUNDARY, NO_SLOT
from slotwise.corpus.index import Index
from slotwise.lint.evidence.counts import AnnotationCounts
from slotwise.lint.evidence.keys import mixed, run_sums, salted, sequence_keys
from slotwise.lint.evidence.outliers import OutlierCounts
from slotwise.lint.evidence.positions import languages, languages_at, neighbour

# The levels of `Edges`: the label, the side and the word; then with the next word inwards, or outwards.
WORD, INNER, OUTER = range(3)
EDGE_LEVELS = ((), (WORD,), (WORD,))
OUTSIDE, INSIDE = range(2)

# The levels of `LabelsAfterWord`.
AFTER_WORD, AFTER_WORD_IN_INTENT = range(2)
AFTER_WORD_LEVELS = ((), (AFTER_WORD,))


class Edges(OutlierCounts):
    """A place is the first or last word of a slot of several words, or a plain word just outside a slot.

    Its annotation is its side of the edge.
    """

    def __init__(self, index: Index) -> None:
        super().__init__(index, len(EDGE_LEVELS), {WORD: INNER})
        self._to_slot: Ints = np.zeros(0, np.int8)  # By place: the step from its word into its slot.

    def slots(self, places: Ints) -> Ints:
        slots: Ints = self.index.by_token.slot[self.position[places] + self._to_slot[places]]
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
        self.add_places(positions, contexts, np.where(kind % 3, INSIDE, OUTSIDE))


class LabelsAfterWord(OutlierCounts):
    """A place is a slot, its context is what stands before it, and its annotation is its label."""

    def __init__(self, index: Index) -> None:
        super().__init__(index, len(AFTER_WORD_LEVELS), {AFTER_WORD: AFTER_WORD_IN_INTENT})

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        starts = index.by_slot.start[slots]
        self.add_places(starts, self._contexts(starts), index.by_slot.label[slots])

    def uses(self, starts: Ints, *labels: Ints) -> Ints:
        """By level, for some places: how many slots start in such a place, and then how many with each label."""
        by_level = []
        for level, contexts in zip(self.levels, self._contexts(starts), strict=True):
            groups = level.groups_of(contexts)
            by_level.append([level.totals_of(groups), *(level.counts_of(groups, label) for label in labels)])
        return np.array(by_level)

    def _contexts(self, starts: Ints) -> list[Ints]:
        before = salted(neighbour(self.index, starts, -1), languages_at(self.index, starts))
        return [before, mixed(self.index.by_row.intent_set[self.index.by_token.row[starts]], before)]


class Attributes(AnnotationCounts):
    """A place is a slot, with the same number. Its context is its label and words, its annotation its attributes."""

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        starts, ends = index.by_slot.start[slots], index.by_slot.end[slots]
        words = sequence_keys(index.by_token.id[ranges(starts, ends)], ends - starts)
        context = mixed(words, index.by_slot.label[slots], languages(index, index.by_slot.row[slots]))
        self.add_places(starts, [context], index.by_slot.attributes[slots])

    def are_unanimous(self, starts: Ints, ends: Ints) -> Mask:
        """Whether each slot in some ranges of tokens has the attributes of all others with its label and words."""
        level, slots = self.levels[0], self.index.by_token.slot[ranges(starts, ends)]
        cells = level.cell[slots]
        differs = (slots != NO_SLOT) & (level.count[cells] < level.total[level.group[cells]])
        return np.equal(run_sums(differs.astype(int), offsets(ends - starts)), 0)
