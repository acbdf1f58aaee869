"""The similarity function and the sort keys, which Python users can replace and add to."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import fold
from slotwise.syntax.query_tree import Sort

Similarity: TypeAlias = Callable[[str, str], bool | float]
SortKey: TypeAlias = Callable[[Sample], float | str]
_RowKeys: TypeAlias = Callable[[Index, Ints], Ints | Sequence[float | str]]

_similarity: tuple[Similarity, float] | None = None
SORT_KEYS: dict[str, _RowKeys] = {
    "length": Index.token_counts,
    "slots": Index.slot_counts,
    "alpha": lambda index, rows: [fold(index.texts[row]) for row in rows.tolist()],
}


def register_similarity(function: Similarity | None, threshold: float = 0.8) -> None:
    """Decide what `~` means. `None` brings back close spellings.

    `function(wanted, candidate)` gets two folded tokens, and returns a truth value or a score
    that must reach `threshold`.
    """
    global _similarity
    _similarity = function and (function, threshold)


def register_sort(name: str, key: SortKey) -> None:
    """Make `sortby:name` sort by `key(sample)`: numbers largest first, text from A to Z."""
    SORT_KEYS[fold(name)] = lambda index, rows: list(map(key, index.samples(rows)))


def similar_tokens(wanted: str, vocabulary: Sequence[str]) -> list[int]:
    """The ids of the tokens that `~` takes for `wanted`. Id 0, the boundary, is no token."""
    if _similarity:
        function, threshold = _similarity
        return [id for id, token in enumerate(vocabulary) if id and function(wanted, token) >= threshold]
    # Short words and numbers are other words after one edit.
    edits = min(len(wanted) // 4, 2) if any(map(str.isalpha, wanted)) else 0
    near = process.extract(wanted, vocabulary, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [int(id) for _, _, id in near if id]


def sort_order(sort: Sort, parts: Sequence[tuple[Index, Ints]]) -> Ints:
    """The order for the rows of one or more indexes, as if they were one list. Ties keep their order."""
    columns = [SORT_KEYS[sort.key.parts[0]](index, rows) for index, rows in parts]
    if isinstance(columns[0], np.ndarray):
        numbers = np.concatenate(columns)
        return np.argsort(numbers if sort.descending is False else -numbers, kind="stable")
    keys = list(chain.from_iterable(columns))
    descending = (bool(keys) and not isinstance(keys[0], str)) if sort.descending is None else sort.descending
    return np.array(sorted(range(len(keys)), key=keys.__getitem__, reverse=descending), np.intp)
