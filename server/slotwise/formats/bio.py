"""BIO and CoNLL columns: a word and its tag on each line, and a blank line after each sample."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from slotwise.corpus.sample import Sample
from slotwise.formats import tags as tagging
from slotwise.formats.base import (
    CannotEditError,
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
)
from slotwise.formats.bio_columns import DOCUMENT_START, PROBED_LINES, Columns, columns_of
from slotwise.formats.inline import narrowed_edit
from slotwise.formats.joined_intents import join_intents, rejoined, split_intents
from slotwise.formats.registry import suffix_of
from slotwise.formats.tag_lines import intent_ranges, refusals_at, tag_problem, plain_layout
from slotwise.formats.tags import Words, read_tags
from slotwise.text.file import LineChange, TextFile, split_lines
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import shortened

_OWN_SUFFIXES = (".bio", ".conll", ".iob", ".iob2", ".bioes", ".bmes", ".conllu")
_SHARED_SUFFIXES = (".txt", ".tsv", ".csv", ".annotated", ".train", ".dev", ".test", ".testa", ".testb")
_METADATA = re.compile(r"#\s*[\w.-]+\s*[:=]")


class _Block(NamedTuple):
    """The lines of one sample."""

    rows: Sequence[int]
    cells: list[list[str]]
    intent: Position | None  # Where its intents start. They fill the rest of that line.
    comments: Sequence[int]


class BioReader(Reader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        key = re.escape(fields.intent) if fields.intent else "intents?|label"
        self._intent_comment = re.compile(rf"#\s*(?:{key})\s*[:=][ \t]*", re.IGNORECASE)
        self._columns = Columns()

    def entries(self) -> Iterator[Entry]:
        self._columns = self._probe()
        return map(self._entry, self._blocks(0, len(self.file.lines)))

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        if change.start < PROBED_LINES and self._probe() != self._columns:
            return None
        start, end = self._extent(change.start, change.new_end)
        return Reread(start, end - change.shift, list(map(self._entry, self._blocks(start, end))))

    def _probe(self) -> Columns:
        return columns_of(self.file.lines, self.fields)._replace(tagged_share=0.0)

    def _extent(self, start: int, end: int) -> tuple[int, int]:
        """Some lines, widened to the breaks around them."""
        lines, is_break = self.file.lines, self._columns.is_break
        while start and not is_break(lines[start - 1]):
            start -= 1
        while end < len(lines) and not is_break(lines[end]):
            end += 1
        return start, end

    def _blocks(self, start: int, end: int) -> Iterator[_Block]:
        if self._columns.header is not None:
            start = max(start, self._columns.header + 1)
        for is_break, group in groupby(self.file.lines[start:end], self._columns.is_break):
            lines = list(group)
            if not is_break and (block := self._block(start, lines)).rows:
                yield block
            start += len(lines)

    def _block(self, first: int, lines: Sequence[str]) -> _Block:
        columns, joined = self._columns, "".join(lines)
        # Most blocks have no word with a space in it and no empty cell, and plain splitting is much the fastest.
        cells = list(map(str.split, lines))
        if columns.separator and (
            columns.separator != "\t" or " " in joined or not joined.isascii() or "\t\t" in joined
        ):
            cells = list(map(columns.cells, lines))
        rows: Sequence[int] = range(first, first + len(lines))
        intent, comments = None, []
        if "#" in joined:
            kept: list[int] = []
            for at, line in enumerate(lines):
                if not line.startswith("#") or (not _METADATA.match(line) and self._is_word(line, cells[at], kept)):
                    kept.append(at)
                elif columns.is_row(cells[at]) and tagging.is_tag(cells[at][columns.tag]):
                    kept.append(at)
                elif intent is None and (found := self._intent_comment.match(line)):
                    intent = Position(first + at, found.end())
                else:
                    comments.append(first + at)
            rows, cells = [first + at for at in kept], [cells[at] for at in kept]
        edge = 0 if columns.intent_line == "first" else -1
        if columns.intent_line and intent is None and len(rows) > 1 and not columns.is_row(cells[edge]):
            intent = Position(rows[edge], 0)
            del cells[edge]
            rows = rows[:-1] if edge else rows[1:]
        return _Block(rows, cells, intent, comments)

    def _is_word(self, line: str, cells: Sequence[str], words_before: Sequence[int]) -> bool:
        """Whether a line that starts with `#` is a word even though it may have no sound tag."""
        return bool(words_before) and (len(cells) == self._columns.width or not line.startswith("# "))

    def _block_at(self, position: Position) -> _Block:
        return next(self._blocks(*self._extent(position.line, position.line)))

    def _entry(self, block: _Block) -> Entry:
        columns, position = self._columns, Position(block.rows[0], 0)
        if set(map(len, block.cells)) != {columns.width}:
            rows = zip(block.rows, block.cells, strict=True)
            return Entry(position, None, (next(self._misshapen(*row) for row in rows if len(row[1]) != columns.width),))
        words, tags = self._words_and_tags(block)
        if "" in words.words:
            return Entry(position, None, (self._misshapen(block.rows[words.words.index("")], ["O"]),))
        spans, faults = read_tags(tags, columns.scheme)
        intents = split_intents(self._written_intents(block.intent)) if block.intent else ()
        sample = None if spans is None else Sample(words.text, intents, words.slots(spans))
        problems = [tag_problem(fault, self._cell(block.rows[fault.word], columns.tag)) for fault in faults]
        return Entry(position, sample, tuple(problems))

    def _words_and_tags(self, block: _Block) -> tuple[Words, Sequence[str]]:
        columns = self._columns
        by_column = list(zip(*block.cells, strict=True))
        words = by_column[columns.word]
        return Words.joined(list(map(columns.unquoted, words)) if columns.padding else words), by_column[columns.tag]

    def _written_intents(self, place: Position) -> str:
        return self.file.lines[place.line][place.column :]

    def _cell(self, line: int, column: int) -> Range:
        return Range.on_line(self.file.path, line, *self._columns.offsets(self.file.lines[line])[column])

    def _misshapen(self, line: int, cells: Sequence[str]) -> Problem:
        columns, where = self._columns, self.file.line_range(line)
        if len(cells) != 1:
            return Problem(
                "tag-count", f"The line has {len(cells)} columns, and the others have {columns.width}.", where
            )
        if tagging.is_tag(cells[0]):
            return Problem("tag-count", "The line has a tag but no word.", where)
        fix = None
        if columns.width == 2:
            row = (columns.separator or " ").join((cells[0], "O") if columns.tag else ("O", cells[0]))
            fix = TextFix("Tag it `O`", (TextEdit(where, row),))
        return Problem("tag-count", f"`{shortened(cells[0], 40)}` has no tag.", where, fix)

    def layout(self, position: Position, sample: Sample) -> Layout:
        block, path = self._block_at(position), self.file.path
        offsets = [(line, self._columns.offsets(self.file.lines[line])) for line in block.rows]
        places, tags = (
            [Range.on_line(path, line, *cells[column]) for line, cells in offsets]
            for column in (self._columns.word, self._columns.tag)
        )
        whole = Range(path, position, self.file.line_range(block.rows[-1]).end)
        intents = intent_ranges(self.file, *block.intent) if block.intent else []
        return plain_layout(whole, sample, self._words_and_tags(block)[0], places, tags)._replace(intents=intents)

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        edits: list[TextEdit] = []
        for position, old, new in changes:
            block = self._block_at(position)
            with refusals_at(self.file, position.line):
                if new is None:
                    edits += self._removal(block)
                    continue
                above, below = self._intent_edits(block, new.intents) if old.intents != new.intents else ([], [])
                edits += [*above, *self._row_edits(block, new), *below]
        return edits

    def _removal(self, block: _Block) -> list[TextEdit]:
        """Comments such as `# id = 7` go with their sample. Others may be about the file, and stay."""
        lines = self.file.lines
        gone = [*block.rows, *(line for line in block.comments if _METADATA.match(lines[line]))]
        gone += [block.intent.line] if block.intent else []
        end = self._extent(block.rows[0], block.rows[0])[1]
        gone += [end] if end < len(lines) and DOCUMENT_START not in lines[end] else []
        return [TextEdit(self.file.whole_lines(line, line + 1), "") for line in sorted(gone)]

    def _intent_edits(self, block: _Block, intents: tuple[str, ...]) -> tuple[list[TextEdit], list[TextEdit]]:
        """The edits that come before those of the rows, and those that come after."""
        file, place = self.file, block.intent
        written = rejoined(self._written_intents(place) if place else "", intents)
        is_comment = place.column if place else not self._columns.intent_line
        if not is_comment and (written.startswith("#") or self._columns.is_row(self._columns.cells(written))):
            raise CannotEditError("this intent would not read as one on a line of its own")
        if place and intents:
            return narrowed_edit(file.path, *place, self._written_intents(place), written), []
        if place:
            return [TextEdit(file.whole_lines(place.line, place.line + 1), "")], []
        if self._columns.intent_line == "last":
            end = file.line_range(block.rows[-1]).end
            return [], [TextEdit(Range(file.path, end, end), file.newline + written)]
        line = f"# {self.fields.intent or 'intent'} = {written}" if is_comment else written
        return [TextEdit(file.whole_lines(block.rows[0], block.rows[0]), line + file.newline)], []

    def _row_edits(self, block: _Block, new: Sample) -> Iterator[TextEdit]:
        file = self.file
        old, old_tags = self._words_and_tags(block)
        words, tags = tagging.retagged(old, old_tags, new, self._columns.scheme)
        tagging.require_spaced(words, new.text)
        if not self._columns.separator:
            tagging.require_unspaced(tags)
        if not words:
            raise CannotEditError("a sample needs at least one word")
        for _, first, end, new_first, new_end in Levenshtein.opcodes(old.words, words):
            lines, targets = block.rows[first:end], range(new_first, new_end)
            for line, at in zip(lines, targets, strict=False):
                yield from narrowed_edit(file.path, line, 0, file.lines[line], self._row(line, words[at], tags[at]))
            for line in lines[len(targets) :]:
                yield TextEdit(file.whole_lines(line, line + 1), "")
            for at in targets[len(lines) :]:
                row = self._row(block.rows[0], words[at], tags[at], filler="_")
                place = file.line_range(block.rows[end - 1]).end if end else Position(block.rows[0], 0)
                yield TextEdit(Range(file.path, place, place), file.newline + row if end else row + file.newline)

    def _row(self, line: int, word: str, tag: str, filler: str | None = None) -> str:
        """A line with another word and tag. `filler` replaces its other cells."""
        columns, row = self._columns, self.file.lines[line]
        for column, (start, end) in reversed(list(enumerate(columns.offsets(row)))):
            cell = row[start:end]
            if column == columns.word:
                cell = cell if columns.unquoted(cell) == word else columns.quoted(word)
            else:
                cell = tag if column == columns.tag else filler or cell
            row = row[:start] + cell + row[end:]
        return row

    def left_behind(self) -> Counter[str]:
        hashed = sum(line.startswith("#") for line in self.file.lines)
        for block in self._blocks(0, len(self.file.lines)) if hashed else ():
            used = [*block.rows, block.intent.line] if block.intent else block.rows
            hashed -= sum(self.file.lines[line].startswith("#") for line in used)
        starts = sum(DOCUMENT_START in line for line in self.file.lines)
        return +Counter({"comment": hashed, "document start": starts, "extra column": self._columns.width - 2})


def _recognise(path: Path, head: str, fields: Fields) -> Match:
    if suffix_of(path) in _OWN_SUFFIXES:
        return Match.CERTAIN
    lines = split_lines(head)
    columns = columns_of(lines, fields)
    has_slots = any(
        tagging.is_tag(cell) and len(cell) > 1 for line in lines[:PROBED_LINES] for cell in columns.cells(line)
    )
    # A table whose rows are whole samples can have a column of tags too.
    if (
        columns.tagged_share > 0.6
        and has_slots
        and sum(" " in line for line in lines[:50]) < 50 * (columns.separator is None) + 25
    ):
        return Match.CERTAIN
    return Match.POSSIBLE if columns.tagged_share > 0.3 else Match.NO


def _fit(sample: Sample) -> Sample | None:
    fitted = tagging.fit_to_words(sample)
    return fitted if fitted.text and DOCUMENT_START not in fitted.text else None


def _written(sample: Sample) -> str:
    words, spans = tagging.tagged(sample)
    rows = "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tagging.write_tags(spans, len(words)), strict=True))
    return f"# intent = {join_intents(sample.intents)}\n{rows}\n" if sample.intents else rows + "\n"


FORMAT = Format(
    "bio",
    "BIO or CoNLL columns",
    _OWN_SUFFIXES + _SHARED_SUFFIXES,
    _recognise,
    BioReader,
    Writer(lambda samples, path: {path: "".join(map(_written, samples))}, _fit),
)
