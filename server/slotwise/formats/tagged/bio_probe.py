"""Tell the columns of a BIO file, or of a table of words, from its first lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Literal

from slotwise.formats.base import Fields
from slotwise.formats.languages import is_language
from slotwise.formats.tagged.bio_blocks import read_blocks
from slotwise.formats.tagged.bio_columns import DOCUMENT_START, Cells, Columns, bare, sentence_columns, split_quoted
from slotwise.formats.tagged.tags import OUTSIDE, is_tag, may_be_tag, scheme_of

PROBED_LINES = 1000
WORD_HEADING = re.compile(r"tokens?|words?|form", re.IGNORECASE)

_PROBED_WIDTH = 500
_SEPARATORS = ("\t", None, "|||", "|", ",", ";")
_TEXT_HEADING = re.compile(r"text|(?:token|word)[\W_]*text", re.IGNORECASE)
_TAG_HEADING = re.compile(
    r"(?:(?:ner|bio|iob|slot|entity)[\W_]*)?(?:tag|label)s?|ner|bio|iob2?|slots?|entity", re.IGNORECASE
)
_INTENT_HEADING = re.compile(r"intents?(?:[\W_]*(?:name|label))?", re.IGNORECASE)
# The most words that a file with no end of a sentence is believed to have as its one sample.
_LONGEST_IN_TABLE = 12
_LONGEST_IN_COLUMNS = 300


def columns_of(lines: Sequence[str], fields: Fields, *, is_table: bool = False) -> Columns:
    """`is_table` says that the file is named as a spreadsheet's is."""
    head = [line[:_PROBED_WIDTH] for line in lines[:PROBED_LINES]]
    filled = [line for line in head if line.strip(" \t,;") and DOCUMENT_START not in line]
    rows = [line for line in filled if not line.startswith("#")][:200] or filled
    separators = [mark for mark in _SEPARATORS if mark is None or 3 * sum(mark in line for line in rows) > len(rows)]
    guesses = [_guess(rows, separator, fields) for separator in separators]
    columns = max(guesses, key=lambda guess: _fitness(guess, rows))
    if columns.header is not None:
        columns = replace(columns, body=head.index(columns.header) + 1)
    blocks = list(_rough_blocks(head[columns.body :], columns))
    may_have_intent_lines = not columns.separator or not all(columns.separator in line for line in rows)
    intent_line = _intent_line(blocks, columns) if may_have_intent_lines else None
    # The second word of an intent on its own line must not pass for a tag with no prefix.
    words = {"first": slice(1, None), "last": slice(-1), None: slice(None)}[intent_line]
    whole = [[cells for cells in block[words] if len(cells) == columns.width] for block in blocks]
    scheme = scheme_of([cells[columns.tag] for cells in block] for block in whole)
    columns = replace(columns, scheme=scheme, intent_key=fields.intent)
    others = [at for at in range(columns.width) if at not in (columns.word, columns.tag, columns.intent_column)]
    if ends := sentence_columns(list(filter(None, whole)), headings(columns), others):
        return _with_intent_column(replace(columns, sentence_columns=ends), head, others)
    columns = replace(
        columns,
        intent_line=_intent_line(blocks, columns) if intent_line else None,
        has_no_breaks=len(blocks) == 1 and _is_too_long(blocks[0], head, columns, is_table),
    )
    return _with_intent_column(columns, head, others)


def _with_intent_column(columns: Columns, head: Sequence[str], others: Sequence[int]) -> Columns:
    """Look for a column with no heading that has one name for each sample. In xSID it repeats the intent's comment."""
    if not others or columns.header is not None or columns.intent_column is not None:
        return columns
    blocks = [block for block in read_blocks(head, 0, len(head), columns) if block.has_width(columns.width)]
    stated = [(block, columns.rest_of(head, block.intent)) for block in blocks if block.intent]
    for at in others:
        if 2 * sum(block.cells[0][at] == intent for block, intent in stated) > len(stated):
            return replace(columns, intent_column=at)
        if not stated and not columns.intent_key and _may_be_intents([[row[at] for row in b.cells] for b in blocks]):
            return replace(columns, unread_intents=at)
    return columns


