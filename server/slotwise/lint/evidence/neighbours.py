"""What stands beside a place in a sample."""

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import BOUNDARY, NO_SLOT, Index


def neighbour(index: Index, edges: Ints, direction: int) -> tuple[Ints, Ints]:
    """What stands after (1) or before (-1) some token edges, and the edge beyond it.

    A slot counts as one thing and is known by its label, so that contexts carry over between values.
    The result is a token's id, or a label's id as a negative number. Nothing lies beyond a boundary.
    """
    positions = edges if direction == 1 else edges - 1
    things, slots = index.tokens[positions], index.token_slot[positions]
    beyond = np.where(things == BOUNDARY, edges, edges + direction)
    inside = np.flatnonzero(slots != NO_SLOT)
    things[inside] = -1 - index.slot_label[slots[inside]]
    beyond[inside] = (index.slot_end if direction == 1 else index.slot_start)[slots[inside]]
    return things, beyond
