"""Vocabulary and type-token ratio, on lower-cased words."""

from collections.abc import Iterator
from typing import NamedTuple

from slotwise.corpus.arrays import Ints, in_batches
from slotwise.corpus.index import Index


class Words(NamedTuple):
    types: set[str]
    total: int

    @property
    def ttr(self) -> float | None:
        return len(self.types) / self.total if self.total else None


def words_in(index: Index, rows: Ints) -> Words:
    types: set[str] = set()
    total = 0
    for batch in in_batches(rows):
        words = " ".join(lower_texts(index, batch)).split()
        types.update(words)
        total += len(words)
    return Words(types, total)


def lower_texts(index: Index, rows: Ints) -> Iterator[str]:
    return map(str.lower, map(index.texts.__getitem__, rows.tolist()))
