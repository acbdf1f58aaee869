"""What readers of whole JSON documents share. They say where the records are, and how to read one."""

import json
from abc import abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, islice
from pathlib import Path
from typing import Self

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Entry, Fields, Layout, Problem, Reader
from slotwise.formats.details import with_details
from slotwise.formats.exports.chunks import whole_characters
from slotwise.formats.exports.cursor import Cursor, Found, find_string
from slotwise.formats.records.parser import Reading
from slotwise.formats.records.parts import UnreadableError
from slotwise.formats.records.shape import Record
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range

_PROBED_RECORDS = 50


class JsonReader(Reader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self.left: Counter[str] = Counter()  # What the last reading passed over.
        self.unused_keys: dict[str, None] = {}  # In the order in which they first appear.
        self._unread_labels: list[Range] = []
        self._source = ""
        self._line_starts: list[int] = []
        self._record_starts: list[int] = []

    @classmethod
    def of_head(cls, path: Path, head: str, fields: Fields) -> Self:
        return cls([TextFile(path, [head], bytearray(1))], fields)

    @abstractmethod
    def records(self, cursor: Cursor) -> Iterator[Found]:
        """Walk the whole document."""

    @abstractmethod
    def read(self, record: Found) -> Reading:
        """Raises `UnreadableError` if the record has another shape."""

    def pieces(self, record: Found, sample: Sample) -> Sequence[str]:
        """The strings in a record that make up the sample's text."""
        return [sample.text]

    def refusal(self) -> str:
        """Why no record is to be read."""
        return ""

    def with_other_fields(self, sample: Sample, record: Record, used: Container[str]) -> Sample:
        """The sample with its record's other fields as details."""
        fields = {key: value for key, value in record.items() if key not in used}
        self.unused_keys |= dict.fromkeys(fields)
        return with_details(sample, {key: value for key, value in fields.items() if value not in (None, "")})

    def leave_labels(self, record: Found, count: int) -> None:
        """Note labels of a record that its sample cannot hold."""
        if count:
            self._unread_labels += [self._range(record.start, record.end)] * count

    def first_records(self) -> list[Found]:
        """Enough to know the format by. The file may be cut short."""
        found = []
        with suppress(json.JSONDecodeError):
            for record in islice(self.records(Cursor(self.file.text)), _PROBED_RECORDS):
                found.append(record)
        return found

    def entries(self) -> Iterator[Entry]:
        self._source = "\n".join(self.file.lines)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.file.lines)]
        self._record_starts, self.left = [], Counter()
        self.unused_keys, self._unread_labels = {}, []
        refusal = self.refusal()
        cursor = Cursor(self._source)
        try:
            for record in self.records(cursor):
                if refusal:
                    where = self._range(record.start, record.end)
                    yield Entry(where.start, None, (Problem("syntax-error", refusal, where),))
                    return
                if entry := self._entry(record):
                    yield entry
            cursor.finish()
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            message = f"Not valid JSON: {cause[0].lower()}{cause[1:]}. Nothing after this place is read."
            where = self._range(error.pos, min(error.pos + 1, len(self._source)))
            yield Entry(where.start, None, (Problem("syntax-error", message, where),))

    def layout(self, position: Position, sample: Sample) -> Layout:
        offset = self._line_starts[position.line] + position.column
        record = Cursor(self._source, self._record_starts[bisect_right(self._record_starts, offset) - 1]).take()
        starts: list[int] = []  # Where each character of the text is written.
        ends: list[int] = []
        done = record.start
        for piece in filter(None, self.pieces(record, sample)):
            if not (span := find_string(self._source, piece, done, record.end)):
                break
            start, end = span
            size = len(piece if piece in sample.text else whole_characters(piece))
            is_verbatim = end - start == size
            starts += range(start, end) if is_verbatim else [start] * size
            ends += range(start + 1, end + 1) if is_verbatim else [end] * size
            done = end + 1
        if not starts or len(starts) < len(sample.text):
            return Layout.coarse(self._range(offset, record.end), sample)

        def text(start: int, end: int) -> Range:
            last = ends[end - 1] if end else starts[0]
            return self._range(starts[start] if start < end else last, last)

        coarse = Layout.coarse(self._range(offset, ends[-1]), sample)
        return coarse._replace(text=text, slots=[text(slot.start, slot.end) for slot in sample.slots])

    def unread_fields(self) -> list[str]:
        return list(self.unused_keys)

    def unread_labels(self) -> list[Range]:
        return self._unread_labels

    def left_behind(self) -> Counter[str]:
        for _ in self.entries():
            pass
        return +self.left

    def _entry(self, record: Found) -> Entry | None:
        try:
            sample, faults, split, scope = self.read(record)
        except UnreadableError as error:
            sample, faults, split, scope = Reading(None, [error.fault])
        if sample is None and not faults:
            return None
        self._record_starts.append(record.start)
        # In an indented file, the line of the text says more than that of the record's opening bracket.
        first = next(filter(None, self.pieces(record, sample)), "") if sample else None
        span = None if first is None else find_string(self._source, first, record.start, record.end)
        start, end = span or (record.start, record.end)
        problems = tuple(Problem(fault.rule, fault.message, self._range(start, end)) for fault in faults)
        return Entry(self._position(start), sample, problems, split, scope=scope)

    def _range(self, start: int, end: int) -> Range:
        return Range(self.file.path, self._position(start), self._position(end))

    def _position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset) - 1
        return Position(line, offset - self._line_starts[line])
