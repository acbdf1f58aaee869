"""A query for the samples that are like one."""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, mask_of
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.stats.counts import subsample
from slotwise.syntax.printer import query_words, slot_query

_MOST_ROWS = 3_000
_MOST_CONDITIONS = 5
_MOST_TRIED = 30
_ENOUGH = 3


def similar_query(index: Index, row: int) -> str | None:
    """Its slots and its rarest other words: as many of them as a few other samples still share.

    The intent is left open, as a look-alike under another intent is the most worth seeing.
    """
    own = np.array([row])
    rows = subsample(np.flatnonzero(index.by_row.alive), _MOST_ROWS)
    rows = rows[rows != row]
    positions, slots = index.positions_of(rows), index.slots_of(rows)
    tokens, labels = index.by_token.id[positions], index.by_slot.label[slots]

    def having(owners: Ints) -> Mask:
        return mask_of(rows.searchsorted(owners), len(rows))

    plain = [at for at in index.positions_of(own).tolist() if index.by_token.slot[at] == NO_SLOT][:_MOST_TRIED]
    conditions = {
        slot_query(index.labels.by_id[label]): having(index.by_slot.row[slots[labels == label]])
        for label in index.by_slot.label[index.slots_of(own)][:_MOST_TRIED].tolist()
    }
    conditions |= {
        f'"{query_words(index.vocabulary.by_id[token])}"': having(index.by_token.row[positions[tokens == token]])
        for token in index.by_token.id[plain].tolist()
    }
    for enough in (_ENOUGH, 1):
        chosen: list[str] = []
        shared = np.ones(len(rows), bool)
        for condition, holds in sorted(conditions.items(), key=lambda pair: np.count_nonzero(pair[1])):
            if len(chosen) < _MOST_CONDITIONS and np.count_nonzero(shared & holds) >= enough:
                chosen.append(condition)
                shared &= holds
        if chosen:
            return " and ".join(condition for condition in conditions if condition in chosen)
    return None
