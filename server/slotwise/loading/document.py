"""One source inside an index: which row stands where, kept true through edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from slotwise.corpus.arrays import Ints, no_ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import MAX_TEXT_LENGTH, Sample, Scope, Split
from slotwise.formats.base import Entry, Layout, Part, Problem, Reread
from slotwise.formats.merge_conflict import ConflictReader, has_marker, open_reader
from slotwise.loading.rereads import Rereads, moved_entry
from slotwise.loading.source import OpenSource
from slotwise.text.diff import blocks_to_reread
from slotwise.text.file import LineChange, TextFile
from slotwise.text.ranges import Position, Range

_BATCH = 2_000  # Larger ones are no faster, and leave holes in the heap.
_LINE, _COLUMN, _ROW, _FAULT = range(4)
_NONE = -1
_MAX_LOCATED = 10_000


class Document:
    def __init__(self, opened: OpenSource, index: Index, number: int) -> None:
        self.source, self.reader, self.index, self.number = opened.source, opened.reader, index, number
        self.language = opened.language
        self._faults: dict[int, Entry] = {}
        self._fault_ids = count()
        self._layouts = LRUCache[int, Layout](8)
        self._located: dict[tuple[int, Part], Range] = {}
        # For each entry in file order: its line, column, row and fault.
        self._table = self._indexed(opened.entries(), no_ints())

    @property
    def rows(self) -> Ints:
        """The document's rows, in file order."""
        return _rows_in(self._table)

    def file(self, path: Path) -> TextFile:
        return next(file for file in self.reader.files if file.path == path)

    def position(self, row: int) -> Position:
        return Position(self.index.line_of(row), self._table.item(_COLUMN, self._entry_of(row)))

    def has_problem(self, row: int) -> bool:
        """Whether a sample's markup has a fault, so that it may not have been read as it was meant."""
        return self._table.item(_FAULT, self._entry_of(row)) != _NONE

    def _entry_of(self, row: int) -> int:
        line = self.index.line_of(row)
        first, last = self._entries_on(line, line + 1)
        return first if last == first + 1 else first + int(np.argmax(self._table[_ROW, first:last] == row))

    def layout(self, row: int) -> Layout:
        if row not in self._layouts:
            self._layouts[row] = self.reader.layout(self.position(row), self.index.sample(row))
        return self._layouts[row]

    def locate(self, row: int, part: Part) -> Range:
        """Where a part of a sample stands. Answers are kept, as findings ask again after each keystroke."""
        where = self._located.get((row, part))
        if where is None:
            if len(self._located) > _MAX_LOCATED:
                self._located.clear()
            where = self._located[row, part] = self.layout(row).of(part)
        return where

    def rows_around(self, position: Position) -> list[int]:
        """The rows whose sample, or whose intent's heading, may be at a position."""
        after = self._entries_before(Position(position.line, position.column + 1))
        return list(_rows_in(self._table[:, max(after - 1, 0) : after + 1]).tolist())

    def rows_from(self, start: Position, end: Position) -> Ints:
        """The rows of the samples that start at `start` or later, and before `end`."""
        return _rows_in(self._table[:, self._entries_before(start) : self._entries_before(end)])

    def problems(self, *, only_fatal: bool = False) -> Iterator[Problem]:
        if not self._faults:
            return
        faulty = self._table[:, self._table[_FAULT] != _NONE]
        for line, fault in zip(faulty[_LINE].tolist(), faulty[_FAULT].tolist(), strict=True):
            entry = self._faults[fault]
            if only_fatal and (entry.sample is not None or entry.harmless):
                continue
            shift = line - entry.position.line
            yield from (moved_entry(entry, shift) if shift else entry).problems

    def follow(self, file: TextFile, change: LineChange) -> None:
        """Catch up with an edit that one of the reader's files has just had."""
        reread = self._reread(file, change, change.shift)
        first, last = self._entries_on(reread.start, reread.old_end)
        old, after = self._table[:, first:last], self._table[:, last:]
        self._relocate(file.path, change, set(_rows_in(old).tolist()))
        new = self._replaced(old, reread.entries)
        if change.shift:
            after[_LINE] += change.shift
            self._move_rows(after)
        if new.shape == old.shape:
            old[:] = new
        else:
            self._table = np.concatenate([self._table[:, :first], new, after], axis=1)

    def revise(self, new: TextFile) -> None:
        """Give a file new content. The lines between those that changed are not read again."""
        file, rereads = self.file(new.path), Rereads()
        if len(blocks := blocks_to_reread(file.lines, new.lines)) > 1:
            for old_start, old_end, start, end in blocks:
                lines, ends = new.lines[start:end], new.line_ends[start:end]
                change = file.replace_lines(start, start + old_end - old_start, lines, ends)
                rereads.add(self._reread(file, change, rereads.shift + change.shift), change.shift)
                if rereads.work > 2 * len(file.lines):  # This reader looks far for each edit.
                    break
            self._take_in(rereads)
        self.follow(file, file.become(new))

    def _reread(self, file: TextFile, change: LineChange, shift: int) -> Reread:
        """The lines after the change are `shift` further down than the table says."""
        if isinstance(self.reader, ConflictReader) or has_marker(file.lines[change.start : change.new_end]):
            self.reader, reread = open_reader(self.source.format.reader, self.reader.files, self.source.fields), None
        else:
            reread = self.reader.reread(file, change)
        reread = reread or Reread(0, 1 << 30, list(self.reader.entries()))
        if reread.retitled:
            lines, intents = reread.retitled
            self._retitle(range(lines.start - shift, lines.stop - shift), intents)
        return reread

    def _retitle(self, lines: range, intents: tuple[str, ...]) -> None:
        index, places = self.index, self._table[_ROW, slice(*self._entries_on(lines.start, lines.stop))]
        rows = places[places != _NONE]
        if len(rows) and index.sample(rows.item(0)).intents != intents:
            samples = [sample.replace(intents=intents) for sample in index.samples(rows)]
            places[places != _NONE] = index.replace(rows, samples)

    def _move_rows(self, table: Ints) -> None:
        """Tell the index the lines of a part of the table."""
        has_row = table[_ROW] != _NONE
        self.index.move(table[_ROW][has_row], table[_LINE][has_row])

    def _take_in(self, rereads: Rereads) -> None:
        inside, shifts = rereads.fate_of(self._table[_LINE])
        rows, kept = self.rows, self._table[:, ~inside]
        kept[_LINE] += shifts[~inside]
        self._move_rows(kept)
        self._located.clear()
        table = np.concatenate([kept, self._replaced(self._table[:, inside], rereads.entries)], axis=1)
        self._table = np.ascontiguousarray(table[:, np.argsort(table[_LINE], kind="stable")])
        self._note_order(rows, self.rows)

    def _replaced(self, old: Ints, entries: Iterable[Entry]) -> Ints:
        """The table for entries that take the place of a part of ours."""
        self._layouts.clear()
        for fault in old[_FAULT, old[_FAULT] != _NONE].tolist():
            del self._faults[fault]
        old_rows = _rows_in(old)
        table = self._indexed(entries, old_rows)
        rows = _rows_in(table)
        self.index.retire(old_rows[~np.isin(old_rows, rows)])
        self._move_rows(table)
        self._note_order(old_rows, rows)
        return table

    def _relocate(self, path: Path, change: LineChange, reread_rows: set[int]) -> None:
        start, old_end, shift = change.start, change.old_end, change.shift
        for key, where in list(self._located.items()):
            if key[0] in reread_rows or (where.end.line >= start and where.start.line < old_end):
                del self._located[key]
            elif shift and where.start.line >= old_end and where.path == path:
                self._located[key] = where.moved(shift)

    def _entries_before(self, position: Position) -> int:
        first, last = self._entries_on(position.line, position.line + 1)
        return first + int(np.searchsorted(self._table[_COLUMN, first:last], position.column))

    def _entries_on(self, start: int, end: int) -> tuple[int, int]:
        first, last = np.searchsorted(self._table[_LINE], np.array([start, end], np.int32)).tolist()
        return first, last

    def _indexed(self, entries: Iterable[Entry], old_rows: Ints) -> Ints:
        """The table for some entries. Old rows that still hold the same sample are used again."""
        index = self.index
        reusable: dict[int, list[int]] = defaultdict(list)  # By a hash of what a row holds, the first row last.
        if len(old_rows):  # Putting a row's sample together is slow, and needless if no entry has its text.
            entries = list(entries)
            texts = {entry.sample.text for entry in entries if entry.sample}
            for row in old_rows[::-1].tolist() if texts else ():
                if index.texts[row] in texts:
                    reusable[_key(index.sample(row), index.split_of(row), index.scope_of(row))].append(row)
        tables = [np.zeros((4, 0), np.int32)]
        remaining = map(self._checked, entries)
        while batch := list(islice(remaining, _BATCH)):
            table = np.full((4, len(batch)), _NONE, np.int32)
            table[_LINE], table[_COLUMN] = zip(*(entry.position for entry in batch), strict=True)
            places, samples, splits, scopes = [], [], [], []
            for place, entry in enumerate(batch):
                if entry.problems:
                    table[_FAULT, place] = fault = next(self._fault_ids)
                    self._faults[fault] = entry
                split = self.source.forced_split or entry.split or self.source.named_split
                if entry.sample is None or self.source.only_split not in (None, split):
                    continue
                scope = entry.scope
                if self.language and not scope.language:
                    scope = scope._replace(language=self.language)
                if reusable and (same := reusable.get(_key(entry.sample, split, scope))):
                    table[_ROW, place] = same.pop()
                else:
                    places.append(place)
                    samples.append(entry.sample)
                    splits.append(split)
                    scopes.append(scope)
            if samples:
                table[_ROW, places] = index.add(samples, self.number, table[_LINE, places].tolist(), splits, scopes)
            tables.append(table)
        return np.concatenate(tables, axis=1)

    def _note_order(self, old_rows: Ints, rows: Ints) -> None:
        kept = old_rows[self.index.are_alive(old_rows)]
        if not np.array_equal(kept, rows[np.isin(rows, kept)]):
            self.index.note_reordering()

    def _checked(self, entry: Entry) -> Entry:
        if entry.sample is None or len(entry.sample.text) <= MAX_TEXT_LENGTH:
            return entry
        message = f"The text is longer than the limit of {MAX_TEXT_LENGTH:,} characters for one sample."
        where = Range(self.source.path, entry.position, entry.position)
        return Entry(entry.position, None, (Problem("syntax-error", message, where),))


def _key(sample: Sample, split: Split | None, scope: Scope) -> int:
    return hash((sample, sample.has_details and repr(sample.details), split, scope))


def _rows_in(table: Ints) -> Ints:
    rows: Ints = table[_ROW][table[_ROW] != _NONE]
    return rows
