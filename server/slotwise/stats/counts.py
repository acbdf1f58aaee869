"""What all measures share: choosing their rows, and counting intents, labels and values."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from slotwise.corpus.arrays import Ints, in_batches
from slotwise.corpus.index import Index


@dataclass(frozen=True)
class Frequencies:
    """How often some things occur. Only the commonest are listed."""

    total: int
    distinct: int
    top: list[tuple[str, int]]  # Commonest first.

    @classmethod
    def of(cls, counts: Ints, name: Callable[[int], str], most: int | None) -> "Frequencies":
        """`counts[i]` is how often the thing `name(i)` occurs."""
        used = np.flatnonzero(counts)
        top = used[np.argsort(-counts[used], kind="stable")][:most]
        return cls(int(counts.sum()), len(used), [(name(item), counts.item(item)) for item in top.tolist()])

    @property
    def others(self) -> int:
        """The occurrences that `top` leaves out."""
        return self.total - sum(count for _, count in self.top)

    def cut_to(self, most: int | None) -> "Frequencies":
        return replace(self, top=self.top[:most])

    def share(self, first: int = 1) -> float:
        """The part of the total that the commonest few make up."""
        return sum(count for _, count in self.top[:first]) / (self.total or 1)


def intent_frequencies(index: Index, rows: Ints, most: int | None = None) -> Frequencies:
    counts = Counter(index.intent_counts(np.bincount(index.by_row.intent_set[rows])))
    return Frequencies(counts.total(), len(counts), counts.most_common(most))


def label_frequencies(index: Index, rows: Ints, most: int | None = None) -> Frequencies:
    labels = (index.by_slot.label[index.slots_of(batch)] for batch in in_batches(rows))
    counts = np.sum([np.bincount(each, minlength=len(index.labels)) for each in labels], axis=0)
    return Frequencies.of(counts, index.labels.by_id.__getitem__, most)


def rows_or_all(index: Index, rows: Ints | None) -> Ints:
    return np.flatnonzero(index.by_row.alive) if rows is None else rows


def classes(index: Index, rows: Ints | None = None) -> dict[str | None, Ints]:
    """The rows of each intent, largest first. A sample is in each of its intents, or else under `None`."""
    rows = rows_or_all(index, rows)
    sets = index.by_row.intent_set[rows]
    by_set = np.split(rows[np.argsort(sets, kind="stable")], np.cumsum(np.bincount(sets)))
    parts: dict[str | None, list[Ints]] = defaultdict(list)
    for intents, its_rows in zip(index.intent_sets.by_id, by_set, strict=False):
        for intent in dict.fromkeys(intents or [None]) if len(its_rows) else ():
            parts[intent].append(its_rows)
    joined = {intent: np.concatenate(its_parts) for intent, its_parts in parts.items()}
    return dict(sorted(joined.items(), key=lambda pair: (-len(pair[1]), pair[0] or "")))


def subsample(rows: Ints, most: int | None) -> Ints:
    """At most so many rows, the same ones each time. A stride would fall in step with generated data."""
    if most is None or len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False, shuffle=False))]
