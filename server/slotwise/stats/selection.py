"""Pick the rows and slots that a measure is about."""

from collections import defaultdict

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index


def live(index: Index, rows: Ints | None) -> Ints:
    return np.flatnonzero(index.by_row.alive) if rows is None else rows


def classes(index: Index, rows: Ints | None = None) -> dict[str | None, Ints]:
    """The rows of each intent, largest first. A sample is in each of its intents, or else under `None`."""
    rows = live(index, rows)
    sets = index.by_row.intent_set[rows]
    by_set = np.split(rows[np.argsort(sets, kind="stable")], np.cumsum(np.bincount(sets)))
    parts: dict[str | None, list[Ints]] = defaultdict(list)
    for intents, its_rows in zip(index.intent_sets.by_id, by_set, strict=False):
        for intent in dict.fromkeys(intents or [None]) if len(its_rows) else ():
            parts[intent].append(its_rows)
    joined = {intent: np.concatenate(its_parts) for intent, its_parts in parts.items()}
    return dict(sorted(joined.items(), key=lambda pair: (-len(pair[1]), pair[0] or "")))


def thinned(rows: Ints, most: int | None) -> Ints:
    """At most so many rows, the same ones each time. A stride would fall in step with generated data."""
    if most is None or len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False, shuffle=False))]
