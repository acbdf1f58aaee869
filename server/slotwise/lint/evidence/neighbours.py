"""What stands beside a place in a sample."""

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import NO_SLOT, Index


def neighbour(index: Index, edges: Ints, direction: int) -> Ints:
    """What stands after (1) or before (-1) some token edges.

    A slot counts as one thing and is known by its label, so that contexts carry over between values.
    The result is a token's id, or a label's id as a negative number.
    """
    positions = edges if direction == 1 else edges - 1
    things, slots = index.tokens[positions], index.token_slot[positions]
    inside = np.flatnonzero(slots != NO_SLOT)
    things[inside] = -1 - index.slot_label[slots[inside]]
    return things
