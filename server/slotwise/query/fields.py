"""The fields that `@name` stands for in a query: a sample's details, its split and its language."""

import re
from array import array
from collections.abc import Iterator, Sequence
from decimal import Decimal
from weakref import WeakKeyDictionary

import numpy as np

from slotwise.corpus.arrays import Mask, Vocabulary, distinct, mask_of
from slotwise.corpus.index import Index
from slotwise.corpus.tokens import fold
from slotwise.query.regexes import matching_whole
from slotwise.syntax.printer import query_field
from slotwise.syntax.query_tree import COMPARISONS, FieldFilter, NamePattern, Regex
from slotwise.text.wording import did_you_mean, listed

_NUMBER = re.compile(r"[-+]?(\d+|\d*\.\d+)(e[-+]?\d{1,3})?")


class _Column:
    """One field's values. A row has an entry for each of its values, so it may have none or several."""

    def __init__(self) -> None:
        self.row_count = 0
        self.rows = array("i")
        self.value_ids = array("i")
        self.values = Vocabulary[str]()  # As written.
        self.folded: list[str] = []  # For each distinct value, like `numbers`.
        self.numbers: list[Decimal | None] = []


# Rows never change, so both are kept for the next query, and extended by the rows that are new by then.
_columns: WeakKeyDictionary[Index, dict[str, _Column]] = WeakKeyDictionary()
_names: WeakKeyDictionary[Index, tuple[int, set[str]]] = WeakKeyDictionary()


def matching_rows(index: Index, condition: FieldFilter) -> Mask:
    """For each row, whether any value of the field meets the condition."""
    column, wanted = _column(index, condition.field), condition.value
    if wanted is None:
        fits = np.ones(len(column.values), bool)
    elif isinstance(wanted, Regex):
        # `(?s)` lets `.` match the line breaks of a long message.
        fits = matching_whole(index, f"@{fold(condition.field)}", column.values.by_id, f"(?s){wanted.source}")
    else:
        fits = np.array(_compared(column, condition, wanted), bool)
    return mask_of(np.array(column.rows)[fits[np.array(column.value_ids)]], index.row_count)


def field_values(index: Index, field: str) -> list[str]:
    """The distinct values that a field has in the live rows."""
    column = _column(index, field)
    is_alive = index.are_alive(np.array(column.rows))
    return [column.values.by_id[id] for id in distinct(np.array(column.value_ids)[is_alive]).tolist()]


def unknown_field(indexes: Sequence[Index], field: str) -> str | None:
    """What to tell the user, if no sample has the field."""
    if any(index.are_alive(np.array(_column(index, field).rows)).any() for index in indexes):
        return None
    known = sorted({query_field(name) for index in indexes for name in field_names(index) if fold(name) != fold(field)})
    hint = did_you_mean(query_field(field), known) or (f" The fields are {listed(known, 10)}." if known else "")
    return f"No sample has the field `{query_field(field)}`.{hint}"


def field_names(index: Index) -> set[str]:
    """The name of every field that a row has had, such as `id`, `judgments` and `judgments.score`."""
    row_count, names = _names.get(index, (0, set()))
    for row in range(row_count, index.row_count):
        own, meta = _records(index, row)
        _add_names(own | {"meta": None}, "", names)
        _add_names(meta, "", names)
    _names[index] = index.row_count, names
    return names


def values_of(index: Index, row: int, field: str) -> list[str]:
    """A row's distinct values, folded."""
    # Only the first record that has the field counts, or a sample would be under both `de` and `de-DE`.
    found = ({fold(value) for value in _values(record, fold(field))} for record in _records(index, row))
    return sorted(next(filter(None, found), ()))


def _compared(column: _Column, condition: FieldFilter, wanted: NamePattern) -> list[bool]:
    compare, text = COMPARISONS[condition.operator], wanted.parts[0]
    if len(wanted.parts) > 1:
        return list(map(wanted.matches, column.folded))
    if condition.is_quoted or (number := _number(text)) is None:
        return [compare(value, text) for value in column.folded]
    return [value is not None and compare(value, number) for value in column.numbers]


def _number(text: str) -> Decimal | None:
    """Not a float, which would make long ids equal."""
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _column(index: Index, field: str) -> _Column:
    path = fold(field)
    # Once the names are known, a half-typed one does not cost a pass over all rows for each letter.
    if index in _names and path.partition(".")[0] != "meta" and path not in map(fold, field_names(index)):
        return _Column()
    column = _columns.setdefault(index, {}).setdefault(path, _Column())
    for row in range(column.row_count, index.row_count):
        for record in _records(index, row):
            for value in _values(record, path):
                column.rows.append(row)
                column.value_ids.append(column.values[value])
    column.row_count = index.row_count
    column.folded += map(fold, column.values.by_id[len(column.folded) :])
    column.numbers += map(_number, column.folded[len(column.numbers) :])
    return column


def _records(index: Index, row: int) -> list[dict[str, object]]:
    """A row's own fields, and then its metadata, whose keys need no `meta.` before them."""
    details = index.details_of(row)
    own = {"split": index.split_of(row), "language": index.scope_of(row).language, **details}
    return [own, details.get("meta", {})]


def _values(data: object, path: str) -> Iterator[str]:
    """Every value at or below a dotted path in JSON data, as text. `null` and empty text are no values."""
    if isinstance(data, dict):
        for key, inner in data.items():
            name = fold(str(key))  # It may have dots of its own.
            if not path or path == name or path.startswith(f"{name}."):
                yield from _values(inner, path[len(name) + 1 :])
    elif isinstance(data, list | tuple):
        for element in data:
            yield from _values(element, path)
    elif not path and data not in (None, ""):
        yield str(data)


def _add_names(data: object, prefix: str, names: set[str]) -> None:
    if isinstance(data, dict):
        for key, inner in data.items():
            if inner not in (None, ""):
                names.add(f"{prefix}{key}")
                _add_names(inner, f"{prefix}{key}.", names)
    elif isinstance(data, list | tuple):
        for element in data:
            _add_names(element, prefix, names)