def _may_be_intents(by_sample: Sequence[Cells]) -> bool:
    if any(len(set(cells)) > 1 for cells in by_sample):
        return False
    # Beside a single word, a name in capitals is more likely its part of speech.
    names = {cells[0] for cells in by_sample if len(cells) > 1 or not cells[0].isupper()}
    return any(not (re.search(r"\d|^[\W_]*$", name) or is_tag(name) or is_language(name)) for name in names)


def headings(columns: Columns) -> list[str]:
    if columns.header is None:
        return []
    names = list(map(bare, columns.cells(columns.header)))
    return names + [""] * (columns.width - len(names))


def _fitness(columns: Columns, lines: Sequence[str]) -> tuple[int, int, bool]:
    rows = [cells for cells in map(columns.cells, lines) if len(cells) == columns.width]
    # In `1, to, O` the spaces would part the cells just as well as the commas.
    is_in_each_line = all(columns.separator and columns.separator in line for line in lines)
    return sum(map(columns.is_row, rows)), len(rows), is_in_each_line


def _is_too_long(block: Sequence[Cells], head: Sequence[str], columns: Columns, is_table: bool) -> bool:
    if columns.header is None and len(head) > 1 and not head[-2]:  # A blank line ends the sample.
        return False
    is_table = is_table or columns.header is not None or columns.padding is not None
    return len(block) > (_LONGEST_IN_TABLE if is_table else _LONGEST_IN_COLUMNS)


def _guess(lines: Sequence[str], separator: str | None, fields: Fields) -> Columns:
    """The columns if this is the separator."""
    has_quotes = separator in (",", ";") or (
        separator in ("\t", "|") and 2 * sum(line.count('"') >= 4 for line in lines) > len(lines)
    )
    split = _split(lines, separator, has_quotes)
    width = _usual_width(split)[0]
    whole = [(line, cells) for line, cells in zip(lines, split, strict=True) if len(cells) == width]
    if not whole:
        return Columns(separator, has_quotes=has_quotes)
    rows = [cells for _, cells in whole]
    at = _header_row(rows, fields)
    header, body = ((), rows) if at is None else (rows[at], rows[at + 1 :] or rows)
    by_column = list(zip(*body, strict=True))
    intent = _named(fields.intent, header or [""] * width) if fields.intent else _headed(_INTENT_HEADING, header)
    tag = _named(fields.tags, header or rows[0])
    tag = _tag_column(by_column, header, intent) if tag is None else tag
    word = _named(fields.tokens or fields.text, header or rows[0])
    word = _word_column(by_column, header, tag) if word is None else word
    return Columns(
        separator,
        width,
        word,
        tag,
        header=None if at is None else whole[at][0],
        intent_column=None if intent in (word, tag) else intent,
        other_tags=tuple(at for at in range(width) if at not in (word, tag) and _is_slot_layer(by_column[at])),
        has_quotes=has_quotes,
    )


def _split(lines: Sequence[str], separator: str | None, has_quotes: bool) -> list[list[str]]:
    if has_quotes and separator:
        return [list(map(bare, split_quoted(line, separator))) for line in lines]
    # A tab at either end of a line is stray, or else it is the edge of an empty cell.
    ways = [[line.strip().split(separator) for line in lines], [line.split(separator) for line in lines]]
    return [[cell.strip() for cell in cells] for cells in max(ways, key=lambda rows: _usual_width(rows)[1])]


def _usual_width(rows: Sequence[Cells]) -> tuple[int, int]:
    """The most common number of cells, and how many rows have it."""
    return next((pair for pair in Counter(map(len, rows)).most_common() if pair[0] > 1), (2, 0))


def _header_row(rows: Sequence[Cells], fields: Fields) -> int | None:
    given = {name.casefold() for name in (fields.tokens, fields.text) if name and not name.isdigit()}
    for at, cells in enumerate(rows[:5]):
        if any(cell in OUTSIDE or cell.startswith(("B-", "I-")) for cell in cells):
            return None
        names_words = any(
            WORD_HEADING.fullmatch(cell) or _TEXT_HEADING.fullmatch(cell) or cell.casefold() in given for cell in cells
        )
        if (names_words or _is_header_by_content(cells, rows[at + 1 :])) and not any(map(may_be_tag, cells)):
            return at
    return None


