"""JSON arrays of records, or of `[text, intent]` pairs: alone, or in an object under keys such as `train`."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from slotwise.corpus.sample import Sample, Split
from slotwise.formats.base import Entry, Fields, Format, Match
from slotwise.formats.exports.cursor import Cursor, Found
from slotwise.formats.exports.luis_json import without_outer_labels
from slotwise.formats.exports.reader import JsonReader
from slotwise.formats.records.jsonl import as_record
from slotwise.formats.records.parser import Reading, RecordParser
from slotwise.formats.records.parts import UnreadableError
from slotwise.formats.records.shape import Record, shape_of
from slotwise.formats.split_names import split_named


class _ArraysReader(JsonReader):
    def records(self, cursor: Cursor) -> Iterator[Found]:
        if cursor.opens == "[":
            yield from cursor.elements()
            return
        for key in cursor.each_key():
            elements = cursor.elements(key)
            passed = []
            # Beside the samples there may be other lists, such as one of all labels.
            for element in elements:
                passed.append(element)
                if _split_in(key) or self.is_sample(element.value):
                    yield from passed
                    yield from elements
                    break
            else:
                self.left[f"`{key}` field"] += 1
                self.unused_keys[key] = None

    def is_sample(self, value: object) -> bool:
        record = as_record(value)
        return record is not None and shape_of(record, self.fields).is_annotated


class PairsReader(_ArraysReader):
    def read(self, record: Found) -> Reading:
        if not _is_pair(record.value):
            raise UnreadableError("Expected a pair of strings: `[text, intent]`.")
        text, intent = record.value
        return Reading(Sample(text, (intent,) if intent else ()), (), _split_in(record.under))

    def is_sample(self, value: object) -> bool:
        return _is_pair(value)


class RecordsReader(_ArraysReader):
    def entries(self) -> Iterator[Entry]:
        self._parser = RecordParser(self.fields, filter(None, (as_record(r.value) for r in self.first_records())))
        return super().entries()

    def refusal(self) -> str:
        return self._parser.refusal

    def read(self, record: Found) -> Reading:
        fields, outer_labels = without_outer_labels(self.fields_of(record))
        reading = self._parser.read(fields)
        self.unused_keys |= dict.fromkeys(self._parser.unused_keys(fields, reading))
        self.left.update(self._parser.left_behind(fields, reading))
        self.leave_labels(record, len(self._parser.unread_label_keys(fields, reading)))
        if reading.sample is not None:
            self.leave_labels(record, outer_labels)
            self.left["outer label"] += outer_labels
        return reading._replace(split=reading.split or _split_in(record.under))

    def fields_of(self, record: Found) -> Record:
        fields = as_record(record.value)
        if fields is None:
            raise UnreadableError("Expected a JSON object.")
        return fields


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [str, str]


@lru_cache(maxsize=64)
def _split_in(key: str) -> Split | None:
    """`val` and `oos_val` are both dev data."""
    return next(filter(None, map(split_named, [key, *re.split(r"[\W_]+", key)])), None)


def _recognise_pairs(path: Path, head: str, fields: Fields) -> Match:
    first = PairsReader.of_head(path, head, fields).first_records()
    pairs = [record.value for record in first if _is_pair(record.value)]
    if 2 * len(pairs) <= len(first):
        return Match.NO
    # Many tables are pairs of strings. In a corpus, the first is a sentence and the second a name that recurs.
    sentences = sum(len(text.split()) > len(intent.split()) or not text.isascii() for text, intent in pairs)
    names_recur = len({intent for _, intent in pairs}) < len(pairs) or bool(_split_in(first[0].under))
    return Match.CERTAIN if names_recur and 2 * sentences > len(pairs) else Match.POSSIBLE


def _recognise_records(path: Path, head: str, fields: Fields) -> Match:
    reader = RecordsReader.of_head(path, head, fields)
    first = reader.first_records()
    if first and 2 * sum(_is_pair(record.value) for record in first) > len(first):
        return Match.NO
    if 2 * sum(reader.is_sample(record.value) for record in first) > len(first):
        return Match.LIKELY
    has_records = any(isinstance(record.value, dict) for record in first)
    return Match.POSSIBLE if has_records or (not first and _is_broken(head)) else Match.NO


def _is_broken(head: str) -> bool:
    """Whether the JSON fails early. Reading it will then name the place."""
    try:
        Cursor(head).take()
    except json.JSONDecodeError as error:
        return bool(head.strip()) and error.pos < 1 << 12
    return False


PAIRS = Format("pairs", "JSON pairs of text and intent", (".json",), _recognise_pairs, PairsReader)
RECORDS = Format("json", "A JSON array of records", (".json",), _recognise_records, RecordsReader)
