"""CSV and TSV: a row for each sample."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from slotwise.corpus.sample import MAX_TEXT_LENGTH, Sample
from slotwise.formats.base import (
    CannotEditError,
    Entry,
    Fields,
    Format,
    Leftovers,
    Match,
    Problem,
    Reread,
    Writer,
    error_entry,
)
from slotwise.formats.details import as_text, detail_fields
from slotwise.formats.editing import narrowed_edit, source_part
from slotwise.formats.joined_intents import fit_intents, join_intents
from slotwise.formats.records import csv_table, reader
from slotwise.formats.records.csv_table import (
    MAX_ROW_LINES,
    Cell,
    Dialect,
    Row,
    Table,
    escape_formula,
    table_of,
    unescape_formula,
)
from slotwise.formats.records.json_source import JsonStyle, dumped, find_value, is_json, json_outline
from slotwise.formats.records.markup import LABEL_FIRST
from slotwise.formats.records.parts import Keys, Locate, Updates
from slotwise.formats.records.reader import RecordReader, Rows
from slotwise.formats.records.second_labels import could_be_misread
from slotwise.formats.registry import suffix_of
from slotwise.text.file import LineChange, TextFile, split_lines
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import counted

_ROW_START, _INSIDE_ROW, _IRREGULAR_ROW = range(3)
_OWN_SUFFIXES = (".csv", ".tsv")
_HEADER = ("text", "intent", "slots")
_INLINE_LABEL = re.compile(r"[^\s\[\]{}:\0]+")


class CsvReader(RecordReader):
    is_table = True

    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self._table = Table(Dialect(","), (), fields)
        self._line_kinds = bytearray()  # Empty while the columns are unknown.

    def entries(self) -> Iterator[Entry]:
        table = table_of(self.file.lines, self.fields)
        self._line_kinds = bytearray()
        if isinstance(table, str):
            self._table = Table(Dialect(","), (), self.fields)
            self.leftovers = Leftovers()
            yield error_entry(table, self.file.line_range(0))
            return
        self._table = table
        self._learn_conventions(self._table.fields)
        self._line_kinds = bytearray([_ROW_START]) * table.body
        yield from self._all_entries(self._records(self._noted(self._raw_rows(0), self._line_kinds)))

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        kinds = self._line_kinds
        if not kinds or self._parser.refusal or change.start < self._table.body:
            return None
        # An edit can close a quote that was left open some lines above.
        stray = kinds.find(_IRREGULAR_ROW, max(change.start - MAX_ROW_LINES, 0), change.start)
        start = change.start if stray < 0 else stray
        while kinds[start] == _INSIDE_ROW:
            start -= 1
        if change.start < csv_table.PROBED_LINES + MAX_ROW_LINES and table_of(file.lines, self.fields) != self._table:
            return None
        if start < reader.PROBED_LINES and not self._learn_conventions(self._table.fields):
            return None

        def is_new(row: Row) -> bool:
            return row.start < change.new_end or kinds[row.start - change.shift] == _INSIDE_ROW

        fresh = bytearray()
        entries = list(self._entries(self._records(self._noted(takewhile(is_new, self._raw_rows(start)), fresh))))
        old_end = start + len(fresh) - change.shift
        kinds[start:old_end] = fresh
        return Reread(start, old_end, entries)

    @staticmethod
    def _noted(rows: Iterator[Row], kinds: bytearray) -> Iterator[Row]:
        for row in rows:
            kinds.append(_IRREGULAR_ROW if row.is_irregular else _ROW_START)
            if row.end > row.start + 1:
                kinds.extend([_INSIDE_ROW] * (row.end - row.start - 1))
            yield row

    def _raw_rows(self, start: int) -> Iterator[Row]:
        return self._table.dialect.rows(self.file.lines, max(start, self._table.body))

    def _rows(self, start: int = 0) -> Rows:
        return self._records(self._raw_rows(start)) if self._table.names else iter(())

    def _records(self, rows: Iterator[Row]) -> Rows:
        record_of = self._table.record
        for line, _, cells, _ in rows:
            if record := record_of(cells):
                yield (
                    line,
                    Problem("syntax-error", record, self.file.line_range(line)) if isinstance(record, str) else record,
                )

    def _source(self, line: int) -> tuple[str, dict[str | int, Cell]]:
        """A row's lines, joined by LF, and its cells by column name."""
        source = "\n".join(self.file.lines[line : next(self._raw_rows(line)).end])
        return source, dict(zip(self._table.names, self._table.dialect.cells(source), strict=False))

    def _range(self, line: int, source: str, start: int, end: int) -> Range:
        first, last = (
            Position(line + source.count("\n", 0, at), at - source.rfind("\n", 0, at) - 1) for at in (start, end)
        )
        return Range(self.file.path, first, last)

    def _locator(self, line: int) -> Locate:
        source, cells = self._source(line)

        def locate(keys: Keys, part: tuple[int, int] | None = None) -> Range:
            if not keys:
                return self._range(line, source, 0, len(source))
            cell = cells[keys[0]]
            if len(keys) > 1:
                part = find_value(json_outline(cell.value), keys[1:], part)
            guard = len(cell.value) - len(unescape_formula(cell.value))
            start, end = source_part(cell.pieces, *((at + guard for at in part) if part else (0, len(cell.value))))
            return self._range(line, source, cell.start + cell.is_quoted + start, cell.start + cell.is_quoted + end)

        return locate

    def _updated(self, line: int, updates: Updates) -> list[TextEdit]:
        source, cells = self._source(line)
        edits = []
        for name, value in updates.items():
            if name not in cells:
                raise CannotEditError(f"the table has no `{name}` column")
            cell, dialect = cells[name], self._table.dialect
            if isinstance(value, list | dict):
                old = cell.value if cell.value.startswith(("[", "{")) else "[]"
                value = JsonStyle.of(old, lambda: "\\u" in source).patched(old, value) if is_json(old) else repr(value)
            if "\r" in value:
                raise CannotEditError("a cell cannot hold a carriage return")
            if value == unescape_formula(cell.value):
                continue
            written = dialect.rewritten(cell, _guarded_like(cell.value, value), partial(self._is_always_quoted, name))
            for (_, start, end), text in narrowed_edit(self.file.path, line, cell.start, cell.source, written):
                where = self._range(line, source, start.column, end.column)
                edits.append(TextEdit(where, text.replace("\n", self.file.newline)))
        return edits

    def _is_always_quoted(self, name: str) -> bool:
        """Whether the first cell of a column that needs no quotes has them."""
        for row in islice(self._raw_rows(0), csv_table.PROBED_LINES):
            cell = self._source(row.start)[1].get(name)
            if cell and cell.value and not self._table.dialect.needs_quotes(cell.value):
                return cell.is_quoted
        return False

    def left_behind(self) -> Counter[str]:
        return super().left_behind() + Counter({"title row": self._table.titles})


