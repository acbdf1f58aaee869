"""The attributes of slots that have the same label and the same words."""

import numpy as np

from slotwise.corpus.arrays import Ints, ranges
from slotwise.corpus.index import Index
from slotwise.lint.context import Context, Evidence
from slotwise.lint.evidence.keys import mixed, sequence_keys
from slotwise.lint.evidence.scopes import languages
from slotwise.lint.evidence.tally import Tally


class _Peers(Evidence):
    """A site is a slot, with the same number, and its outcome is its attributes."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Tally(index, 1)

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        starts, ends = index.by_slot.start[slots], index.by_slot.end[slots]
        words = sequence_keys(index.by_token.id[ranges(starts, ends)], ends - starts)
        context = mixed(words, index.by_slot.label[slots], languages(index, index.by_slot.row[slots]))
        self.tally.add(starts, [context], index.by_slot.attributes[slots])

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)


def peers_agree(context: Context, starts: Ints, ends: Ints) -> Ints:
    """For some ranges of tokens: 1 if each slot there has the same attributes as all its peers, and else 0."""
    index = context.index
    agree = np.ones(len(starts), np.int64)
    if len(index.attribute_sets) == 1:
        return agree
    level = context.evidence(_Peers).tally.levels[0]
    for number, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        cells = [level.cell.item(slot) for slot in index.by_token.slot[start:end].tolist() if slot >= 0]
        agree[number] = all(level.count[cell] == level.total[level.group[cell]] for cell in cells)
    return agree
