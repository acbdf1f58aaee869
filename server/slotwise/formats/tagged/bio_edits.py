"""Change or remove one sample of a BIO file."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from slotwise.corpus.sample import Sample
from slotwise.formats.base import CannotEditError
from slotwise.formats.editing import narrowed_edit
from slotwise.formats.joined_intents import rejoined
from slotwise.formats.tagged.bio_blocks import METADATA, Block, extent
from slotwise.formats.tagged.bio_columns import DOCUMENT_START, Columns
from slotwise.formats.tagged.tags import Words, require_spaced, require_unspaced, retagged, tagged
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit

_SLOT_ITEM = re.compile(r"(\d+:\d+):[^\s,]+")


def block_edits(file: TextFile, columns: Columns, block: Block, old: Sample, new: Sample | None) -> list[TextEdit]:
    if new is None:
        return _removal(file, columns, block)
    rows = [*_comment_edits(file, columns, block, old, new), *_row_edits(file, columns, block, new)]
    if columns.intent_column is not None and not block.intent:
        return rows
    intents = _intent_edits(file, columns, block, new.intents) if old.intents != new.intents else []
    # Insertions at one place keep their order.
    return rows + intents if columns.intent_line == "last" else intents + rows


def _removal(file: TextFile, columns: Columns, block: Block) -> list[TextEdit]:
    """Comments such as `# id = 7` go with their sample. Others may be about the file, and stay."""
    gone = [*block.rows, *(line for line in block.comments if METADATA.match(file.lines[line]))]
    gone += [block.intent.line] if block.intent else []
    if not columns.sentence_columns:
        end = extent(file.lines, block.rows[0], block.rows[0], columns)[1]
        gone += [end] if end < len(file.lines) and DOCUMENT_START not in file.lines[end] else []
    return [_deletion(file, line) for line in sorted(gone)]


def _comment_edits(file: TextFile, columns: Columns, block: Block, old: Sample, new: Sample) -> Iterator[TextEdit]:
    """Keep true the comments that repeat the sample: `# text = to Oslo` and `# slots: 3:7:city`."""
    comments = block.named_comments(file.lines, columns)
    text = new.text
    if "text" in comments:
        place, written = comments["text"]
        if Words.within(written, old.text.split()):
            text = written if old.text == new.text else new.text
            yield from narrowed_edit(file.path, *place, written, text)
    for name in comments.keys() & {"slots", "entities"} if old.slots != new.slots else ():
        place, written = comments[name]
        padding = " " * (not written and not file.lines[place.line].endswith(" "))
        yield from narrowed_edit(file.path, *place, written, padding + _slots_comment(written, old, new, text))


def _slots_comment(written: str, old: Sample, new: Sample, text: str) -> str:
    """Its offsets count in `text`, which may have less space between the words than the sample's text has."""
    items = list(_SLOT_ITEM.finditer(written))
    if _SLOT_ITEM.sub("", written).strip(", "):
        raise CannotEditError(
            "the comment that lists the slots would no longer be true, so change it by hand or remove it"
        )
    words, spans = tagged(new)
    slots = (Words.within(text, words) or Words.joined(words)).slots(spans)
    offsets = [f"{slot.start}:{slot.end}" for slot in slots]
    if len(items) == len(old.slots) and old.text == new.text:  # A slot that stays in its place keeps its numbers.
        kept = {(slot.start, slot.end): item[1] for slot, item in zip(old.slots, items, strict=True)}
        offsets = [kept.get((slot.start, slot.end), fresh) for slot, fresh in zip(new.slots, offsets, strict=True)]
    separator = ", " if ", " in written else ","
    return separator.join(f"{place}:{slot.label}" for place, slot in zip(offsets, slots, strict=True))


def _intent_edits(file: TextFile, columns: Columns, block: Block, intents: tuple[str, ...]) -> list[TextEdit]:
    place = block.intent
    before = columns.rest_of(file.lines, place) if place else ""
    written = rejoined(before, intents)
    in_comment = place.column if place else not columns.intent_line
    if not in_comment and (written.startswith("#") or columns.is_row(columns.cells(written))):
        raise CannotEditError("this intent would not read as one on a line of its own")
    if place:
        return narrowed_edit(file.path, *place, before, written) if intents else [_deletion(file, place.line)]
    if columns.intent_line == "last":
        return [_below(file, block.rows[-1], written)]
    return [_above(file, block.rows[0], f"# {columns.intent_key or 'intent'} = {written}" if in_comment else written)]


def _row_edits(file: TextFile, columns: Columns, block: Block, new: Sample) -> Iterator[TextEdit]:
    old, old_tags = block.words_and_tags(columns)
    words, tags = retagged(old, old_tags, new, columns.scheme)
    require_spaced(words, new.text)
    if not columns.separator:
        require_unspaced(tags)
    if not words:
        raise CannotEditError("a sample needs at least one word")
    if columns.sentence_columns or columns.intent_column is not None:
        yield from _table_edits(file, columns, block, words, tags, new.intents)
        return
    for run in Levenshtein.opcodes(old.words, words):
        lines, targets = block.rows[run.src_start : run.src_end], range(run.dest_start, run.dest_end)
        for line, at in zip(lines, targets, strict=False):
            row = _row(file.lines[line], columns, words[at], tags[at])
            yield from narrowed_edit(file.path, line, 0, file.lines[line], row)
        yield from (_deletion(file, line) for line in lines[len(targets) :])
        for at in targets[len(lines) :]:
            row = _row(file.lines[block.rows[0]], columns, words[at], tags[at], filler="_")
            yield _below(file, block.rows[run.src_end - 1], row) if run.src_end else _above(file, block.rows[0], row)


def _table_edits(
    file: TextFile, columns: Columns, block: Block, words: Sequence[str], tags: Sequence[str], intents: tuple[str, ...]
) -> Iterator[TextEdit]:
    """For rows that also hold something of their whole sentence, and so cannot come or go."""
    if len(words) != len(block.rows):
        raise CannotEditError("a word cannot be added to this table or removed from it")
    intent_cells = block.intent_cells(columns) or ({} if block.intent else {block.rows[0]: ""})
    for line, word, tag in zip(block.rows, words, tags, strict=True):
        row = _row(file.lines[line], columns, word, tag)
        if columns.intent_column is not None and line in intent_cells:
            start, end = columns.offsets(row)[columns.intent_column]
            row = row[:start] + rejoined(intent_cells[line], intents) + row[end:]
        yield from narrowed_edit(file.path, line, 0, file.lines[line], row)


def _row(line: str, columns: Columns, word: str, tag: str, filler: str | None = None) -> str:
    """A line with another word and tag. `filler` replaces its other cells."""
    for column, (start, end) in reversed(list(enumerate(columns.offsets(line)))):
        cell = line[start:end]
        if column == columns.word:
            cell = cell if columns.unquoted(cell) == word else columns.quoted(word)
        else:
            cell = tag if column == columns.tag else filler or cell
        line = line[:start] + cell + line[end:]
    return line


def _deletion(file: TextFile, line: int) -> TextEdit:
    return TextEdit(file.whole_lines(line, line + 1), "")


def _above(file: TextFile, line: int, text: str) -> TextEdit:
    return TextEdit(file.whole_lines(line, line), text + file.newline)


def _below(file: TextFile, line: int, text: str) -> TextEdit:
    if file.line_ends[line]:
        return _above(file, line + 1, text)
    end = Position(line, len(file.lines[line]))
    return TextEdit(Range(file.path, end, end), file.newline + text)