def _guarded_like(old: str, new: str) -> str:
    """A cell that looks like a formula and has no apostrophe gets none now: a program would take it for text."""
    was_unguarded = escape_formula(old) != old == unescape_formula(old)
    return new if was_unguarded and new == unescape_formula(new) else escape_formula(new)


def _recognise(path: Path, head: str, fields: Fields) -> Match:
    lines = split_lines(head)[: csv_table.PROBED_LINES]
    table, is_own = table_of(lines, fields), suffix_of(path) in _OWN_SUFFIXES
    if isinstance(table, str) or not (table.shape.is_annotated or is_own):
        return Match.POSSIBLE if is_own else Match.NO
    if table.body and table.shape.is_annotated:
        return Match.LIKELY
    entries = CsvReader([TextFile.of(path, "\n".join(lines))], fields).entries()
    samples = [entry.sample for entry in entries if entry.sample]
    if not table.shape.is_annotated:  # Its labels may be in the texts, or be columns of 0 and 1.
        labelled = sum(bool(sample.slots or sample.intents) for sample in samples)
        return Match.LIKELY if 2 * labelled > len(samples) else Match.POSSIBLE
    # Any two columns could be texts and intents, but only intents repeat.
    repeats = len({sample.intents for sample in samples}) < len({sample.text for sample in samples})
    return Match.LIKELY if is_own and repeats else Match.POSSIBLE


