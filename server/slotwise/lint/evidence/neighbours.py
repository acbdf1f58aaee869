"""What stands beside a place in a sample."""

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index


def neighbour(index: Index, edges: Ints, direction: int) -> Ints:
    """What stands after (1) or before (-1) some token edges.

    A slot counts as one thing and is known by its label, so that contexts carry over between values.
    The result is a token's id, or a label's id as a negative number.
    """
    positions = edges if direction == 1 else edges - 1
    things, slots = index.by_token.id[positions], index.by_token.slot[positions]
    inside = np.flatnonzero(slots != NO_SLOT)
    things[inside] = -1 - index.by_slot.label[slots[inside]]
    return things
