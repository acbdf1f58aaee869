"""Which keys of a span hold what, and how its offsets count."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from slotwise.corpus.sample import ATTRIBUTES
from slotwise.formats.records.offsets import Place
from slotwise.formats.records.shape import key_named

_LABEL = ("label", "entity", "slot", "slot_name", "entity_type", "entityname", "type", "tag", "name", "category")
_START = ("start", "start_offset", "start_char", "startoffset", "start_index", "begin")
_END = ("end", "end_offset", "end_char", "endoffset", "exclusive_end", "end_index")
_LUIS_START = ("startpos", "startcharindex")
_LUIS_END = ("endpos", "endcharindex")


class SpanKeys(NamedTuple):
    label: Any
    start: Any
    end: Any
    text: Any = None
    has_attributes: bool = False
    # LUIS gives the last character, and Azure's CLU the length. Both count UTF-16 units.
    end_is: Literal["after", "last", "length"] = "after"

    def place(self, span: Any, text: str) -> Place:
        start, end = span[self.start], span[self.end]
        if self.end_is == "after":
            return start, end
        end = end + 1 if self.end_is == "last" else start + end
        return _code_points(text, start), _code_points(text, end)

    def offsets(self, place: Place, text: str) -> Place:
        """What to write as the start and the end."""
        if self.end_is == "after":
            return place
        start, end = (_units(text[:edge]) for edge in place)
        return start, end - 1 if self.end_is == "last" else end - start


TRIPLE = SpanKeys(2, 0, 1)
_QUADRUPLE = SpanKeys(2, 0, 1, 3)
_LABEL_FIRST = SpanKeys(0, 1, 2)


def keys_of(span: Any) -> SpanKeys | None:
    if isinstance(span, dict):
        return _named_keys(tuple(span))
    if not isinstance(span, list) or len(span) not in (3, 4):
        return None
    if isinstance(span[0], str) and not isinstance(span[2], str):
        return _LABEL_FIRST if len(span) == 3 else None
    return TRIPLE if len(span) == 3 else _QUADRUPLE


@lru_cache(maxsize=256)
def _named_keys(keys: tuple[str, ...]) -> SpanKeys | None:
    label, start, end = key_named(keys, _LABEL), key_named(keys, _START), key_named(keys, _END)
    end_is: Literal["after", "last", "length"] = "after"
    if key_named(keys, _LUIS_START):
        start, end, end_is = key_named(keys, _LUIS_START), key_named(keys, _LUIS_END), "last"
    elif {"category", "offset", "length"} <= set(keys):
        label, start, end, end_is = "category", "offset", "length", "length"
    text = key_named(keys, ["text", "surface", "word", *["value"] * (start is None)])
    has_attributes = any(name in keys and name != text for name in ATTRIBUTES)
    return SpanKeys(label, start, end, text, has_attributes, end_is) if label and ((start and end) or text) else None


def _units(text: str) -> int:
    return len(text) + sum(character > "\uffff" for character in text)


def _code_points(text: str, units: int) -> int:
    for at, character in enumerate(text):
        if at < units and character > "\uffff":
            units -= 1
    return units
