"""Where sentences end in a table that has one word in each row and no blank row between sentences."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

_SENTENCE_HEADING = re.compile(
    r"(?:sent(?:ence)?|utt(?:erance)?|sample|example|query)[\W_]*(?:id|idx|index|no|nr|num|number)?\W*|s_?id",
    re.IGNORECASE,
)

Cells = Sequence[str]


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
    """The columns that end sentences. There are none if blank rows, which part the `blocks`, do that."""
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
