"""The JSON training data of Rasa 1 and earlier."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from slotwise.formats.base import Fields, Format, Match
from slotwise.formats.exports.arrays import RecordsReader
from slotwise.formats.exports.cursor import Cursor, Found
from slotwise.formats.records.parser import Reading
from slotwise.formats.records.shape import Record
from slotwise.text.file import TextFile

_EXAMPLE_KEYS = ("common_examples", "intent_examples", "entity_examples")
_NOUNS = {"entity_synonyms": "synonym", "regex_features": "regular expression", "lookup_tables": "lookup table"}


class RasaJsonReader(RecordsReader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, Fields(text="text", intent="intent", slots="entities"))

    def records(self, cursor: Cursor) -> Iterator[Found]:
        for top in cursor.each_key():
            for key in cursor.each_key() if top == "rasa_nlu_data" else ():
                if key in _EXAMPLE_KEYS:
                    yield from cursor.elements()
                elif key in _NOUNS:
                    self.left[_NOUNS[key]] += sum(1 for _ in cursor.elements())

    def fields_of(self, record: Found) -> Record:
        # Exporters leave out what is empty.
        return {"text": "", "intent": None, "entities": [], **super().fields_of(record)}

    def read(self, record: Found) -> Reading:
        reading = super().read(record)
        if (sample := reading.sample) is None:
            return reading
        # Every entity has a `value` here, and most only repeat their text.
        slots = (slot._replace(value=None) if slot.value == sample.slot_text(slot) else slot for slot in sample.slots)
        return reading._replace(sample=sample.replace(slots=tuple(slots)))


def _recognise(_path: Path, head: str, _fields: Fields) -> Match:
    return Match.CERTAIN if re.search(r'"rasa_nlu_data"\s*:\s*\{', head) else Match.NO


FORMAT = Format("rasa-json", "Rasa's older JSON", (".json",), _recognise, RasaJsonReader)
