"""The JSON of Braun et al.'s NLU evaluation corpora, whose entities count tokens and include their last."""

import re
from collections.abc import Iterator
from pathlib import Path

from slotwise.corpus.sample import Sample, Slot, Split
from slotwise.formats.base import Fields, Format, Match
from slotwise.formats.exports.reader import JsonReader
from slotwise.formats.records.json_source import Cursor, JsonValue
from slotwise.formats.records.offsets import real_span
from slotwise.formats.records.parser import Reading
from slotwise.formats.records.parts import RecordFault, UnreadableError

_TOKEN = re.compile(r"\w+|[^\w\s]")


class BraunReader(JsonReader):
    def records(self, cursor: Cursor) -> Iterator[JsonValue]:
        for key in cursor.each_key():
            if key == "sentences":
                yield from cursor.elements()

    def read(self, record: JsonValue) -> Reading:
        match record.value:
            case {"text": str(text), "intent": str(intent), "entities": list(entities)}:
                training = record.value.get("training")
                split: Split | None = None if training is None else "train" if training else "test"
            case _:
                raise UnreadableError("A sentence needs a `text`, an `intent` and a list of `entities`.")
        tokens = [token.span() for token in _TOKEN.finditer(text)]
        sample, faults = Sample(text, (intent,) if intent else ()), []
        for entity in entities:
            slot, fault = _slot(text, tokens, entity)
            if any(other.start < slot.end and slot.start < other.end for other in sample.slots):
                self.leftovers.add_labels("overlapping entity label", [self.range_of(record)])
                continue
            sample = sample.with_slots([*sample.slots, slot])
            faults += [fault] if fault else []
        sample = self.with_other_fields(sample, record.value, ("text", "intent", "entities", "training"))
        return Reading(sample, faults, split)


def _slot(text: str, tokens: list[tuple[int, int]], entity: object) -> tuple[Slot, RecordFault | None]:
    """Where the token numbers and the stated text disagree, the text decides."""
    match entity:
        case {"entity": str(label), "start": int(first), "stop": int(last), "text": str(stated)} if (
            label and 0 <= first <= last and first < len(tokens)
        ):
            slot = Slot(label, tokens[first][0], tokens[min(last, len(tokens) - 1)][1])
        case _:
            raise UnreadableError("An entity needs an `entity`, a `text`, and a `start` and `stop` among the tokens.")
    covered = text[slot.start : slot.end]
    if covered == stated:
        return slot, None
    start, end = real_span(text, slot, stated) or (slot.start, slot.end)
    message = f"Tokens {first} to {last} are `{covered}`, but this `{label}` says `{stated}`."
    return Slot(label, start, end), RecordFault("offset-mismatch", f"{message} Slotwise reads `{text[start:end]}`.")


def _recognise(path: Path, head: str, fields: Fields) -> Match:
    first = BraunReader.of_head(path, head, fields).first_records() if '"sentences"' in head else []
    is_own = first and isinstance(first[0].value, dict) and first[0].value.keys() >= {"text", "intent", "entities"}
    return Match.CERTAIN if is_own and ("training" in first[0].value or '"stop"' in head) else Match.NO


FORMAT = Format("braun", "The JSON of Braun et al.'s corpora", (".json",), _recognise, BraunReader)
