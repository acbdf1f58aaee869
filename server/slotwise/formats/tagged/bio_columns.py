"""How one BIO file, or one table of words, lays out its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from slotwise.formats.tagged.tags import IOB2, Scheme, is_tag
from slotwise.text.ranges import Position

_SENTENCE_HEADING = re.compile(
    r"(?:sent(?:ence)?|utt(?:erance)?|sample|example|query)[\W_]*(?:id|idx|index|no|nr|num|number)?\W*|s_?id",
    re.IGNORECASE,
)

Cells = Sequence[str]

DOCUMENT_START = "-DOCSTART-"

_QUOTED = re.compile(r'"((?:[^"]|"")++)"')


class SentenceColumn(NamedTuple):
    """A column that shows where a sentence starts."""

    column: int
    # An `id` is in each row of its sentence and a `mark` only in the first. A `position` counts the words.
    kind: Literal["id", "mark", "position"]

    def cell(self, row: Cells) -> str:
        return row[self.column] if self.column < len(row) else ""

    def parts(self, above: Cells, below: Cells) -> bool:
        """Whether a sentence ends between two rows."""
        before, after = self.cell(above), self.cell(below)
        if self.kind == "position":
            return _is_count(before) and _is_count(after) and int(after) <= int(before)
        return after != before and (self.kind == "id" or bool(after))


def sentence_columns(
    blocks: Sequence[Sequence[Cells]], header: Cells, candidates: Sequence[int]
) -> tuple[SentenceColumn, ...]:
    """The columns that end sentences in a table of words. There are none if the blank rows between `blocks` do."""
    rows = [row for block in blocks for row in block]
    named = {column for column in candidates if header and _SENTENCE_HEADING.fullmatch(header[column])}
    found = (_sentence_column(column, [row[column] for row in rows], column in named) for column in candidates)
    columns = tuple(filter(None, found))

    def ends(above: Cells, below: Cells) -> bool:
        return any(column.parts(above, below) for column in columns)

    inside_blocks = sum(ends(above, below) for block in blocks for above, below in pairwise(block))
    only_blank = sum(not ends(above[-1], below[0]) for above, below in pairwise(blocks))
    is_named = any(column.column in named for column in columns)
    return columns if inside_blocks > only_blank or (is_named and not only_blank) else ()


def _sentence_column(column: int, cells: Cells, is_named: bool) -> SentenceColumn | None:
    filled = list(filter(None, cells))
    if len(cells) < 2 or not cells[0]:
        return None
    if _are_positions(cells):
        return SentenceColumn(column, "position")
    runs = [cell for cell, _ in groupby(filled)]
    are_ids = len(set(runs)) == len(runs) and all(re.search(r"\d", cell) for cell in runs)
    if not (is_named or are_ids):
        return None
    if len(runs) == len(filled) < len(cells) or 2 * len(filled) <= len(cells):
        return SentenceColumn(column, "mark")
    # A number that is new in each row is the row's own.
    return SentenceColumn(column, "id") if 3 * len(runs) <= 2 * len(cells) or (is_named and runs != filled) else None


def _are_positions(cells: Cells) -> bool:
    if not all(map(_is_count, cells)) or cells[0] not in ("0", "1"):
        return False
    numbers = list(map(int, cells))
    restarts = numbers.count(numbers[0])
    steps_are_regular = all(after in (before + 1, numbers[0]) for before, after in pairwise(numbers))
    return steps_are_regular and max(numbers) > numbers[0] + 1 and 1 < restarts <= len(numbers) / 2


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10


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
    header: str | None = None  # The line that names the columns.
    intent_column: int | None = None
    unread_intents: int | None = None  # A column with no heading that may hold the intents.
    other_tags: tuple[int, ...] = ()  # Columns with more slots, such as nested ones, which are not read.
    sentence_columns: tuple[SentenceColumn, ...] = ()  # Where there are any, a blank line does not end a sample.
    has_quotes: bool = False  # Whether a cell may stand in quotes, as spreadsheets write it.
    has_no_breaks: bool = False  # Nothing shows where its samples end.

    @cached_property
    def intent_comment(self) -> re.Pattern[str]:
        key = re.escape(self.intent_key) if self.intent_key else "intents?|label"
        return re.compile(rf"#\s*(?:{key})\s*[:=][ \t]*", re.IGNORECASE)

    @cached_property
    def padding(self) -> str | None:
        """Only for a spreadsheet's file, which fills short rows with separators and quotes some cells."""
        return f" \t{self.separator}" if self.separator in (",", ";") else None

    def is_break(self, line: str) -> bool:
        return not line.strip(self.padding) or DOCUMENT_START in line or line == self.header

    def is_comment(self, line: str) -> bool:
        """Roughly: a hashtag that has lost its tag counts too."""
        if not line.startswith("#"):
            return False
        cells = self.cells(line)
        return len(cells) != self.width or not self.is_tag(cells[self.tag])

    def parts(self, above: Sequence[str], below: Sequence[str]) -> bool:
        """Whether the sentence columns end a sample between two rows."""
        return any(column.parts(above, below) for column in self.sentence_columns)

    def is_row(self, cells: Sequence[str]) -> bool:
        """Whether the cells are a word and its tag."""
        return len(cells) == self.width and (self.is_tag(cells[self.tag]) or not self.scheme.first)

    def is_tag(self, cell: str) -> bool:
        return is_tag(cell) or cell == self.scheme.outside

    def cells(self, line: str) -> list[str]:
        separator = self.separator
        if separator is None or separator not in line:
            return line.split()
        if self.has_quotes and '"' in line and len(cells := split_quoted(line, separator)) == self.width:
            # A word keeps its quotes, so that an edit can take them off.
            return [cell if column == self.word else bare(cell) for column, cell in enumerate(cells)]
        if separator == "\t":
            cells = line.split("\t")
            if self.width > 2 and len(cells) == self.width and cells[self.word] and cells[self.tag]:
                return [cell.strip() or cell.strip(" ") for cell in cells]
            cells = line.strip(" \t").split("\t")
            cells = cells if len(cells) == self.width else list(filter(str.strip, cells))
            return [cell.strip() or cell for cell in cells] if len(cells) > 1 else line.split()
        # The word may be the separator itself, or hold it.
        *before, rest = line.split(separator, self.word)
        return [cell.strip() for cell in before + rest.rsplit(separator, self.width - self.word - 1)]

    def offsets(self, line: str) -> list[tuple[int, int]]:
        """Where each of `cells` stands."""
        offsets: list[tuple[int, int]] = []
        end = 0
        for cell in self.cells(line):
            # An empty cell stands just after its separator.
            start = line.index(cell, end) if cell or not offsets else line.find(self.separator or " ", end) + 1
            offsets.append((start, end := start + len(cell)))
        return offsets

    def rest_of(self, lines: Sequence[str], place: Position) -> str:
        return lines[place.line][place.column :].rstrip(self.padding)

    def unquoted(self, word: str) -> str:
        found = _QUOTED.fullmatch(word) if self.has_quotes else None
        return found[1].replace('""', '"') if found else word

    def quoted(self, word: str) -> str:
        return '"' + word.replace('"', '""') + '"' if self.has_quotes and re.search('[,;"]', word) else word


def split_quoted(line: str, separator: str) -> list[str]:
    """A line's cells, with their quotes. A separator inside quotes parts nothing."""
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    mark = re.escape(separator)
    cell = rf'(?:^|{mark}) *+("(?:[^"]|"")*+"(?= *+(?:{mark}|$))|[^{mark}]*+) *+'
    # The space keeps an empty first cell from being matched twice.
    return [found.strip() for found in re.findall(cell, " " + line)]


def bare(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
