"""A table's rows and cells, which `csv` parses, and its separator and columns, which its first lines show."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from slotwise.corpus.sample import MAX_TEXT_LENGTH
from slotwise.formats.base import Fields
from slotwise.formats.editing import respelled
from slotwise.formats.records.json_source import cell_value
from slotwise.formats.records.shape import Record, Shape, may_hold_list, names_text, shape_of
from slotwise.text.wording import counted

# A stray quote must cost one row and not the rest of the file, so a row has a limit.
MAX_ROW_LINES = 200

_FORMULA = re.compile(r"'* *[=+\-@\t\r]")
_QUOTED_CHARACTER = re.compile(r'""|.', re.DOTALL)

PROBED_LINES = 40

_SEPARATORS = ",\t;|"


class Row(NamedTuple):
    start: int
    end: int
    cells: list[str] | None  # `None` if its quotes do not pair up.
    is_irregular: bool = False  # It was not parsed on the first try, which may have looked at the next lines.


class Cell(NamedTuple):
    start: int
    source: str
    is_quoted: bool

    @property
    def value(self) -> str:
        return self.source[1:-1].replace('""', '"') if self.is_quoted else self.source

    @property
    def pieces(self) -> Sequence[str]:
        """The source of each character of the value."""
        inner = self.source[1:-1] if self.is_quoted else self.source
        return _QUOTED_CHARACTER.findall(inner) if self.is_quoted and '"' in inner else inner


class Dialect(NamedTuple):
    separator: str
    is_padded: bool = False  # Space after a separator is not part of a cell.

    def rows(self, lines: Sequence[str], start: int = 0) -> Iterator[Row]:
        end = start

        def feed() -> Iterator[str]:
            nonlocal end
            while end < len(lines) and end - start < MAX_ROW_LINES:
                end += 1
                yield lines[end - 1] + "\n"

        while start < len(lines):
            try:
                for cells in csv.reader(feed(), delimiter=self.separator, skipinitialspace=self.is_padded, strict=True):
                    yield Row(start, end, cells)
                    start = end
            except csv.Error:
                yield Row(start, start + 1, self._as_typed(lines[start]), True)
                start = end = start + 1

    def _as_typed(self, line: str) -> list[str] | None:
        """A line with space after a closing quote, or with quotes that are just text."""
        cells = self.cells(line)
        unclosed = any(cell.source.startswith('"') and cell.source.count('"') % 2 for cell in cells)
        # In a tab-separated file quotes often mean nothing, so a lone one is no fault there.
        return None if unclosed and self.separator != "\t" else [cell.value for cell in cells]

    def cells(self, source: str) -> list[Cell]:
        """The cells of one row's source."""
        mark, padding = re.escape(self.separator), " *+" * self.is_padded
        pattern = re.compile(rf'{padding}(?:("(?:[^"]|"")*+") *+(?={mark}|\Z)|([^{mark}]*+))')
        cells, at = [], 0
        while at <= len(source) and (found := pattern.match(source, at)):
            group = 1 if found[1] else 2
            cells.append(Cell(found.start(group), found[group], is_quoted=group == 1))
            at = found.end() + 1
        return cells

    def needs_quotes(self, value: str) -> bool:
        return self.separator in value or '"' in value or "\n" in value or (self.is_padded and value.startswith(" "))

    def written(self, value: str) -> str:
        return '"' + _doubled(value) + '"' if self.needs_quotes(value) else value

    def rewritten(self, cell: Cell, value: str, always_quoted: Callable[[], bool]) -> str:
        """A cell's source for another value. Quotes that only the old value needed go with it."""
        if cell.is_quoted:
            keeps_quotes = not self.needs_quotes(cell.value) or always_quoted()
            return (
                '"' + respelled(cell.pieces, cell.value, value, _doubled) + '"' if keeps_quotes else self.written(value)
            )
        # A file that leaves quote marks bare may be read by a program that knows no quoting.
        stays_bare = '"' in cell.source and (cell.source.startswith('"') or not value.startswith('"'))
        return value if stays_bare and not self.needs_quotes(value.replace('"', "_")) else self.written(value)


def _doubled(text: str) -> str:
    return text.replace('"', '""')


