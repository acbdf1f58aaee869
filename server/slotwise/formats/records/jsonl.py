"""JSON Lines: one record on each line."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from slotwise.corpus.sample import Sample, Split
from slotwise.formats.base import Entry, Fields, Format, Match, Problem, Reread, Writer
from slotwise.formats.editing import narrowed_edit
from slotwise.formats.records.json_source import JsonStyle, dumped, find_value, json_fault
from slotwise.formats.records.parser import RecordParser
from slotwise.formats.records.parts import Keys, Locate, Updates
from slotwise.formats.records.reader import PROBED_LINES, RecordReader, Rows
from slotwise.formats.records.shape import Record, shape_of
from slotwise.formats.registry import suffix_of
from slotwise.text.file import LineChange, TextFile, split_lines
from slotwise.text.ranges import Range, TextEdit

_OWN_SUFFIXES = (".jsonl", ".ndjson")
_UNICODE_ESCAPE = re.compile(r"\\u(?!00[0-7]|202[89]|0085)")
_LOG_KEYS = frozenset({"level", "levelname", "severity", "logger", "pid"})


class JsonLinesReader(RecordReader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self._unicode_is_escaped = cache(self._escapes_unicode)

    def entries(self) -> Iterator[Entry]:
        self._learn_conventions(self.fields)
        return self._all_entries(self._rows())

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        self._unicode_is_escaped.cache_clear()
        if self._parser.refusal or (change.start < PROBED_LINES and not self._learn_conventions(self.fields)):
            return None
        return Reread(change.start, change.old_end, list(self._entries(self._rows(change.start, change.new_end))))

    def _rows(self, start: int = 0, end: int | None = None) -> Rows:
        lines = self.file.lines
        for number in range(start, len(lines) if end is None else end):
            line = lines[number]
            try:
                record = as_record(_decode(line))
            except (ValueError, RecursionError) as error:
                if line.strip():
                    yield number, self._bad_json(number, error)
                continue
            if record is None:
                yield number, Problem("syntax-error", "A line must hold one JSON object.", self.file.line_range(number))
            else:
                yield number, record

    def _bad_json(self, line: int, error: Exception) -> Problem:
        source, where = self.file.lines[line], self.file.line_range(line)
        if not isinstance(error, json.JSONDecodeError):
            return Problem("syntax-error", "The JSON nests too deeply, or has too long a number.", where)
        if source.strip() in ("[", "{") or source.rstrip().endswith("},"):
            return Problem(
                "syntax-error", "Write one whole object on each line, with no array around them and no commas.", where
            )
        column = min(error.pos, len(source) - 1)
        where = Range.on_line(self.file.path, line, column, column + 1)
        return Problem("syntax-error", json_fault(error), where)

    def _locator(self, line: int) -> Locate:
        source = self.file.lines[line]
        pair = _decode(source) if source.lstrip().startswith("[") else None

        def locate(keys: Keys, part: tuple[int, int] | None = None) -> Range:
            if pair and keys:
                keys = (0,) if keys[0] == "text" else (1, *keys[not isinstance(pair[1], dict) :])
            return Range.on_line(self.file.path, line, *find_value(source, keys, part))

        return locate

    def _updated(self, line: int, updates: Updates) -> list[TextEdit]:
        source = self.file.lines[line]
        new = _decode(source)
        if isinstance(new, dict):
            new |= updates
        else:
            rest = {key: value for key, value in updates.items() if key != "text"}
            new = [
                updates.get("text", new[0]),
                new[1] | rest if isinstance(new[1], dict) else rest.get("intent", new[1]),
            ]
        patched = JsonStyle.of(source, self._unicode_is_escaped).patched(source, new)
        return narrowed_edit(self.file.path, line, 0, source, patched)

    def _escapes_unicode(self) -> bool:
        """As the file's first character beyond ASCII is written."""
        telling = (
            line for line in self.file.lines if not line.isascii() or ("\\u" in line and _UNICODE_ESCAPE.search(line))
        )
        return next(telling, "é").isascii()


def _decode(line: str) -> Any:
    """msgspec is twice as fast. `json` also reads NaN and lone surrogates, and tells the column of a fault."""
    try:
        return msgspec.json.decode(line)
    except (msgspec.DecodeError, ValueError):
        return json.loads(line)


def as_record(value: object) -> Record | None:
    """An object, or the same from a pair: spaCy's `[text, {"entities": …}]`, or `[text, intent]`."""
    match value:
        case dict():
            return value
        case [str(text), dict(rest)]:
            return {**rest, "text": text}
        case [str(text), str(intent)]:
            return {"text": text, "intent": intent}
    return None


def _recognise(path: Path, head: str, fields: Fields) -> Match:
    lines = [line for line in split_lines(head)[:50] if line.strip()]
    records = list(filter(None, map(_record_in, lines)))
    if suffix_of(path) == ".json" and 2 * len(records) <= max(len(lines), 2):
        return Match.NO
    parser = RecordParser(fields, records)

    def is_annotated(record: Record) -> bool:
        shape, sample = shape_of(record, fields), parser.read(record).sample
        is_log = shape.text == "message" and not _LOG_KEYS.isdisjoint(record)
        return not is_log and (shape.is_annotated or bool(sample and (sample.slots or sample.intents)))

    return Match.LIKELY if 2 * sum(map(is_annotated, records)) > len(records) else Match.POSSIBLE


def _record_in(line: str) -> Record | None:
    try:
        return as_record(_decode(line))
    except (ValueError, RecursionError):
        return None


def _write(samples: Sequence[Sample], path: Path, splits: Sequence[Split | None] = ()) -> dict[Path, str]:
    records = (sample.to_json() | ({"split": split} if split else {}) for sample, split in zip_longest(samples, splits))
    return {path: "".join(dumped(record) + "\n" for record in records)}


FORMAT = Format(
    "jsonl",
    "JSON Lines",
    (*_OWN_SUFFIXES, ".json", ".parquet"),
    _recognise,
    JsonLinesReader,
    Writer(_write, suffixes=_OWN_SUFFIXES, write_with_splits=_write, holds=lambda _name, _value: True),
)
