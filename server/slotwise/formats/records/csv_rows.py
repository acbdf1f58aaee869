"""Rows and cells of a CSV file: parsed by `csv`, and found again in the source for layout and edits."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from slotwise.formats.records.spelling import respelled

# A stray quote must cost one row and not the rest of the file, so a row has a limit.
MAX_ROW_LINES = 200

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_QUOTED_CHARACTER = re.compile(r'""|.', re.DOTALL)


class Row(NamedTuple):
    start: int
    end: int
    cells: list[str] | None  # `None` if its quotes do not pair up.
    is_irregular: bool = False  # It was not parsed on the first try, which may have looked at the next lines.


def read_rows(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[Row]:
    end = start

    def feed() -> Iterator[str]:
        nonlocal end
        while end < len(lines) and end - start < MAX_ROW_LINES:
            end += 1
            yield lines[end - 1] + "\n"

    while start < len(lines):
        end = start
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield Row(start, end, cells)
                start = end
        except csv.Error:
            yield Row(start, start + 1, _leniently(lines[start], separator), True)
            start += 1


def _leniently(line: str, separator: str) -> list[str] | None:
    """A line as people type them, with space after a closing quote, or with quotes that are just text."""
    cells = cells_in(line, separator)
    # In a tab-separated file quotes often mean nothing, so a lone one is no fault there.
    sound = separator == "\t" or all(cell.source.count('"') % 2 == 0 for cell in cells if cell.source.startswith('"'))
    return [cell.value for cell in cells] if sound and len(line) < csv.field_size_limit() else None


class Cell(NamedTuple):
    start: int
    source: str
    is_quoted: bool

    @property
    def value(self) -> str:
        return self.source[1:-1].replace('""', '"') if self.is_quoted else self.source

    @property
    def pieces(self) -> list[str]:
        """The source of each character of the value."""
        return _QUOTED_CHARACTER.findall(self.source[1:-1]) if self.is_quoted else list(self.source)

    def holding(self, value: str, separator: str, *, always_quoted: Callable[[], bool]) -> str:
        """The source for another value. Quotes that only the old value needed go with it."""
        if self.is_quoted and (not needs_quotes(self.value, separator) or always_quoted()):
            return '"' + respelled(self.pieces, self.value, value, lambda text: text.replace('"', '""')) + '"'
        # A file that leaves quote marks bare may be read by a program that knows no quoting.
        has_bare_quotes = (
            '"' in self.source and not self.is_quoted and value[:1] in (self.source[0], value[:1].strip('"'))
        )
        if has_bare_quotes and not needs_quotes(value.replace('"', "_"), separator):
            return value
        return written_cell(value, separator)


def cells_in(source: str, separator: str) -> list[Cell]:
    """The cells of one row's source."""
    mark = re.escape(separator)
    pattern = rf' *+(?:("(?:[^"]|"")*+") *+(?={mark}|\Z)|([^{mark}]*+))'
    cells, at = [], 0
    while at <= len(source) and (found := re.compile(pattern).match(source, at)):
        cells.append(Cell(found.start(found.lastindex or 0), found[found.lastindex or 0], found.lastindex == 1))
        at = found.end() + 1
    return cells


def needs_quotes(value: str, separator: str) -> bool:
    return separator in value or '"' in value or "\n" in value or value != value.strip(" ")


def written_cell(value: str, separator: str) -> str:
    return '"' + value.replace('"', '""') + '"' if needs_quotes(value, separator) else value


def defused(value: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula. `undefused` takes it off again."""
    return "'" + value if _FORMULA.match(value) else value


def undefused(value: str) -> str:
    return value[1:] if value.startswith("'") and _FORMULA.match(value) else value
