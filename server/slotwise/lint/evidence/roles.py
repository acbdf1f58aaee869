"""Pairs of labels that take the same values, such as an origin and a destination.

A value cannot tell such labels apart, and the word that does may be far away. So a slot that has
the rarer of the two is most often right, and the rules ask for much more before they doubt it.
"""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, distinct, ranges
from slotwise.lint.evidence.level import NONE
from slotwise.lint.evidence.phrases import ANYWHERE, Phrases

_SHARED_SLOTS = 0.12  # Above this share of one label's slots, the overlap is no accident.
_COMPARABLE = 4  # A label has a real claim on a value unless the other has it this many times as often.


def are_roles(phrases: Phrases, label_sizes: Ints, own: Ints, rival: Ints) -> Mask:
    """For disputed slots, whether their local label and its rival are roles, judged by all other slots."""
    if not len(own):
        return np.zeros(0, bool)
    level = phrases.tally.levels[ANYWHERE]
    cells = level.contested_cells()
    cells = cells[phrases.label[level.outcome[cells]] != NONE]
    groups, labels, counts = level.group[cells], phrases.local_labels_of(cells), level.count[cells]
    firsts, lasts = groups.searchsorted(groups), groups.searchsorted(groups, "right")
    one, other = np.repeat(np.arange(len(cells)), lasts - firsts), ranges(firsts, lasts)
    # One use against several is what a slip looks like, so it is no claim.
    claimed = (_COMPARABLE * counts[other] >= counts[one]) & (counts[other] >= np.minimum(counts[one], 2))
    one, other = one[claimed], other[claimed]
    pairs = (labels[one] << 32) | labels[other]
    known = np.append(distinct(pairs), np.iinfo(np.int64).max)
    shared = np.bincount(known.searchsorted(pairs), counts[one], len(known))

    def shared_slots(first: Ints, second: Ints) -> Ints:
        wanted = (first.astype(np.int64) << 32) | second
        places = known.searchsorted(wanted)
        return np.where(known[places] == wanted, shared[places], 0)

    # The disputed slot itself is left out. A label with no other use could be a role of anything.
    forwards = (np.maximum(shared_slots(own, rival) - 1, 0) + 0.2) / label_sizes[own]
    return (forwards > _SHARED_SLOTS) | (shared_slots(rival, own) > 2 + _SHARED_SLOTS * label_sizes[rival])
