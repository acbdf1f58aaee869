"""The lines of one sample in a BIO file: which are words, which are comments, and where its intents stand."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from slotwise.formats.tagged.bio_columns import Columns
from slotwise.formats.tagged.tags import Words
from slotwise.text.ranges import Position

METADATA = re.compile(r"#\s*(meta\.[^=]*?(?= = )|[\w.-]+)\s*[:=][ \t]*")


class Block(NamedTuple):
    rows: Sequence[int]  # The lines of its words.
    cells: list[list[str]]
    intent: Position | None  # Where its intents start. They fill the rest of that line.
    comments: Sequence[int]

    def has_width(self, width: int) -> bool:
        return set(map(len, self.cells)) == {width}

    def words_and_tags(self, columns: Columns) -> tuple[Words, Sequence[str]]:
        by_column = list(zip(*self.cells, strict=True))
        words = by_column[columns.word]
        return Words.joined(list(map(columns.unquoted, words)) if columns.has_quotes else words), by_column[columns.tag]

    def named_comments(self, lines: Sequence[str], columns: Columns) -> dict[str, tuple[Position, str]]:
        """Where the value of each comment such as `# id = 7` starts, and that value. The first of a name counts."""
        named: dict[str, tuple[Position, str]] = {}
        for line in self.comments:
            if found := METADATA.match(lines[line]):
                place = Position(line, found.end())
                named.setdefault(found[1], (place, columns.rest_of(lines, place)))
        return named

    def intent_cells(self, columns: Columns) -> dict[int, str]:
        """What the column of intents has, by line."""
        column = columns.intent_column
        rows = zip(self.rows, self.cells, strict=True)
        return {} if column is None else {line: cells[column] for line, cells in rows if cells[column]}


def extent(lines: Sequence[str], start: int, end: int, columns: Columns) -> tuple[int, int]:
    """Some lines, widened to the breaks around them."""
    if columns.sentence_columns:
        above = _rows(lines, range(start - 1, columns.body - 1, -1), columns)
        start = next((line + 1 for (_, row), (line, before) in pairwise(above) if columns.parts(before, row)), 0)
        return start, next(_sentence_ends(lines, end, len(lines), columns), len(lines))
    while start and not columns.is_break(lines[start - 1]):
        start -= 1
    while end < len(lines) and not columns.is_break(lines[end]):
        end += 1
    return start, end


def read_blocks(lines: Sequence[str], start: int, end: int, columns: Columns) -> Iterator[Block]:
    start = max(start, columns.body)
    if columns.sentence_columns:
        for first, after in pairwise(chain([start], _sentence_ends(lines, start, end, columns), [end])):
            numbers = [number for number in range(first, after) if not columns.is_break(lines[number])]
            if (block := _block(numbers, [lines[number] for number in numbers], columns)).rows:
                yield block
        return
    for is_break, group in groupby(lines[start:end], columns.is_break):
        run = list(group)
        if not is_break and (block := _block(range(start, start + len(run)), run, columns)).rows:
            yield block
        start += len(run)


def _rows(lines: Sequence[str], numbers: range, columns: Columns) -> Iterator[tuple[int, list[str]]]:
    for number in numbers:
        if not columns.is_break(line := lines[number]) and not columns.is_comment(line):
            yield number, columns.cells(line)


def _sentence_ends(lines: Sequence[str], start: int, end: int, columns: Columns) -> Iterator[int]:
    """The line after each row that the sentence columns make the last of its sample."""
    rows = _rows(lines, range(max(start, columns.body), end), columns)
    return (line + 1 for (line, row), (_, after) in pairwise(rows) if columns.parts(row, after))


def _block(numbers: Sequence[int], lines: Sequence[str], columns: Columns) -> Block:
    joined = "".join(lines)
    # Nearly every block splits the same at any white space, which is much the fastest.
    has_plain_tabs = columns.separator == "\t" and not columns.has_quotes and " " not in joined and joined.isascii()
    is_plain = columns.separator is None or has_plain_tabs
    cells = list(map(str.split, lines)) if is_plain and columns.width == 2 else list(map(columns.cells, lines))
    block = Block(numbers, cells, None, ())
    if "#" in joined:
        block = _without_comments(block, lines, columns)
    rows, cells, edge = block.rows, block.cells, 0 if columns.intent_line == "first" else -1
    if columns.intent_line and not block.intent and len(rows) > 1 and not columns.is_row(cells[edge]):
        rest = slice(-1) if edge else slice(1, None)
        return Block(rows[rest], cells[rest], Position(rows[edge], 0), block.comments)
    return block


def _without_comments(block: Block, lines: Sequence[str], columns: Columns) -> Block:
    rows: list[int] = []
    kept, intent, comments = [], None, []
    for number, line, cells in zip(block.rows, lines, block.cells, strict=True):
        if not line.startswith("#") or _is_word(line, cells, columns, follows_words=bool(rows)):
            rows.append(number)
            kept.append(cells)
        elif intent is None and (found := columns.intent_comment.match(line)):
            intent = Position(number, found.end())
        else:
            comments.append(number)
    return Block(rows, kept, intent, comments)


def _is_word(line: str, cells: Sequence[str], columns: Columns, *, follows_words: bool) -> bool:
    """For a line that starts with `#`. A hashtag among words is one even if its tag is missing."""
    if len(cells) == columns.width and columns.is_tag(cells[columns.tag]):
        return True
    return (follows_words or columns.is_row(cells)) and not line.startswith("# ") and not METADATA.match(line)
