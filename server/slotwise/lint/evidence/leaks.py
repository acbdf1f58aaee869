"""Held-out samples that another split repeats, in the same words or but for one."""

from itertools import product
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, appended, distinct, is_in, no_ints
from slotwise.corpus.columns import SPLITS
from slotwise.corpus.index import Index
from slotwise.lint.candidates import Candidates
from slotwise.lint.context import RuleContext
from slotwise.lint.evidence.counts import AnnotationCounts
from slotwise.lint.evidence.keys import KeyIds
from slotwise.lint.evidence.labels import HELD_OUT, LabelCounts, is_held_out
from slotwise.lint.evidence.words import TextKeys

# Annotations. A sample gives a key for all its words, and one for each way to leave one out.
# The annotation is that of its split, plus `LESS_ONE` for the latter.
TRAINED, DEV, TEST = 0, 2, 4
LESS_ONE = 1
_BITS = 20
# Each is for the flagged sample and for the one that it repeats. The closest likeness comes first.
_LIKENESSES = ((0, 0), (0, LESS_ONE), (LESS_ONE, 0))
_SPLIT_PAIRS = ((DEV, TRAINED), (TEST, TRAINED), (TEST, DEV))


class Leak(NamedTuple):
    row: int
    original: int  # The row of the training or dev sample that it repeats.


def leaks(context: RuleContext, *, exact: bool) -> Candidates[Leak]:
    """The samples that repeat all words of another split's sample, or else those that differ by one word."""
    rows, is_exact, cells = context.shared(_repeating_rows)
    rows, cells = rows[is_exact == exact], cells[is_exact == exact]

    def originals(chosen: Ints) -> Ints:
        texts = context.evidence(_SharedTexts)
        return texts.rows(texts.examples(0, cells[chosen]))

    return Candidates(Leak, row=rows, original=originals)


def _repeating_rows(context: RuleContext) -> Ints:
    """Three arrays: the rows, whether each is an exact repeat, and the cell of what it repeats."""
    index = context.index
    if not context.evidence(LabelCounts).samples_on(HELD_OUT) or index.by_row.split.min() == index.by_row.split.max():
        return np.zeros((3, 0), np.int64)
    texts = context.evidence(_SharedTexts)
    level = texts.levels[0]
    shared = level.contested_cells()
    groups, annotations = level.group[shared], level.annotation[shared]
    found = []
    for (own_change, their_change), (own_split, their_split) in product(_LIKENESSES, _SPLIT_PAIRS):
        theirs = shared[annotations == their_split + their_change]
        own = shared[(annotations == own_split + own_change) & is_in(groups, level.group[theirs], len(level.total))]
        places = texts.live_places_in(0, own) if len(own) else no_ints()
        cells = theirs[level.group[theirs].searchsorted(level.group[level.cell[places]])]
        found.append([texts.rows(places), np.full(len(places), own_change == their_change), cells])
    table: Ints = np.concatenate(found, axis=1)
    rows, closest = np.unique(table[0], return_index=True)
    return table[:, closest[index.token_counts(rows) > 0]]


class _SharedTexts(AnnotationCounts):
    """Training samples are many, so of their keys only those are counted that a held-out sample has had."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self._words = TextKeys(index)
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
            self.add_places(index.by_row.token_bounds[rows], [keys], np.where(is_dev, DEV, TEST) + shortened)
            if self._rows_seen and len(self._wanted) > known:
                self._add_training(*self._keys(self._old_rows_with(keys)), known)
        super().catch_up()

    def add(self, rows: Ints) -> None:
        rows, keys, shortened = self._keys(rows[~is_held_out(self.index, rows)])
        self._key_bits, self._key_rows = appended(self._key_bits, _bits(keys)), appended(self._key_rows, rows)
        self._add_training(rows, keys, shortened, 0)

    def _add_training(self, rows: Ints, keys: Ints, shortened: Ints, first_key: int) -> None:
        wanted = self._wanted.find(keys) >= first_key
        self.add_places(self.index.by_row.token_bounds[rows[wanted]], [keys[wanted]], TRAINED + shortened[wanted])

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
