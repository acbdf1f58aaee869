"""64-bit keys for contexts and token sequences, and dense ids for those keys."""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, no_ints, offsets, ranges, run_starts

_WORTH_SORTING = 500
_ODD = np.int64(-0x61C8864680B583EB)
_OTHER_ODD = np.int64(-0x40A7B892E31B1A47)


def mixed(key: Ints | int, *features: Ints | int) -> Ints:
    """A key that depends on `key` and on each feature, in order. At least one must be an array."""
    result: Ints = np.asarray(key, dtype=np.int64)
    for feature in features:
        result = np.multiply(np.multiply(result, _ODD) + feature + 1, _OTHER_ODD)
        result ^= (result.view(np.uint64) >> np.uint64(29)).view(np.int64)
    return result


def salted(keys: Ints, salts: Ints) -> Ints:
    """Keys that are equal only if their salts are equal too. A salt of 0 changes nothing."""
    return keys + salts * _ODD if salts.any() else keys


def sequence_keys(values: Ints, lengths: Ints) -> Ints:
    """One key for each of some consecutive runs of values."""
    bounds = offsets(lengths)
    return run_sums(mixed(values, np.arange(len(values)) - np.repeat(bounds[:-1], lengths), 0), bounds)


def run_sums(values: Ints, bounds: Ints) -> Ints:
    return np.diff(offsets(values)[bounds])


class KeyIds:
    """Numbers keys in the order in which they come: a large sorted table, and a small one for recent keys."""

    def __init__(self) -> None:
        self._tables = [(np.zeros(0, np.int64), no_ints()) for _ in range(2)]

    def __len__(self) -> int:
        return len(self._tables[0][0]) + len(self._tables[1][0])

    def find(self, keys: Ints) -> Ints:
        """Ids, and -1 for keys that were never added."""
        if len(keys) < _WORTH_SORTING:
            return self._find(keys)
        # Sorted keys are found several times as fast, and repeated ones need finding once.
        order, firsts = _sorted_runs(keys)
        return _spread(self._find(keys.take(order[firsts])), order, firsts)

    def _find(self, keys: Ints) -> Ints:
        found = np.full(len(keys), -1, np.int32)
        for known, ids in self._tables:
            if len(known):
                places = known.searchsorted(keys)
                found = np.where(known.take(places, mode="clip") == keys, ids.take(places, mode="clip"), found)
        return found

    def add(self, keys: Ints, next_id: int | None = None) -> tuple[Ints, Ints]:
        """Each key's id; and for each new id in turn, one place in `keys` that has it."""
        order, firsts = _sorted_runs(keys)
        unique = keys[order[firsts]]
        unique_ids = self._find(unique)
        new = np.flatnonzero(unique_ids < 0)
        if len(new):
            unique_ids[new] = np.arange(len(new)) + (len(self) if next_id is None else next_id)
            self._insert(1, unique[new], unique_ids[new])
            if len(self._tables[1][0]) > 4096:
                self._insert(0, *self._tables[1])
                self._tables[1] = (np.zeros(0, np.int64), no_ints())
        return _spread(unique_ids, order, firsts), order[firsts][new]

    def between(self, low: Ints, high: Ints) -> Ints:
        """The ids of all keys from `low[i]` up to `high[i]`."""
        return np.concatenate(
            [ids[ranges(known.searchsorted(low), known.searchsorted(high))] for known, ids in self._tables]
        )

    def _insert(self, table: int, keys: Ints, ids: Ints) -> None:
        known, known_ids = self._tables[table]
        places = known.searchsorted(keys)
        merged = np.insert(known, places, keys), np.insert(known_ids, places, ids)
        self._tables[table] = appended(np.zeros(0, np.int64), merged[0]), appended(no_ints(), merged[1])


def _sorted_runs(keys: Ints) -> tuple[Ints, Mask]:
    order = np.argsort(keys)
    return order, run_starts(keys.take(order))


def _spread(unique_ids: Ints, order: Ints, firsts: Mask) -> Ints:
    """From an id for each run of sorted keys to an id for each key."""
    ids = np.empty(len(order), np.int32)
    ids[order] = unique_ids.take(np.cumsum(firsts) - 1)
    return ids
