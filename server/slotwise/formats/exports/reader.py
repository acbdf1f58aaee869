"""What readers of whole JSON documents share. They say where the records are, and how to read one."""

import json
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, Self

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import Entry, Fields, Layout, Leftovers, Problem, Reader, error_entry
from slotwise.formats.details import with_details
from slotwise.formats.editing import source_span
from slotwise.formats.records.json_source import Cursor, JsonValue, find_string, json_fault
from slotwise.formats.records.parser import Reading
from slotwise.formats.records.parts import UnreadableError
from slotwise.formats.records.shape import Record
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range

Chunk = dict[str, Any]

_PROBED_RECORDS = 50


class JsonReader(Reader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self._source = ""
        self._line_starts: list[int] = []
        self._record_starts: list[int] = []

    @classmethod
    def of_head(cls, path: Path, head: str, fields: Fields) -> Self:
        return cls([TextFile(path, [head], bytearray(1))], fields)

    @abstractmethod
    def records(self, cursor: Cursor) -> Iterator[JsonValue]:
        """Walk the whole document."""

    @abstractmethod
    def read(self, record: JsonValue) -> Reading:
        """Raises `UnreadableError` if the record has another shape."""

    def pieces(self, record: JsonValue, sample: Sample) -> Sequence[str]:
        """The strings in a record that make up the sample's text."""
        return [sample.text]

    def refusal(self) -> str:
        """Why no record is to be read."""
        return ""

    def with_other_fields(self, sample: Sample, record: Record, used: Container[str]) -> Sample:
        """The sample with its record's other fields as details."""
        fields = {key: value for key, value in record.items() if key not in used}
        self.leftovers.fields |= dict.fromkeys(fields)
        return with_details(sample, {key: value for key, value in fields.items() if value not in (None, "")})

    def range_of(self, record: JsonValue) -> Range:
        return self._range(record.start, record.end)

    def first_records(self) -> list[JsonValue]:
        """Enough to know the format by. The file may be cut short."""
        found = []
        with suppress(json.JSONDecodeError):
            for record in islice(self.records(Cursor(self.file.text)), _PROBED_RECORDS):
                found.append(record)
        return found

    def entries(self) -> Iterator[Entry]:
        self._source = "\n".join(self.file.lines)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.file.lines)]
        self._record_starts, self.leftovers = [], Leftovers()
        refusal = self.refusal()
        cursor = Cursor(self._source)
        try:
            for record in self.records(cursor):
                if refusal:
                    yield error_entry(refusal, self.range_of(record))
                    return
                if entry := self._entry(record):
                    yield entry
            cursor.finish()
        except json.JSONDecodeError as error:
            where = self._range(error.pos, min(error.pos + 1, len(self._source)))
            yield error_entry(f"{json_fault(error)} Nothing after this place is read.", where)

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
            return self._range(*source_span(starts, ends, start, end))

        coarse = Layout.coarse(self._range(offset, ends[-1]), sample)
        return coarse._replace(text=text, slots=[text(slot.start, slot.end) for slot in sample.slots])

    def _entry(self, record: JsonValue) -> Entry | None:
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


def chunks_in(record: object, *keys: str) -> list[Chunk]:
    """The pieces of a text, as Snips and Dialogflow keep it, under the first of the keys that the record has."""
    chunks = next((record[key] for key in keys if key in record), None) if isinstance(record, dict) else None
    if not isinstance(chunks, list) or not all(type(c) is dict and type(c.get("text")) is str for c in chunks):
        raise UnreadableError(f"Expected `{keys[0]}` with a list of chunks, each with a `text`.")
    return chunks


def joined(chunks: list[Chunk], intent: str, label_of: Callable[[Chunk], object]) -> Sample:
    text, slots = "", []
    for chunk in chunks:
        words = whole_characters(chunk["text"])
        if label := label_of(chunk):
            if not isinstance(label, str):
                raise UnreadableError("A chunk's label must be a string.")
            slots.append(Slot(label, len(text), len(text) + len(words)))
        text += words
    return Sample(text, (intent,) if intent else (), tuple(slots))


def whole_characters(text: str) -> str:
    """Some exporters write an emoji as its two UTF-16 surrogates."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
