"""Held-out samples that another split repeats, in the same words or but for one."""

import numpy as np

from slotwise.corpus.arrays import Ints, appended, distinct, is_in, no_ints
from slotwise.corpus.columns import SPLITS
from slotwise.corpus.index import Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.census import is_held_out
from slotwise.lint.evidence.keys import KeyIds
from slotwise.lint.evidence.tally import Tally
from slotwise.lint.evidence.words import Words

# Outcomes. A sample gives a key for all its words, and one for each way to leave one out.
# The outcome is that of its split, plus `LESS_ONE` for the latter.
TRAINED, DEV, TEST = 0, 2, 4
LESS_ONE = 1
_BITS = 20


class Leaks(Evidence):
    """Training samples are many, so of their keys only those are counted that a held-out sample has had."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Tally(index, 1)
        self._words = Words(index)
        self._wanted = KeyIds()
        self._rows_asked = 0
        # A few bits of every training key, and its row: enough to find the few rows worth a second look.
        self._key_bits, self._key_rows = no_ints(), no_ints()

    def catch_up(self) -> None:
        """Take in new held-out rows first, and look for their keys among the training rows seen so far."""
        index, known = self.index, len(self._wanted)
        new = np.arange(self._rows_asked, index.row_count)
        self._rows_asked += len(new)
        if len(held := new[is_held_out(index, new)]):
            rows, keys, shortened = self._keys(held)
            self._wanted.add(keys)
            is_dev = index.by_row.split[rows] == SPLITS.index("dev")
            self.tally.add(index.by_row.token_bounds[rows], [keys], np.where(is_dev, DEV, TEST) + shortened)
            if self._rows_seen and len(self._wanted) > known:
                self._add_training(*self._keys(self._old_rows_with(keys)), known)
        super().catch_up()

    def add(self, rows: Ints) -> None:
        rows, keys, shortened = self._keys(rows[~is_held_out(self.index, rows)])
        self._key_bits, self._key_rows = appended(self._key_bits, _bits(keys)), appended(self._key_rows, rows)
        self._add_training(rows, keys, shortened, 0)

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)

    def _add_training(self, rows: Ints, keys: Ints, shortened: Ints, first_key: int) -> None:
        wanted = self._wanted.find(keys) >= first_key
        self.tally.add(self.index.by_row.token_bounds[rows[wanted]], [keys[wanted]], TRAINED + shortened[wanted])

    def _keys(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        owner, keys = self._words.keys_less_one_word(rows)
        shortened = np.repeat([0, LESS_ONE], [len(rows), len(owner)])
        rows, keys = np.concatenate([rows, rows[owner]]), np.concatenate([self._words.keys(rows), keys])
        order = np.argsort(rows, kind="stable")
        return rows[order], keys[order], shortened[order]

    def _old_rows_with(self, keys: Ints) -> Ints:
        rows = distinct(self._key_rows[is_in(self._key_bits, _bits(keys), 1 << _BITS)])
        return rows[~np.isin(rows, self.index.retired[: self._retired_seen])]


def _bits(keys: Ints) -> Ints:
    return (keys >> 32) & ((1 << _BITS) - 1)