def escape_formula(value: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula. `unescape_formula` takes it off again."""
    return "'" + value if _FORMULA.match(value) else value


def unescape_formula(value: str) -> str:
    return value[1:] if value.startswith("'") and _FORMULA.match(value) else value


@dataclass(frozen=True)
class Table:
    dialect: Dialect
    names: tuple[str, ...]  # Columns with no name of their own go by their number, from 1.
    fields: Fields
    body: int = 0  # The first line after the header, if there is one.
    titles: int = 0  # Rows above the header.

    @cached_property
    def shape(self) -> Shape:
        return shape_of(dict.fromkeys(self.names, "x"), self.fields)

    @cached_property
    def _needed(self) -> list[int]:
        """The columns that every row must have."""
        keys = self.shape._replace(split=None, verdict=None)
        return [column for column, name in enumerate(self.names) if name in keys]

    @cached_property
    def _list_names(self) -> list[str]:
        return [name for name in self.names if may_hold_list(name, self.fields)]

    def record(self, cells: Sequence[str] | None) -> Record | str | None:
        """A row's record, or why it has none, or `None` for a row that is blank or repeats the header."""
        if cells is None:
            return f"A quote is not closed within {MAX_ROW_LINES} lines. End the cell with a quote."
        width = len(self.names)
        if len(cells) != width and "".join(cells).strip():
            if "".join(cells[width:]).strip():
                return f"The row has {len(cells)} cells, not {width}. Put quotes around one that holds the separator."
            if len(cells) <= max(self._needed, default=0):
                return f"The row has {counted(len(cells), 'cell')}, not {width}."
        if not any(cells[at].strip() for at in self._needed if at < len(cells)) or tuple(cells) == self.names:
            return None
        record: dict[str, Any] = dict(zip(self.names, map(unescape_formula, cells), strict=False))
        for name in self._list_names:
            if record.get(name, "").startswith(("[", '{"', "{'", "{}")):
                try:
                    record[name] = cell_value(record[name])
                except (ValueError, RecursionError):
                    return f"The list in `{name}` is neither JSON nor as Python prints one, with quotes and commas."
        return record


def table_of(lines: Sequence[str], fields: Fields) -> Table | str:
    """The table, or why its columns cannot be told."""
    # A line far longer than any sample says nothing about the columns, and is slow to look at.
    lines = [line if len(line) < 2 * MAX_TEXT_LENGTH else "" for line in lines[: PROBED_LINES + MAX_ROW_LINES]]
    parses = dict(_first_rows(lines, separator) for separator in _SEPARATORS)
    headed = [table for dialect, rows in parses.items() for table in _headed(rows, dialect, fields)]
    if annotated := [table for table in headed if table.shape.is_annotated]:
        return min(annotated, key=lambda table: (table.body, -len(table.names)))
    dialect, rows = max(parses.items(), key=lambda pair: _regularity(pair[1]))
    # With no column of labels, only a first row is a header: further down, `question` may be anything.
    if table := next((table for table in headed if table.dialect == dialect and not table.titles), None):
        return table
    return _headless([row.cells for row in rows if row.cells], dialect, fields)


def _first_rows(lines: Sequence[str], separator: str) -> tuple[Dialect, list[Row]]:
    for dialect in (Dialect(separator), Dialect(separator, is_padded=True)):
        rows = takewhile(lambda row: row.start < PROBED_LINES, dialect.rows(lines))
        filled = [row for row in rows if row.cells and "".join(row.cells).strip()]
        padded = [
            row for row in filled if row.cells and row.cells[1:] and all(cell[:1] == " " for cell in row.cells[1:])
        ]
        if 2 * len(padded) <= len(filled):
            break
    return dialect, filled


def _regularity(rows: Sequence[Row]) -> int:
    return max(Counter(len(row.cells) for row in rows if row.cells and len(row.cells) > 1).values(), default=0)


def _headed(rows: Sequence[Row], dialect: Dialect, fields: Fields) -> list[Table]:
    """The table under each row that names a column of texts."""
    tables = []
    for titles, row in enumerate(rows):
        cells = [cell.strip() for cell in row.cells or ()]
        if any(names_text(cell, fields) and not cell.isdigit() for cell in cells):
            names = [cell if cell and cell not in cells[:at] else str(at + 1) for at, cell in enumerate(cells)]
            tables.append(Table(dialect, tuple(names), fields, row.end, titles))
    return tables


def _headless(rows: Sequence[Sequence[str]], dialect: Dialect, fields: Fields) -> Table | str:
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    numbers = tuple(str(column + 1) for column in range(width))
    if fields.text in numbers or not rows:
        return Table(dialect, numbers, fields)
    columns = [[row[at].strip() for row in rows if len(row) == width] for at in range(width)]
    if width == 2 and fields == Fields():
        for text, intent in ((0, 1), (1, 0)):
            if _are_intents(columns[intent], columns[text]) and _starts_with_sample(columns[intent], columns[text]):
                return Table(dialect, numbers, Fields(text=numbers[text], intent=numbers[intent]))
    found = ", ".join(f"`{cell.strip()[:40]}`" for cell in next(row for row in rows if len(row) == width)[:8])
    missing = f"No column is named `{fields.text}`" if fields.text else "Cannot tell which column holds the text"
    return (
        f"{missing}: the table starts with {found}. Name the columns with `--text-field` and `--intent-field`,"
        " or in the settings. If the table has no header, give their numbers."
    )


def _are_intents(names: Sequence[str], texts: Sequence[str]) -> bool:
    """Intents repeat where texts do not, or are much shorter. Numbers that do not repeat are ids."""
    if 2 * len(set(names)) <= len(set(texts)):
        return True
    name_words, text_words = (len(" ".join(cells).split()) for cells in (names, texts))
    return text_words >= 1.5 * name_words > 0 and not all(map(str.isdigit, names[1:] or names))


def _starts_with_sample(names: Sequence[str], texts: Sequence[str]) -> bool:
    """The first row could also be a header, in words that are not the usual ones."""
    return names[0] in names[1:] or len(texts[0].split()) > 2 or (" " in texts[0] and names[0].islower())
