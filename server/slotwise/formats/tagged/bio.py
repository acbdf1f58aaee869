"""BIO and CoNLL columns: a word and its tag on each line, and a blank line after each sample."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Change, Entry, Fields, Format, Layout, Match, Problem, Reader, Reread, TextFix, Writer
from slotwise.formats.joined_intents import join_intents, split_intents
from slotwise.formats.registry import suffix_of
from slotwise.formats.tagged.bio_blocks import Block, extent, read_blocks
from slotwise.formats.tagged.bio_columns import DOCUMENT_START, PROBED_LINES, Columns, columns_of
from slotwise.formats.tagged.bio_edits import block_edits
from slotwise.formats.tagged.places import intent_ranges, plain_layout, refusals_at, tag_problem
from slotwise.formats.tagged.tags import OUTSIDE, fit_to_words, is_tag, read_tags, tagged, write_tags
from slotwise.text.file import LineChange, TextFile, split_lines
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import shortened

_OWN_SUFFIXES = (".bio", ".conll", ".iob", ".iob2", ".bioes", ".bmes")
_SHARED_SUFFIXES = (".txt", ".tsv", ".csv", ".conllu", ".annotated", ".train", ".dev", ".test", ".testa", ".testb")


class BioReader(Reader):
    _columns = Columns()

    def entries(self) -> Iterator[Entry]:
        self._columns = columns_of(self.file.lines, self.fields)
        return map(self._entry, self._blocks(0, len(self.file.lines)))

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        if change.start < PROBED_LINES and columns_of(file.lines, self.fields) != self._columns:
            return None
        start, end = extent(file.lines, change.start, change.new_end, self._columns)
        return Reread(start, end - change.shift, list(map(self._entry, self._blocks(start, end))))

    def _blocks(self, start: int, end: int) -> Iterator[Block]:
        return read_blocks(self.file.lines, start, end, self._columns)

    def _block_at(self, position: Position) -> Block:
        return next(self._blocks(*extent(self.file.lines, position.line, position.line, self._columns)))

    def _entry(self, block: Block) -> Entry:
        columns, position = self._columns, Position(block.rows[0], 0)
        if set(map(len, block.cells)) != {columns.width}:
            rows = zip(block.rows, block.cells, strict=True)
            return Entry(position, None, (next(self._misshapen(*row) for row in rows if len(row[1]) != columns.width),))
        words, tags = block.words_and_tags(columns)
        if "" in words.words:
            return Entry(position, None, (self._wordless(block.rows[words.words.index("")]),))
        spans, faults = read_tags(tags, columns.scheme)
        intents = split_intents(columns.rest_of(self.file.lines, block.intent)) if block.intent else ()
        sample = None if spans is None else Sample(words.text, intents, words.slots(spans))
        problems = [tag_problem(fault, self._cells(block.rows[fault.word])[columns.tag]) for fault in faults]
        return Entry(position, sample, tuple(problems))

    def _cells(self, line: int) -> list[Range]:
        return [Range.on_line(self.file.path, line, *cell) for cell in self._columns.offsets(self.file.lines[line])]

    def _misshapen(self, line: int, cells: Sequence[str]) -> Problem:
        columns, where = self._columns, self.file.line_range(line)
        if len(cells) != 1:
            return Problem("tag-count", f"The line has {len(cells)} columns, and others have {columns.width}.", where)
        if is_tag(cells[0]):
            return self._wordless(line)
        row = (columns.separator or " ").join((cells[0], "O") if columns.tag else ("O", cells[0]))
        fix = TextFix("Tag it `O`", (TextEdit(where, row),)) if columns.width == 2 else None
        return Problem("tag-count", f"`{shortened(cells[0], 40)}` has no tag.", where, fix)

    def _wordless(self, line: int) -> Problem:
        fix = TextFix("Remove the line", (TextEdit(self.file.whole_lines(line, line + 1), ""),))
        return Problem("tag-count", "The line has a tag but no word.", self.file.line_range(line), fix)

    def layout(self, position: Position, sample: Sample) -> Layout:
        block, columns, path = self._block_at(position), self._columns, self.file.path
        rows = list(map(self._cells, block.rows))
        places, tags = ([cells[column] for cells in rows] for column in (columns.word, columns.tag))
        last = max(block.rows[-1], block.intent.line if block.intent else 0)
        whole = Range(path, position, self.file.line_range(last).end)
        layout = plain_layout(whole, sample, block.words_and_tags(columns)[0], places, tags)
        if block.intent is None:
            return layout
        return layout._replace(
            intents=intent_ranges(path, block.intent, columns.rest_of(self.file.lines, block.intent))
        )

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        edits = []
        for position, old, new in changes:
            with refusals_at(self.file, position.line):
                edits += block_edits(self.file, self._columns, self._block_at(position), old, new)
        return edits

    def left_behind(self) -> Counter[str]:
        lines = self.file.lines
        comments = {number for number, line in enumerate(lines) if line.startswith("#")}
        for block in self._blocks(0, len(lines)) if comments else ():
            comments.difference_update(block.rows, [block.intent.line] if block.intent else ())
        starts = sum(DOCUMENT_START in line for line in lines)
        return +Counter({"comment": len(comments), "document start": starts, "extra column": self._columns.width - 2})


def _recognise(path: Path, head: str, fields: Fields) -> Match:
    if suffix_of(path) in _OWN_SUFFIXES:
        return Match.CERTAIN
    lines = split_lines(head)[:PROBED_LINES]
    columns = columns_of(lines, fields)
    blocks = list(read_blocks(lines, 0, len(lines), columns))
    rows = [cells for block in blocks for cells in block.cells]
    tags = [cells[columns.tag] for cells in rows if len(cells) == columns.width and is_tag(cells[columns.tag])]
    # Intents such as `e_ticket` look like tags too, but then none is `O`.
    if OUTSIDE.isdisjoint(tags) or 3 * len(tags) < len(rows) or len(rows) > 300 * len(blocks):
        return Match.NO
    return Match.CERTAIN if 3 * len(tags) > 2 * len(rows) and not OUTSIDE.issuperset(tags) else Match.POSSIBLE


def _fit(sample: Sample) -> Sample | None:
    fitted = fit_to_words(sample)
    return fitted if fitted.text and DOCUMENT_START not in fitted.text else None


def _written(sample: Sample) -> str:
    words, spans = tagged(sample)
    rows = "".join(f"{word}\t{tag}\n" for word, tag in zip(words, write_tags(spans, len(words)), strict=True))
    return f"# intent = {join_intents(sample.intents)}\n{rows}\n" if sample.intents else rows + "\n"


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    return {path: "".join(map(_written, samples))}


FORMAT = Format(
    "bio",
    "BIO or CoNLL columns",
    _OWN_SUFFIXES + _SHARED_SUFFIXES,
    _recognise,
    BioReader,
    Writer(_write, _fit, (".bio", ".conll", ".iob", ".iob2")),
)
