"""How one BIO file lays out its columns, told from its first lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from slotwise.formats.base import Fields
from slotwise.formats.tagged.tags import IOB2, OUTSIDE, Scheme, is_tag, scheme_of
from slotwise.text.ranges import Position

_PROBED_WIDTH = 500
PROBED_LINES = 1000
DOCUMENT_START = "-DOCSTART-"

_SEPARATORS = ("\t", None, "|||", "|", ",", ";")
_HEADING = re.compile(r"tokens?|words?|form|text", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")++)"')


@dataclass(frozen=True)
class Columns:
    separator: str | None = "\t"  # `None` is any white space.
    width: int = 2
    word: int = 0
    tag: int = 1
    scheme: Scheme = IOB2
    body: int = 0  # The first line after a header that names the columns.
    intent_line: Literal["first", "last"] | None = None
    intent_key: str | None = None

    @cached_property
    def intent_comment(self) -> re.Pattern[str]:
        key = re.escape(self.intent_key) if self.intent_key else "intents?|label"
        return re.compile(rf"#\s*(?:{key})\s*[:=][ \t]*", re.IGNORECASE)

    @cached_property
    def padding(self) -> str | None:
        """Only for a spreadsheet's file, which fills short rows with separators and quotes some cells."""
        return f" \t{self.separator}" if self.separator in (",", ";") else None

    def is_break(self, line: str) -> bool:
        return not line.strip(self.padding) or DOCUMENT_START in line

    def is_row(self, cells: Sequence[str]) -> bool:
        """Whether the cells are a word and its tag."""
        return len(cells) == self.width and (is_tag(cells[self.tag]) or not self.scheme.first)

    def cells(self, line: str) -> list[str]:
        separator = self.separator
        if separator is None or separator not in line:
            return line.split()
        if separator == "\t":
            cells = line.strip(" \t").split("\t")
            cells = cells if len(cells) == self.width else list(filter(str.strip, cells))
            return [cell.strip() or cell for cell in cells] if len(cells) > 1 else line.split()
        # The word may be the separator itself, or hold it.
        *before, rest = line.split(separator, self.word)
        return [cell.strip() for cell in before + rest.rsplit(separator, self.width - self.word - 1)]

    def offsets(self, line: str) -> list[tuple[int, int]]:
        """Where each of `cells` stands."""
        offsets, end = [], 0
        for cell in self.cells(line):
            start = line.index(cell, end)
            offsets.append((start, end := start + len(cell)))
        return offsets

    def rest_of(self, lines: Sequence[str], place: Position) -> str:
        return lines[place.line][place.column :].rstrip(self.padding)

    def unquoted(self, word: str) -> str:
        found = _QUOTED.fullmatch(word) if self.padding else None
        return found[1].replace('""', '"') if found else word

    def quoted(self, word: str) -> str:
        return '"' + word.replace('"', '""') + '"' if self.padding and re.search('[,;"]', word) else word


def columns_of(lines: Sequence[str], fields: Fields) -> Columns:
    head = [line[:_PROBED_WIDTH] for line in lines[:PROBED_LINES]]
    filled = [line for line in head if line.strip(" \t,;") and DOCUMENT_START not in line]
    rows = [line for line in filled if not line.startswith("#")][:200] or filled
    separators = [mark for mark in _SEPARATORS if mark is None or 3 * sum(mark in line for line in rows) > len(rows)]
    guesses = (_guess(rows, separator, fields) for separator in separators)
    columns = max(guesses, key=lambda guess: sum(guess.is_row(guess.cells(line)) for line in rows))
    if header := next((line for line in rows[:5] if _is_header(columns, columns.cells(line), fields)), None):
        above = rows[: rows.index(header)]
        if not any(columns.is_row(columns.cells(line)) for line in above):
            columns = replace(columns, body=head.index(header) + 1)
    blocks = list(_rough_blocks(head[columns.body :], columns))
    # The second word of an intent on its own line must not pass for a tag with no prefix.
    words = {"first": slice(1, None), "last": slice(-1), None: slice(None)}[_intent_line(blocks, columns)]
    tags = ([cells[columns.tag] for cells in block[words] if len(cells) == columns.width] for block in blocks)
    columns = replace(columns, scheme=scheme_of(tags), intent_key=fields.intent)
    return replace(columns, intent_line=_intent_line(blocks, columns))


def _guess(lines: Sequence[str], separator: str | None, fields: Fields) -> Columns:
    """The columns if this is the separator."""
    split = [line.strip().split(separator) for line in lines]
    width = next((width for width, _ in Counter(map(len, split)).most_common() if width > 1), 2)
    rows = [[cell.strip() for cell in cells] for cells in split if len(cells) == width]
    if not rows:
        return Columns(separator)
    by_column = list(zip(*rows, strict=True))
    counts = [sum(map(is_tag, cells)) for cells in by_column]
    # CoNLL-2003 has chunk tags before its entity tags, so of two columns of tags the later wins.
    enough = 0.9 * max(counts)
    usual = max(column for column, count in enumerate(counts) if count >= enough)
    tag = _named(fields.tags, rows[0], usual)
    others = [column for column in range(width) if column != tag]
    usual = next((column for column in others[:-1] if not _is_numbering(by_column[column])), others[-1])
    return Columns(separator, width, _named(fields.tokens or fields.text, rows[0], usual), tag)


def _is_numbering(cells: Sequence[str]) -> bool:
    return 2 * sum(map(str.isdigit, cells)) > len(cells)


def _named(name: str | None, header: Sequence[str], usual: int) -> int:
    """The column that a field names, by its heading or by its number from 1."""
    known = {str(column + 1): column for column in range(len(header))}
    known.update({cell.casefold(): column for column, cell in enumerate(header) if cell and not cell.isdigit()})
    return known.get((name or "").casefold(), usual)


def _is_header(columns: Columns, cells: Sequence[str], fields: Fields) -> bool:
    if len(cells) != columns.width or is_tag(cells[columns.tag]):
        return False
    return bool(_HEADING.fullmatch(cells[columns.word])) or cells[columns.word] in (fields.tokens, fields.text)


def _rough_blocks(lines: Sequence[str], columns: Columns) -> Iterator[list[list[str]]]:
    """Samples as cells, with every line that may be a comment left out."""
    for is_break, block in groupby(lines, columns.is_break):
        if not is_break and (rows := [columns.cells(line) for line in block if not line.startswith("#")]):
            yield rows


def _intent_line(blocks: Sequence[Sequence[Sequence[str]]], columns: Columns) -> Literal["first", "last"] | None:
    """Where samples have a line with no tag, if most do. In a few, it is a word that lost its tag."""

    def could_be_intent(cells: Sequence[str]) -> bool:
        return not columns.is_row(cells) and OUTSIDE.isdisjoint(cells) and (len(cells) == 1 or len(blocks) > 1)

    first, last = (sum(could_be_intent(block[edge]) for block in blocks if len(block) > 1) for edge in (0, -1))
    if 2 * max(first, last) <= len(blocks):
        return None
    return "first" if first > last else "last"
