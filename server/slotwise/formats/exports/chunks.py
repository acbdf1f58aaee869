"""A text kept as a list of chunks, some of which are labelled, as Snips and Dialogflow keep it."""

from collections.abc import Callable
from typing import Any

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.records.parts import UnreadableError

Chunk = dict[str, Any]


def chunks_in(record: object, *keys: str) -> list[Chunk]:
    """The chunks under the first of the keys that the record has."""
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