def _fit(sample: Sample) -> Sample | None:
    text, intents = re.sub(r"[\r\0]", " ", sample.text), fit_intents(sample.intents)
    is_row = (text.strip() or intents) and text.count("\n") < MAX_ROW_LINES and (text, *intents) != _HEADER[:2]
    return sample.replace(text=text, intents=intents) if is_row else None


def _holds(name: str, value: Any) -> bool:
    cell = as_text(value)
    is_sound = name.isprintable() and name == name.rstrip() and not re.search(r"[\r\0\ud800-\udfff]", cell)
    return is_sound and len(cell) <= MAX_TEXT_LENGTH and cell.count("\n") < MAX_ROW_LINES // 4


def _fits_inline(sample: Sample) -> bool:
    plain_slots = all(_INLINE_LABEL.fullmatch(slot.label) and not slot.attributes for slot in sample.slots)
    return plain_slots and "[" not in sample.text and "]" not in sample.text and "{" not in sample.text


def _written_rows(samples: Sequence[Sample]) -> list[tuple[str, ...]]:
    """Slots go in the text, unless that would lose something: then they get a column of JSON."""
    rows: list[tuple[str, ...]]
    is_inline, has_details = True, False
    for sample in samples:  # In one pass, because a large corpus puts each sample together anew.
        is_inline = is_inline and _fits_inline(sample)
        has_details = has_details or sample.has_details
    if is_inline:
        marked = (LABEL_FIRST.rewritten("", Sample(""), sample) for sample in samples)
        rows = [_HEADER[:2], *zip(marked, (join_intents(sample.intents) for sample in samples), strict=True)]
    else:
        rows = [_HEADER, *((s.text, join_intents(s.intents), dumped(s.to_json()["slots"])) for s in samples)]
    return [row + cells for row, cells in zip(rows, _detail_rows(samples), strict=True)] if has_details else rows


def _detail_rows(samples: Sequence[Sample]) -> list[tuple[str, ...]]:
    """The headings of the columns for ids and metadata, and then each sample's cells."""
    taken = {
        name
        for sample in samples
        for name, value in (sample.meta or {}).items()
        if could_be_misread(name, as_text(value), sample) or escape_formula(name) != name
    }
    records = [
        {
            name: as_text(value)
            for name, value in detail_fields(sample, taken.__contains__).items()
            if _holds(name, value)
        }
        for sample in samples
    ]
    names = tuple(dict.fromkeys(name for record in records for name in record))
    return [names, *(tuple(record.get(name, "") for name in names) for record in records)]


def _notes(samples: Sequence[Sample]) -> list[str]:
    guarded = sum(escape_formula(cell) != cell for row in _written_rows(samples) for cell in row)
    note = (
        f"An apostrophe was put before {counted(guarded, 'cell')} that a spreadsheet would run as a formula."
        " Slotwise takes it off when it reads the file, but other programs do not."
    )
    return [note] if guarded else []


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    rows = _written_rows(samples)
    dialect = Dialect("\t" if suffix_of(path) == ".tsv" else ",")
    return {
        path: "".join(dialect.separator.join(map(dialect.written, map(escape_formula, row))) + "\n" for row in rows)
    }


FORMAT = Format(
    "csv",
    "CSV or TSV",
    (*_OWN_SUFFIXES, ".txt"),
    _recognise,
    CsvReader,
    Writer(_write, _fit, _OWN_SUFFIXES, notes=_notes, holds=_holds),
)
