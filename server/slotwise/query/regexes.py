"""Regular expressions, on the Rust engine inside Polars.

It runs in linear time, so no pattern can hang, and unlike RE2 its `\\w` and `\\b` know every script.
"""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from slotwise.corpus.arrays import Ints, Mask
from slotwise.corpus.index import Index
from slotwise.corpus.tokens import APOSTROPHES

if TYPE_CHECKING:
    import polars as pl

_MARK = "\0"
_BATCH = 100_000
_columns: "WeakKeyDictionary[Index, dict[str, pl.Series]]" = WeakKeyDictionary()


def regex_fault(source: str) -> str | None:
    """Why the engine refuses a pattern, if it does."""
    from polars.exceptions import PolarsError

    try:
        for pattern in (_anywhere(source), _whole(source)):
            _series([""]).str.contains(pattern)
    except PolarsError as error:
        reasons = [line for line in str(error).splitlines() if "error: " in line]
        return (reasons or str(error).splitlines())[-1].rpartition("error: ")[2].rstrip(".")
    return None


def matching_whole(index: Index, name: str, strings: Sequence[str], source: str) -> Mask:
    """For each string, whether the pattern matches all of it. `name` says which of the index's lists this is."""
    return _column(index, name, strings).str.contains(_whole(source)).to_numpy()


def matching_texts(index: Index, source: str) -> Mask:
    return _column(index, "texts", index.texts).str.contains(_anywhere(source)).to_numpy()


def match_counts(index: Index, source: str) -> Ints:
    return _column(index, "texts", index.texts).str.count_matches(_anywhere(source)).cast(int).to_numpy()


def match_ranges(text: str, source: str) -> list[tuple[int, int]]:
    """Where a pattern matches in one text."""
    normal = _normal(text).replace(_MARK, "\ufffd")
    marked = _series([normal]).str.replace_all(_anywhere(source), f"{_MARK}${{0}}{_MARK}").item()
    edges = list(accumulate(map(len, marked.split(_MARK))))[:-1]
    if len(normal) != len(text):
        # The last place in the text at which its normal form is no longer than the edge.
        places = range(len(text) + 1)
        edges = [bisect_left(places, edge + 1, key=lambda at: len(_normal(text[:at]))) - 1 for edge in edges]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _anywhere(source: str) -> str:
    return f"(?i){_normal(source)}"


def _whole(source: str) -> str:
    return f"(?i)^(?:{_normal(source)})$"


def _normal(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.encode("utf-8", "replace").decode()).translate(APOSTROPHES)


def _column(index: Index, name: str, strings: Sequence[str]) -> "pl.Series":
    """Strings as a Polars column. They only ever grow, so the column is kept and extended."""
    columns = _columns.setdefault(index, {})
    column = columns.setdefault(name, _series([]))
    while len(column) < len(strings):
        column.append(_series(list(map(_normal, strings[len(column) : len(column) + _BATCH]))))
    if column.n_chunks() > 64:
        column.rechunk(in_place=True)
    return column


def _series(strings: list[str]) -> "pl.Series":
    import polars as pl  # It is slow to import, and most queries have no regular expression.

    return pl.Series(strings, dtype=pl.String)
