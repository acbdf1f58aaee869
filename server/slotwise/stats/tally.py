"""Counts of named things, of which only the commonest are put into words."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from slotwise.corpus.arrays import Ints, in_batches
from slotwise.corpus.index import Index


@dataclass(frozen=True)
class Tally:
    total: int
    distinct: int
    top: list[tuple[str, int]]  # Commonest first.

    @classmethod
    def of(cls, counts: Ints, name: Callable[[int], str], most: int | None) -> "Tally":
        """`counts[i]` is how often the thing `name(i)` occurs."""
        used = np.flatnonzero(counts)
        distinct = len(used)
        if most is not None and 0 < most < distinct:
            used = used[counts[used] >= np.partition(counts[used], -most)[-most]]
        top = used[np.argsort(-counts[used], kind="stable")][:most]
        return cls(int(counts.sum()), distinct, [(name(item), counts.item(item)) for item in top.tolist()])

    @property
    def others(self) -> int:
        """The occurrences that `top` leaves out."""
        return self.total - sum(count for _, count in self.top)

    def cut_to(self, most: int | None) -> "Tally":
        return replace(self, top=self.top[:most])

    def share(self, first: int = 1) -> float:
        """The part of the total that the commonest few make up."""
        return sum(count for _, count in self.top[:first]) / (self.total or 1)


def intent_tally(index: Index, rows: Ints, most: int | None = None) -> Tally:
    counts = Counter(index.intent_counts(np.bincount(index.by_row.intent_set[rows])))
    return Tally(counts.total(), len(counts), counts.most_common(most))


def label_tally(index: Index, rows: Ints, most: int | None = None) -> Tally:
    labels = (index.by_slot.label[index.slots_of(batch)] for batch in in_batches(rows))
    counts = np.sum([np.bincount(each, minlength=len(index.labels)) for each in labels], axis=0)
    return Tally.of(counts, index.labels.by_id.__getitem__, most)
