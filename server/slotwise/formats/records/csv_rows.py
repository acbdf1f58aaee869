"""Rows and cells of a CSV file: parsed by `csv`, and found again in the source for layout and edits."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from slotwise.formats.records.spelling import respelled

# A stray quote must cost one row and not the rest of the file, so a row has a limit.
MAX_ROW_LINES = 200

_FORMULA = re.compile(r"'* *[=+\-@\t\r]")
_QUOTED_CHARACTER = re.compile(r'""|.', re.DOTALL)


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


def defused(value: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula. `undefused` takes it off again."""
    return "'" + value if _FORMULA.match(value) else value


def undefused(value: str) -> str:
    return value[1:] if value.startswith("'") and _FORMULA.match(value) else value
