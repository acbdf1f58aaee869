"""Where samples and labels stand in a corpus's files."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, run_starts
from slotwise.corpus.columns import NO_INTENTS
from slotwise.corpus.index import Index


class FirstUse(NamedTuple):
    """An intent or a slot label, and the sample in which it first stands."""

    name: str
    uses: int
    row: int
    number: int  # Which of that sample's intents or slots it is.
    last_row: int | None = None  # For an intent whose samples follow each other without a gap.


class _Extent(NamedTuple):
    first: int
    last: int
    size: int
    id: int


def have_intents(index: Index, rows: Ints) -> Mask:
    found: Mask = index.by_row.intent_set[rows] != NO_INTENTS
    return found


def lines_by_document(index: Index, rows: Ints) -> Iterator[tuple[int, list[int]]]:
    """For each run of rows that are in one document: its number, and their lines."""
    documents, lines = index.documents_of(rows), index.lines_of(rows)
    for start, end in runs(documents):
        yield documents.item(start), lines[start:end].tolist()


def runs(values: Ints) -> Iterator[tuple[int, int]]:
    """Where each run of equal values starts and ends."""
    return pairwise([*np.flatnonzero(run_starts(values)).tolist(), len(values)])


def first_uses_of_intents(index: Index, rows: Ints) -> Iterator[FirstUse]:
    """In the order of `rows`."""
    by_intent: dict[str, list[_Extent]] = {}
    for extent in _extents(index.by_row.intent_set[rows]):
        for intent in dict.fromkeys(index.intent_sets.by_id[extent.id]):
            by_intent.setdefault(intent, []).append(extent)
    for intent, extents in by_intent.items():
        first, last = extents[0].first, max(extent.last for extent in extents)
        size, row = sum(extent.size for extent in extents), rows.item(first)
        last_row = rows.item(last) if last - first + 1 == size else None
        yield FirstUse(intent, size, row, index.intents_of(row).index(intent), last_row)


def first_uses_of_slots(index: Index, rows: Ints) -> Iterator[FirstUse]:
    """In the order of `rows`."""
    slots = index.slots_of(rows)
    for extent in _extents(index.by_slot.label[slots]):
        slot = slots.item(extent.first)
        row = index.by_slot.row.item(slot)
        yield FirstUse(index.label_of(slot), extent.size, row, slot - index.by_row.slot_bounds.item(row))


def _extents(ids: Ints) -> list[_Extent]:
    """For each id, where it first and last occurs and how often, in order of appearance."""
    sizes, places = np.bincount(ids), np.arange(len(ids))
    first, last = np.full(len(sizes), len(ids)), np.zeros(len(sizes), np.intp)
    np.minimum.at(first, ids, places)
    np.maximum.at(last, ids, places)
    return sorted(_Extent(first.item(id), last.item(id), sizes.item(id), id) for id in np.flatnonzero(sizes).tolist())
