"""Measures of lower-cased words: vocabulary, type-token ratio (TTR), diversity and coverage.

The last two compare samples. Their similarity is the mean, over n from 1 to 3, of the Jaccard index of their n-grams.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from slotwise.corpus.arrays import Ints, Vocabulary, distinct, in_batches, offsets
from slotwise.corpus.index import Index
from slotwise.stats.counts import subsample

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_Grams: TypeAlias = "csr_array[np.float32]"  # A row for each text, with a 1 for each of its n-grams.

LONGEST_GRAM = 3
_BLOCK_CELLS = 1 << 20  # Pairs held in memory at once.


class WordCounts(NamedTuple):
    types: set[str]
    total: int

    @property
    def ttr(self) -> float | None:
        return len(self.types) / self.total if self.total else None


def words_in(index: Index, rows: Ints) -> WordCounts:
    types: set[str] = set()
    total = 0
    for batch in in_batches(rows):
        words = " ".join(_lower_texts(index, batch)).split()
        types.update(words)
        total += len(words)
    return WordCounts(types, total)


def _lower_texts(index: Index, rows: Ints) -> Iterator[str]:
    return map(str.lower, map(index.texts.__getitem__, rows.tolist()))


def diversity(index: Index, rows: Ints, most: int | None = None) -> float:
    """The mean distance over all ordered pairs of rows. With `most`, an unbiased estimate from so many rows."""
    chosen = subsample(rows, most)
    texts, weights = _distinct_texts(index, chosen)
    grams = _gram_matrices(texts)
    total = own = 0.0
    for start, end in _blocks(len(texts), len(texts)):
        # Similarity is symmetric, so a block meets only itself and what comes before it.
        block = _similarities([gram[:end] for gram in grams], [gram[start:end] for gram in grams])
        sums = weights[:end] * np.einsum("ij,j->i", block, weights[start:end].astype(np.float32))
        total += 2 * sums[:start].sum() + sums[start:].sum()
        own += float(block[start:].diagonal() @ weights[start:end])
    size, measured = len(rows), len(chosen)
    others = (total - own) / (measured * (measured - 1) or 1)
    return max(0.0, float(1 - (own / measured + others * (size - 1)) / size))


def coverage(index: Index, train: Ints, test: Ints, most: int | None = None) -> float | None:
    """The mean similarity of a test row to its nearest training row. With `most`, of so many test rows."""
    if not (len(train) and len(test)):
        return None
    known, _ = _distinct_texts(index, train)
    asked, weights = _distinct_texts(index, subsample(test, most))
    grams = _gram_matrices(asked + known)
    asked_grams = [gram[: len(asked)] for gram in grams]
    nearest = np.zeros(len(asked))
    for start, end in _blocks(len(known), len(asked)):
        block = _similarities([gram[len(asked) + start : len(asked) + end] for gram in grams], asked_grams)
        np.maximum(nearest, block.max(axis=0), out=nearest)
    return float(np.average(nearest, weights=weights))


def _distinct_texts(index: Index, rows: Ints) -> tuple[list[str], Ints]:
    counts = Counter(_lower_texts(index, rows))
    return list(counts), np.fromiter(counts.values(), np.int64)


def _blocks(size: int, partners: int) -> Iterator[tuple[int, int]]:
    step = max(_BLOCK_CELLS // partners, 1)
    return ((start, min(start + step, size)) for start in range(0, size, step))


def _gram_matrices(texts: list[str]) -> list[_Grams]:
    from scipy.sparse import csr_array

    # An empty word ends each text, so that no n-gram runs on into the next.
    vocabulary = Vocabulary([""])
    words = vocabulary.ids(chain.from_iterable([*text.split(), ""] for text in texts))
    owner = np.cumsum(words == 0)
    starts = np.flatnonzero(words)
    grams, kinds = words[starts].astype(np.int64), len(vocabulary)
    matrices: list[_Grams] = []
    for n in range(1, LONGEST_GRAM + 1):
        if n > 1:
            fits = words[starts + n - 1] != 0
            starts = starts[fits]
            keys, grams = np.unique(grams[fits] * len(vocabulary) + words[starts + n - 1], return_inverse=True)
            kinds = len(keys) + 1
        owners, columns = np.divmod(distinct(owner[starts] * kinds + grams), kinds)
        bounds = offsets(np.bincount(owners, minlength=len(texts)))
        parts = np.ones(len(columns), np.float32), columns.astype(np.int32), bounds.astype(np.int32)
        matrices.append(csr_array(parts, shape=(len(texts), kinds)))
    return matrices


def _similarities(left: list[_Grams], right: list[_Grams]) -> NDArray[np.float32]:
    """For each left text and each right one. Where neither has an n-gram, that n adds nothing."""
    total = np.zeros((left[0].shape[0], right[0].shape[0]), np.float32)
    for ours, theirs in zip(left, right, strict=True):
        shared = (ours @ theirs.T).tocsr()
        sizes = np.repeat(np.diff(ours.indptr).astype(np.float32), np.diff(shared.indptr))
        sizes += np.diff(theirs.indptr).astype(np.float32).take(shared.indices)
        shared.data /= LONGEST_GRAM * (sizes - shared.data)
        total += shared.toarray()
    return total
