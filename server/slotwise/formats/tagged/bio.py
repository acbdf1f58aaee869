"""BIO and CoNLL columns: a word and its tag on each line, and a blank line after each sample."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from slotwise.corpus.sample import Sample
from slotwise.formats.base import (
    NO_FIELD,
    Change,
    Entry,
    Fields,
    Format,
    Layout,
    Match,
    Problem,
    Reader,
    Reread,
    TextFix,
    Writer,
    error_entry,
)
from slotwise.formats.details import as_text, detail_fields, with_details
from slotwise.formats.editing import refusals_at
from slotwise.formats.joined_intents import join_intents, split_intents
from slotwise.formats.languages import stated_scope
from slotwise.formats.registry import suffix_of
from slotwise.formats.tagged.bio_blocks import Block, extent, read_blocks
from slotwise.formats.tagged.bio_columns import DOCUMENT_START, Columns
from slotwise.formats.tagged.bio_edits import block_edits
from slotwise.formats.tagged.bio_probe import PROBED_LINES, WORD_HEADING, columns_of, headings
from slotwise.formats.tagged.places import intent_ranges, plain_layout, tag_problem
from slotwise.formats.tagged.tags import (
    OUTSIDE,
    Words,
    are_single_words,
    fit_to_words,
    is_tag,
    read_tags,
    tagged,
    write_tags,
)
from slotwise.text.file import LineChange, TextFile, split_lines
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import shortened

_OWN_SUFFIXES = (".bio", ".conll", ".iob", ".iob2", ".bioes", ".bmes")
_TABLE_SUFFIXES = (".tsv", ".csv")
_SHARED_SUFFIXES = (".txt", *_TABLE_SUFFIXES, ".conllu", ".annotated", ".train", ".dev", ".test", ".testa", ".testb")
# Comments with these names repeat the sample, so they are not its metadata.
_LABEL_COMMENT = re.compile(r"intents?|labels?|slots|entities", re.IGNORECASE)


class BioReader(Reader):
    _columns = Columns()

    def entries(self) -> Iterator[Entry]:
        self._columns = self._probe()
        if fault := self._file_fault():
            line = min(self._columns.body, len(self.file.lines) - 1)
            return iter([error_entry(fault, self.file.line_range(line))])
        return map(self._entry, self._blocks(0, len(self.file.lines)))

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        if self._file_fault() or (change.start < PROBED_LINES and self._probe() != self._columns):
            return None
        start, end = extent(file.lines, change.start, change.new_end, self._columns)
        return Reread(start, end - change.shift, list(map(self._entry, self._blocks(start, end))))

    def _probe(self) -> Columns:
        return columns_of(self.file.lines, self.fields, is_table=suffix_of(self.file.path) in _TABLE_SUFFIXES)

    def _file_fault(self) -> str:
        if self._columns.has_no_breaks:
            return (
                "Each row holds one word, but nothing shows where a sentence ends."
                " Put an empty row after each sentence, or add a column `sentence_id`."
            )
        if (column := self._columns.unread_intents) is not None:
            return (
                f"No intents were read, but column {column + 1} may hold them. To read it, pass"
                f" `--intent-field {column + 1}`. If there are no intents, pass `--intent-field {NO_FIELD}`."
            )
        return self._columns.scheme.fault

    def _blocks(self, start: int, end: int) -> Iterator[Block]:
        return read_blocks(self.file.lines, start, end, self._columns)

    def _block_at(self, position: Position) -> Block:
        blocks = self._blocks(*extent(self.file.lines, position.line, position.line, self._columns))
        return next(block for block in blocks if block.rows[0] == position.line)

    def _entry(self, block: Block) -> Entry:
        columns, position = self._columns, Position(block.rows[0], 0)
        if not block.has_width(columns.width):
            rows = zip(block.rows, block.cells, strict=True)
            return Entry(position, None, (next(self._misshapen(*row) for row in rows if len(row[1]) != columns.width),))
        words, tags = block.words_and_tags(columns)
        if "" in words.words:
            return Entry(position, None, (self._wordless(block.rows[words.words.index("")]),))
        if (columns.sentence_columns or columns.intent_column is not None) and (odd := self._odd_row(block)):
            return Entry(position, None, (odd,))
        spans, faults = read_tags(tags, columns.scheme)
        written = self._written_intents(block)
        intents = split_intents(written[1]) if written else ()
        sample = None if spans is None else Sample(words.text, intents, words.slots(spans))
        problems = [tag_problem(fault, self._cells(block.rows[fault.word])[columns.tag]) for fault in faults]
        if sample is None or not block.comments:
            return Entry(position, sample, tuple(problems))
        sample = with_details(sample, self._metadata(block))
        return Entry(position, sample, tuple(problems), scope=stated_scope(sample.meta))

    def _metadata(self, block: Block) -> dict[str, str]:
        comments = block.named_comments(self.file.lines, self._columns)
        fields = {name: value for name, (_, value) in comments.items() if value and not _LABEL_COMMENT.fullmatch(name)}
        if "text" in fields and Words.within(fields["text"], block.words_and_tags(self._columns)[0].words):
            del fields["text"]
        return fields

    def _written_intents(self, block: Block) -> tuple[Position, str] | None:
        columns = self._columns
        if block.intent:
            return block.intent, columns.rest_of(self.file.lines, block.intent)
        if columns.intent_column is not None and (cells := block.intent_cells(columns)):
            line = min(cells)
            return self._cells(line)[columns.intent_column].start, cells[line]
        return None

    def _odd_row(self, block: Block) -> Problem | None:
        """A row that disagrees with its sentence."""
        if any(column.kind == "id" and not column.cell(block.cells[0]) for column in self._columns.sentence_columns):
            return Problem("syntax-error", "The row has no sentence id.", self.file.line_range(block.rows[0]))
        intents = block.intent_cells(self._columns)
        first = next(iter(intents.values()), "")
        if block.intent:
            first = self._columns.rest_of(self.file.lines, block.intent)
        for line, intent in intents.items():
            if intent != first:
                message = f"This row has the intent `{shortened(intent, 40)}`, but its sentence has another intent."
                return Problem("syntax-error", message, self.file.line_range(line))
        return None

    def _cells(self, line: int) -> list[Range]:
        return [Range.on_line(self.file.path, line, *cell) for cell in self._columns.offsets(self.file.lines[line])]

    def _misshapen(self, line: int, cells: Sequence[str]) -> Problem:
        columns, where = self._columns, self.file.line_range(line)
        if len(cells) != 1:
            return Problem("tag-count", f"The line has {len(cells)} columns, and others have {columns.width}.", where)
        if is_tag(cells[0]):
            return self._wordless(line)
        outside = columns.scheme.outside
        row = (columns.separator or " ").join((cells[0], outside) if columns.tag else (outside, cells[0]))
        fix = TextFix(f"Tag it `{outside}`", (TextEdit(where, row),), is_guess=True) if columns.width == 2 else None
        return Problem("tag-count", f"`{shortened(cells[0], 40)}` has no tag.", where, fix)

    def _wordless(self, line: int) -> Problem:
        fix = TextFix("Remove the line", (TextEdit(self.file.whole_lines(line, line + 1), ""),), is_guess=True)
        return Problem("tag-count", "The line has a tag but no word.", self.file.line_range(line), fix)

    def layout(self, position: Position, sample: Sample) -> Layout:
        block, columns, path = self._block_at(position), self._columns, self.file.path
        rows = list(map(self._cells, block.rows))
        places, tags = ([cells[column] for cells in rows] for column in (columns.word, columns.tag))
        last = max(block.rows[-1], block.intent.line if block.intent else 0)
        whole = Range(path, position, self.file.line_range(last).end)
        layout = plain_layout(whole, sample, block.words_and_tags(columns)[0], places, tags)
        written = self._written_intents(block)
        return layout._replace(intents=intent_ranges(path, *written)) if written else layout

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        edits = []
        for position, old, new in changes:
            with refusals_at(self.file, position.line):
                edits += block_edits(self.file, self._columns, self._block_at(position), old, new)
        return edits

    def unread_fields(self) -> list[str]:
        columns, names = self._columns, headings(self._columns)
        read = {columns.word, columns.tag, columns.intent_column, *(end.column for end in columns.sentence_columns)}
        unread = (column for column in range(columns.width) if column not in read)
        return [names[column] if column < len(names) and names[column] else str(column + 1) for column in unread]

    def unread_labels(self) -> list[Range]:
        columns = self._columns
        # One who names the column of tags has chosen.
        blocks = self._blocks(0, len(self.file.lines)) if columns.other_tags and not self.fields.tags else ()
        rows = (row for block in blocks for row in zip(block.rows, block.cells, strict=True))
        return [
            self._cells(line)[column]
            for line, cells in rows
            for column in columns.other_tags
            if len(cells) == columns.width and cells[column] not in OUTSIDE and not cells[column].startswith("I")
        ]

    def left_behind(self) -> Counter[str]:
        lines = self.file.lines
        comments = {number for number, line in enumerate(lines) if line.startswith("#")}
        for block in self._blocks(0, len(lines)) if comments else ():
            comments.difference_update(block.rows, [block.intent.line] if block.intent else ())
            if block.has_width(self._columns.width):
                named = block.named_comments(lines, self._columns)
                comments.difference_update(named[name][0].line for name in self._metadata(block))
        starts = sum(DOCUMENT_START in line for line in lines)
        return +Counter({"comment": len(comments), "document start": starts, "extra column": len(self.unread_fields())})


def _recognise(path: Path, head: str, fields: Fields) -> Match:
    if suffix_of(path) in _OWN_SUFFIXES:
        return Match.CERTAIN
    lines = split_lines(head)[:PROBED_LINES]
    columns = columns_of(lines, fields)
    blocks = list(read_blocks(lines, 0, len(lines), columns))
    rows = [cells for block in blocks for cells in block.cells]
    whole = [cells for cells in rows if len(cells) == columns.width]
    words, tags = [columns.unquoted(cells[columns.word]) for cells in whole], [cells[columns.tag] for cells in whole]
    if 3 * len(whole) > 2 * len(rows) and are_single_words(words) and _are_word_rows(columns, tags, len(blocks)):
        return Match.CERTAIN
    tags = list(filter(is_tag, tags))
    # Intents such as `e_ticket` look like tags too, but then none is `O`.
    if OUTSIDE.isdisjoint(tags) or 3 * len(tags) < len(rows) or len(rows) > 300 * len(blocks):
        return Match.NO
    return Match.CERTAIN if 3 * len(tags) > 2 * len(rows) and not OUTSIDE.issuperset(tags) else Match.POSSIBLE


def _are_word_rows(columns: Columns, tags: Sequence[str], sentences: int) -> bool:
    """For a file with a single word in each row, even if its tags or its sentences cannot be read."""
    has_outside = 4 * sum(map(columns.scheme.is_outside, tags)) >= len(tags)
    has_prefixes = any(tag.upper().startswith(("B-", "I-", "B_", "I_")) for tag in tags)
    if has_prefixes and 3 * sum(map(columns.is_tag, tags)) > 2 * len(tags):
        return has_outside or sentences > 1
    if not 1 < sentences <= len(tags) / 2:
        return False
    names = headings(columns)
    if names and not any(map(WORD_HEADING.fullmatch, names)):
        return has_outside and not OUTSIDE.isdisjoint(tags)
    return len(set(tags)) > 1 and (has_outside or bool(names) or (bool(columns.scheme.fault) and _is_mostly_one(tags)))


def _is_mostly_one(tags: Sequence[str]) -> bool:
    return 2 * max(Counter(tags).values()) > len(tags)


def _fit(sample: Sample) -> Sample | None:
    fitted = fit_to_words(sample)
    return fitted if fitted.text and DOCUMENT_START not in fitted.text else None


def _holds(name: str, value: Any) -> bool:
    cell = as_text(value)
    is_one_line = (name + cell).isprintable() and cell == cell.strip()
    return is_one_line and "=" not in name and DOCUMENT_START not in name + cell


def _is_taken(name: str) -> bool:
    return name == "text" or bool(_LABEL_COMMENT.fullmatch(name)) or not re.fullmatch(r"[\w.-]+", name)


def _written(sample: Sample) -> str:
    comments = {name: as_text(value) for name, value in detail_fields(sample, _is_taken).items() if _holds(name, value)}
    if sample.intents:
        comments["intent"] = join_intents(sample.intents)
    words, spans = tagged(sample)
    rows = (f"{word}\t{tag}\n" for word, tag in zip(words, write_tags(spans, len(words)), strict=True))
    return "".join(f"# {name} = {value}\n" for name, value in comments.items()) + "".join(rows) + "\n"


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    return {path: "".join(map(_written, samples))}


FORMAT = Format(
    "bio",
    "BIO or CoNLL columns",
    _OWN_SUFFIXES + _SHARED_SUFFIXES,
    _recognise,
    BioReader,
    Writer(_write, _fit, (".bio", ".conll", ".iob", ".iob2"), holds=_holds),
)