def _is_header_by_content(cells: Cells, below: Sequence[Cells]) -> bool:
    """For headings in any language: a row with no tag and no number, above a column of tags."""
    columns = list(zip(*below[:50], strict=True))
    tags = [at for at, column in enumerate(columns) if all(map(is_tag, column))]
    if not tags or len(below) < 3 or re.search(r"\d", "".join(cells)):
        return False
    return any(_TAG_HEADING.fullmatch(cells[at]) for at in tags) or any(map(_is_numbering, columns))


def _tag_column(by_column: Sequence[Cells], header: Cells, intent: int | None) -> int:
    counts = {at: sum(map(is_tag, cells)) for at, cells in enumerate(by_column) if at != intent}
    enough = max(0.9 * max(counts.values()), len(by_column[0]) / 50)
    tagged = [at for at, count in counts.items() if count >= enough]
    named = [at for at in tagged or counts if header and _TAG_HEADING.fullmatch(header[at])]
    # Of two layers of slots, the main one has more tags.
    layers = [(_slot_words(by_column[at]), at) for at in named or tagged if _is_slot_layer(by_column[at])]
    return max(layers)[1] if layers else max(named or tagged or counts)


def _slot_words(tags: Cells) -> int:
    return sum(tag not in OUTSIDE for tag in tags)


def _is_slot_layer(cells: Cells) -> bool:
    """Chunk tags, as CoNLL-2003 has before its entity tags, leave few words outside."""
    return 10 * sum(map(is_tag, cells)) > 9 * len(cells) and 3 * _slot_words(cells) <= 2 * len(cells)


def _word_column(by_column: Sequence[Cells], header: Cells, tag: int) -> int:
    for heading in (WORD_HEADING, _TEXT_HEADING):
        named = _headed(heading, header)
        if named is not None and named != tag:
            return named
    others = [at for at in range(len(by_column)) if at != tag]
    unnumbered = [at for at in others if not _is_numbering(by_column[at])] or others[-1:]
    return next((at for at in unnumbered if not _repeats(by_column[at])), unnumbered[0])


def _is_numbering(cells: Cells) -> bool:
    return 2 * sum(not cell or cell.isdigit() for cell in cells) > len(cells)


def _repeats(cells: Cells) -> bool:
    """Whether most cells are as the one above them, which words are not."""
    return 2 * sum(1 for _ in groupby(cells)) <= len(cells)


def _headed(heading: re.Pattern[str], header: Cells) -> int | None:
    return next((at for at, cell in enumerate(header) if heading.fullmatch(cell)), None)


def _named(name: str | None, header: Cells) -> int | None:
    """The column that a field names, by its heading or by its number from 1."""
    known = {str(column + 1): column for column in range(len(header))}
    known.update({cell.casefold(): column for column, cell in enumerate(header) if cell and not cell.isdigit()})
    return known.get((name or "").casefold())


def _rough_blocks(lines: Sequence[str], columns: Columns) -> Iterator[list[list[str]]]:
    """Samples as cells, with every line that may be a comment left out."""
    for is_break, block in groupby(lines, columns.is_break):
        if not is_break and (rows := [columns.cells(line) for line in block if not columns.is_comment(line)]):
            yield rows


def _intent_line(blocks: Sequence[Sequence[Cells]], columns: Columns) -> Literal["first", "last"] | None:
    """Where samples have a line with no tag, if most do. In a few, it is a word that lost its tag."""

    def could_be_intent(cells: Cells) -> bool:
        if len(cells) == columns.width and (columns.is_row(cells) or may_be_tag(cells[columns.tag])):
            return False
        return OUTSIDE.isdisjoint(cells) and (len(cells) == 1 or len(blocks) > 1)

    first, last = (sum(could_be_intent(block[edge]) for block in blocks if len(block) > 1) for edge in (0, -1))
    if 2 * max(first, last) <= len(blocks):
        return None
    return "first" if first > last else "last"
