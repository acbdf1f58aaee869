"""NumPy idioms that the index, the queries and the rules share, and the vocabularies that give names numbers."""

import mmap
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]

BATCH_ROWS = 25_000

_FEW = 6
_BLOCK = 1 << 17  # Elements whose temporary arrays fit in the processor's cache.
_MAPPED_BYTES = 1 << 20
_Element = TypeVar("_Element", bound=np.generic)


def no_ints() -> Ints:
    return np.zeros(0, np.int32)


def appended(column: NDArray[_Element], extra: ArrayLike) -> NDArray[_Element]:
    """`column` plus `extra`, in amortised constant time for each element.

    The result is a view of a buffer with room to spare, which the next call fills.
    """
    values = np.asarray(extra)
    size = len(column) + len(values)
    buffer = column.base
    if not isinstance(buffer, np.ndarray) or len(buffer) < size:
        buffer = _buffer(size + size // 2 + 64, column.dtype)
        buffer[: len(column)] = column
    buffer[len(column) : size] = values
    return buffer[:size]


def _buffer(size: int, dtype: np.dtype[_Element]) -> NDArray[_Element]:
    """Large ones are mapped: their spare room then costs nothing, and outgrown ones leave no holes in the heap."""
    if size * dtype.itemsize < _MAPPED_BYTES:
        return np.empty(size, dtype)
    return np.frombuffer(mmap.mmap(-1, size * dtype.itemsize, access=mmap.ACCESS_COPY), dtype)


def offsets(lengths: Ints) -> Ints:
    """Where each of some consecutive runs starts, and then where the last one ends."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=result[1:])
    return result


def ranges(starts: Ints, ends: Ints) -> Ints:
    """All the ranges `starts[i]:ends[i]`, one after another."""
    lengths = ends - starts
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def in_batches(rows: Ints) -> list[Ints]:
    """At least one, and each so small that temporary arrays for all its tokens take little room."""
    return np.array_split(rows, len(rows) // BATCH_ROWS + 1)


def mask_of(members: ArrayLike, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[np.asarray(members, np.intp)] = True
    return mask


def is_in(values: Ints, wanted: Sequence[int] | Ints, size: int) -> Mask:
    """Which values, all below `size`, are wanted. A few comparisons are faster than a table."""
    found, table = np.zeros(len(values), bool), mask_of(wanted, size) if len(wanted) > _FEW else None
    for start in range(0, len(values), _BLOCK):
        block, found_in_block = values[start : start + _BLOCK], found[start : start + _BLOCK]
        if table is None:
            for value in wanted:
                found_in_block |= block == int(value)
        else:
            found_in_block[:] = table.take(block)
    return found


def run_starts(values: Ints) -> Mask:
    """Where a run of equal neighbours begins."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def first_in_groups(groups: Ints, order: Ints, size: int) -> Mask:
    """The one element of each group that is least by `order`, and then by its place. Groups are below `size`."""
    least = np.empty(size, np.int64)
    least[groups] = np.iinfo(np.int64).max
    np.minimum.at(least, groups, order)
    tied = np.flatnonzero(order == least.take(groups))
    least[groups[tied]] = len(groups)
    np.minimum.at(least, groups[tied], tied)
    return mask_of(least[groups[tied]], len(groups))


def distinct(values: Ints) -> Ints:
    """The sorted distinct values. Sorting is several times as fast as the hashing in `np.unique`."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


_Item = TypeVar("_Item", bound=Hashable)


class Vocabulary(dict[_Item, int]):
    """`vocabulary[item]` gives the item's id, a new one if need be; `get` and `in` only look.

    Ids are never taken back, so an id says nothing of whether a live sample still uses the item.
    """

    def __init__(self, reserved: Iterable[_Item] = ()) -> None:
        self.by_id: list[_Item] = list(reserved)
        super().__init__(zip(self.by_id, range(len(self.by_id)), strict=True))

    def __missing__(self, item: _Item) -> int:
        self[item] = number = len(self.by_id)
        self.by_id.append(item)
        return number

    def copy(self) -> "Vocabulary[_Item]":
        other = Vocabulary[_Item]()
        other.update(self)
        other.by_id = self.by_id.copy()
        return other

    def ids(self, items: Iterable[_Item]) -> Ints:
        return np.fromiter(map(self.__getitem__, items), np.int32)
