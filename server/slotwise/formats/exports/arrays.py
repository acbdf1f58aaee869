"""JSON arrays of records or of `[text, intent]` pairs: alone, under keys such as `train`, or as Rasa 1 has them."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from slotwise.corpus.sample import Sample, Split
from slotwise.formats.base import Entry, Fields, Format, Match
from slotwise.formats.exports.reader import JsonReader
from slotwise.formats.records.json_source import Cursor, JsonValue
from slotwise.formats.records.jsonl import as_record
from slotwise.formats.records.parser import Reading, RecordParser
from slotwise.formats.records.parts import UnreadableError
from slotwise.formats.records.shape import Record, shape_of
from slotwise.formats.records.spans import keys_of
from slotwise.formats.split_names import split_named
from slotwise.text.file import TextFile

_EXAMPLE_KEYS = ("common_examples", "intent_examples", "entity_examples")
_NOUNS = {"entity_synonyms": "synonym", "regex_features": "regular expression", "lookup_tables": "lookup table"}


class _ArraysReader(JsonReader):
    def records(self, cursor: Cursor) -> Iterator[JsonValue]:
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
                self.leftovers.things[f"`{key}` field"] += 1
                self.leftovers.fields[key] = None

    def is_sample(self, value: object) -> bool:
        record = as_record(value)
        return record is not None and shape_of(record, self.fields).is_annotated


class PairsReader(_ArraysReader):
    def read(self, record: JsonValue) -> Reading:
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

    def read(self, record: JsonValue) -> Reading:
        fields, outer_labels = _without_outer_labels(self.fields_of(record))
        reading = self._parser.read(fields)
        self._parser.note_leftovers(fields, reading, self.leftovers, lambda _keys: self.range_of(record))
        if reading.sample and outer_labels:
            self.leftovers.add_labels("outer label", [self.range_of(record)] * outer_labels)
        return reading._replace(split=reading.split or _split_in(record.under))

    def fields_of(self, record: JsonValue) -> Record:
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


class RasaJsonReader(RecordsReader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, Fields(text="text", intent="intent", slots="entities"))

    def records(self, cursor: Cursor) -> Iterator[JsonValue]:
        for top in cursor.each_key():
            for key in cursor.each_key() if top == "rasa_nlu_data" else ():
                if key in _EXAMPLE_KEYS:
                    yield from cursor.elements()
                elif key in _NOUNS:
                    self.leftovers.things[_NOUNS[key]] += sum(1 for _ in cursor.elements())

    def fields_of(self, record: JsonValue) -> Record:
        # Exporters leave out what is empty.
        return {"text": "", "intent": None, "entities": [], **super().fields_of(record)}

    def read(self, record: JsonValue) -> Reading:
        reading = super().read(record)
        if (sample := reading.sample) is None:
            return reading
        # Every entity has a `value` here, and most only repeat their text.
        slots = (slot._replace(value=None) if slot.value == sample.slot_text(slot) else slot for slot in sample.slots)
        return reading._replace(sample=sample.replace(slots=tuple(slots)))


def _recognise_rasa(_path: Path, head: str, _fields: Fields) -> Match:
    return Match.CERTAIN if re.search(r'"rasa_nlu_data"\s*:\s*\{', head) else Match.NO


def _without_outer_labels(record: Record) -> tuple[Record, int]:
    """A record of LUIS with only its innermost labels, as slots are flat, and how many labels that took out."""
    key = "entityLabels" if "entityLabels" in record else "entities"
    if not isinstance(record.get(key), list):
        return record, 0
    spans = list(_parents_first(record[key]))
    places = list(filter(None, map(_place, spans)))
    if not spans or len(places) < len(spans):
        return record, 0

    def is_outer(number: int) -> bool:
        start, end = places[number]
        inside = (at for at, (first, last) in enumerate(places) if start <= first and last <= end)
        # Of two labels on the same words, the later is the child.
        return any(at > number or places[at] != places[number] for at in inside)

    inner = [span | {"children": None} for number, span in enumerate(spans) if not is_outer(number)]
    return {**record, key: inner}, len(spans) - len(inner)


def _parents_first(spans: list[Any]) -> Iterator[Any]:
    waiting = spans[::-1]
    while waiting:
        yield (span := waiting.pop())
        if isinstance(span, dict) and isinstance(span.get("children"), list):
            waiting += span["children"][::-1]


def _place(span: Any) -> tuple[int, int] | None:
    keys = keys_of(span)
    if keys is None or keys.end_is != "last" or keys.end is None:
        return None
    start, end = span[keys.start], span[keys.end]
    return (start, end) if type(start) is int and type(end) is int else None


RASA = Format("rasa-json", "Rasa's older JSON", (".json",), _recognise_rasa, RasaJsonReader)
PAIRS = Format("pairs", "JSON pairs of text and intent", (".json",), _recognise_pairs, PairsReader)
