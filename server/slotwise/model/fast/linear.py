"""A linear model over sparse, hashed features."""

import math
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from slotwise.corpus.arrays import Ints, offsets
from slotwise.model.labels import Scores
from slotwise.model.scorer import OnProgress, Progress

Keys: TypeAlias = NDArray[np.uint64]

MIXER = np.uint64(0x9E3779B97F4A7C15)

_MAX_WEIGHTS = 20_000_000
_BUCKETS_PER_KEY = 4
_BLOCK = 1 << 15  # Keys that fit in the processor's cache together.


def key_of(text: str) -> int:
    """A hash that is the same in every process, and never zero."""
    return zlib.crc32(text.encode("utf-8", "surrogatepass")) + 1


@dataclass(frozen=True)
class Linear:
    """Row `i` of `weights` belongs to `keys[i]`. The keys are sorted, and the first is zero: "no feature"."""

    keys: Keys
    weights: NDArray[Any]  # In multiples of `unit`.
    unit: float = 1.0

    @classmethod
    def blank(cls, seen: Keys, outputs: int, min_count: int = 1) -> tuple["Linear", Ints]:
        """Zero weights for the commonest features that fit in memory, and the rows of those `seen`."""
        keys, counts = np.unique(seen, return_counts=True)
        room = _MAX_WEIGHTS // max(outputs, 1)
        if len(keys) > room:
            min_count = max(min_count, np.partition(counts, -room)[-room] + 1)
        keys = np.insert(keys[(counts >= min_count) & (keys != 0)], 0, 0)
        linear = cls(keys, np.zeros((len(keys), outputs), np.float32))
        return linear, linear.rows(seen)

    def rounded(self) -> "Linear":
        """The model to keep in place of this one, once it is trained: 16-bit weights take half the room."""
        largest = max(self.weights.max(initial=0), -self.weights.min(initial=0))
        unit = float(largest) / np.iinfo(np.int16).max or 1.0
        np.rint(np.divide(self.weights, unit, out=self.weights), out=self.weights)
        return Linear(self.keys, self.weights.astype(np.int16), unit)

    def scores(self, rows: Ints, values: Scores, counts: Ints) -> Scores:
        """For items of which number `i` has the next `counts[i]` features."""
        used, features = _features(rows, values * np.float32(self.unit), counts, len(self.keys))
        return np.asarray(features @ self.weights.take(used, axis=0).astype(np.float32))

    def rows(self, keys: Keys) -> Ints:
        """The row of each key: zero for one that the model lacks."""
        rows = np.empty(keys.size, np.int32)
        for start in range(0, keys.size, _BLOCK):
            rows[start : start + _BLOCK] = self._looked_up(keys.ravel()[start : start + _BLOCK])
        return rows.reshape(keys.shape)

    def _looked_up(self, keys: Keys) -> Ints:
        """A hash table is ten times as fast as a binary search, which is left for keys that share a bucket."""
        rows = self._row_in_bucket.take(self._buckets(keys))
        shared = np.flatnonzero((self.keys.take(rows) != keys) & (rows != 0))
        found = self.keys.searchsorted(keys[shared], side="right") - 1
        rows[shared] = found * (self.keys[found] == keys[shared])
        return rows

    @cached_property
    def _row_in_bucket(self) -> Ints:
        rows = np.zeros(1 << self._bucket_bits, np.int32)
        rows[self._buckets(self.keys[1:])] = np.arange(1, len(self.keys))
        return rows

    @property
    def _bucket_bits(self) -> int:
        return (_BUCKETS_PER_KEY * len(self.keys)).bit_length()

    def _buckets(self, keys: Keys) -> Ints:
        return ((keys * MIXER) >> np.uint64(64 - self._bucket_bits)).view(np.int64)


def _features(rows: Ints, values: Scores, counts: Ints, size: int) -> tuple[Ints, csr_array]:
    """The distinct ones among some rows, which are below `size`, and a matrix with a column for each of those."""
    local, places = np.empty(size, np.int32), np.arange(len(rows), dtype=np.int32)
    local[rows] = places
    used = rows[local[rows] == places]
    local[used] = places[: len(used)]
    return used, csr_array((values, local[rows], offsets(counts).astype(np.int32)), (len(counts), len(used)))


class AdaGrad:
    """AdaGrad with one rate for each feature, which touches only the rows that a batch uses."""

    def __init__(self, weights: Scores, damping: float) -> None:
        self._weights = weights
        self._squares = np.full(len(weights), damping, np.float32)

    def step(self, rows: Ints, values: Scores, counts: Ints, gradient: Callable[[Scores], Scores], rate: float) -> None:
        """Learn from a batch whose item `i` has the next `counts[i]` features. `gradient` is by the items' scores."""
        used, features = _features(rows, values, counts, len(self._weights))
        weights = self._weights.take(used, axis=0)
        change = np.asarray(features.T @ gradient(np.asarray(features @ weights)))
        self._squares[used] += np.einsum("ij,ij->i", change, change)
        change *= (np.float32(rate) / np.sqrt(self._squares[used]))[:, None]
        weights -= change
        self._weights[used] = weights


class Schedule:
    """The order in which samples are learned."""

    def __init__(self, epochs: int | None, seed: int, report: OnProgress) -> None:
        self.random = np.random.default_rng(seed)
        self._epochs = epochs
        self._report = report

    def batches(self, stage: str, size: int) -> Iterator[tuple[Ints, float]]:
        """Shuffled batches of positions, each with the share of the training that is still to come."""
        epochs = self._epochs or min(max(round(650 / math.sqrt(size + 1)), 4), 12)
        starts = range(0, size, min(max(size // 25, 4), 64))
        total = epochs * len(starts)
        for epoch in range(epochs):
            order = self.random.permutation(size)
            for step, start in enumerate(starts, epoch * len(starts)):
                yield order[start : start + starts.step], 1 - step / total
                self._report(Progress(stage, step + 1, total))
