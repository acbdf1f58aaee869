"""Snips JSON: the benchmark's `{intent: [{"data": chunks}]}`, and the dataset files of snips-nlu."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Fields, Format, Match, Writer
from slotwise.formats.exports.reader import Chunk, JsonReader, chunks_in, joined, whole_characters
from slotwise.formats.records.json_source import Cursor, JsonValue, dumped
from slotwise.formats.records.parser import Reading

_NO_INTENT = ""
# A dataset may list its entities first, and at length.
_SIGNS = (
    r'[\[,]\s*\{\s*"data"\s*:\s*\[\s*\{\s*"(?:text|entity|slot_name)"|"(?:automatically_extensible|use_synonyms)"\s*:'
)


class SnipsReader(JsonReader):
    def records(self, cursor: Cursor) -> Iterator[JsonValue]:
        for key in cursor.each_key():
            if cursor.opens == "[":
                yield from cursor.elements(key)
            elif key == "entities":
                self.leftovers.things["entity definition"] += sum(1 for _ in cursor.each_key())
            elif key == "intents":
                for intent in cursor.each_key():
                    for part in cursor.each_key():
                        if part == "utterances":
                            yield from cursor.elements(intent)

    def read(self, record: JsonValue) -> Reading:
        chunks = chunks_in(record.value, "data")
        if types := sum("slot_name" in chunk and chunk.get("entity") != chunk["slot_name"] for chunk in chunks):
            self.leftovers.things["entity type"] += types
        sample = joined(chunks, record.under, lambda chunk: chunk.get("slot_name") or chunk.get("entity"))
        return Reading(self.with_other_fields(sample, record.value, ["data"]))

    def pieces(self, record: JsonValue, sample: Sample) -> list[str]:
        return [chunk["text"] for chunk in record.value["data"]]


def _recognise(_path: Path, head: str, _fields: Fields) -> Match:
    return Match.CERTAIN if head.lstrip().startswith("{") and re.search(_SIGNS, head) else Match.NO


def _fit(sample: Sample) -> Sample | None:
    if whole_characters(sample.text) != sample.text:
        return None
    intents = ("+".join(sample.intents),) if sample.intents else ()
    return Sample(sample.text, intents, tuple(slot.bare for slot in sample.slots))


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    by_intent = defaultdict(list)
    for sample in samples:
        by_intent[sample.intents[0] if sample.intents else _NO_INTENT].append(dumped({"data": _chunks(sample)}))
    lists = (f"  {dumped(intent)}: [\n    " + ",\n    ".join(lines) + "\n  ]" for intent, lines in by_intent.items())
    return {path: "{\n" + ",\n".join(lists) + "\n}\n"}


def _chunks(sample: Sample) -> list[Chunk]:
    chunks: list[Chunk] = []
    done = 0
    for slot in sample.slots:
        if done < slot.start:
            chunks.append({"text": sample.text[done : slot.start]})
        chunks.append({"text": sample.slot_text(slot), "entity": slot.label})
        done = slot.end
    return [*chunks, {"text": sample.text[done:]}] if done < len(sample.text) or not chunks else chunks


FORMAT = Format("snips", "Snips JSON", (".json",), _recognise, SnipsReader, Writer(_write, _fit))
