"""Slots as character offsets: Slotwise's own records, and those of spaCy, Prodigy and doccano."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from slotwise.corpus.sample import ATTRIBUTES, Sample, Slot
from slotwise.formats.base import CannotEditError, Layout
from slotwise.formats.records.offsets import (
    BareValue,
    Place,
    is_displaced,
    real_span,
    sure_places,
    unplaced_fault,
)
from slotwise.formats.records.parts import Locate, RecordFault, Repair, SlotEncoding, UnreadableError, Updates, text_of
from slotwise.formats.records.shape import Record, Shape, key_named
from slotwise.text.wording import listed, shortened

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


class CharacterSpans(SlotEncoding):
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        text, key = text_of(record, shape)[1], shape.spans or ""
        by_span, faults = _slots(text, record, key)
        slots = list(by_span.values())
        if faults and len(slots) + sum(fault.is_unread_label for fault in faults) < len(record[key]):
            return None, faults
        done = 0
        for slot in (ordered := sorted(slots, key=_place) if len(slots) > 1 else slots):
            if slot.start < done:
                raise UnreadableError(
                    f"This `{slot.label}` overlaps another slot.", key, list(by_span)[slots.index(slot)]
                )
            done = slot.end
        return Sample(text, (), tuple(ordered)), faults

    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        text_key, key = text_of(record, shape)[0], shape.spans or ""
        slots = _slots(sample.text, record, key)[0]
        order = sorted(slots, key=lambda at: _place(slots[at]))
        labels = [[locate((key, at, _sound_keys(record[key][at]).label), (0, len(slots[at].label)))] for at in order]
        ranges = [locate((text_key,), _place(slot)) for slot in sample.slots]
        return Layout(locate(()), lambda start, end: locate((text_key,), (start, end)), ranges, labels, ())

    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        key = shape.spans or self.conventions.span_key or "slots"
        if old.text != new.text and shape.tokens:
            raise CannotEditError(f"`{shape.tokens}` would no longer match the text")
        written = record.get(key) or []
        slots = list(_slots(old.text, record, key)[0].values()) if written else []
        if len(slots) < len(written):
            raise CannotEditError("a value could not be found in the text, so give it a `start` and an `end` first")
        waiting = list(new.slots)
        spans = []
        for span, slot, successor in zip(
            written, slots, _successors(slots, waiting, same_text=old.text == new.text), strict=True
        ):
            if (
                successor
                and successor._replace(label=slot.label) == slot
                and new.slot_text(slot) == old.slot_text(slot)
            ):
                # The rest stays as it is written, even a stated text that misses its offsets.
                spans.append((successor, span.copy()))
                spans[-1][1][_sound_keys(span).label] = successor.label
            elif successor:
                spans.append((successor, _respanned(span, successor, new.text, record)))
        for slot in waiting:
            model = _blank(written[0] if written else self.conventions.span)
            at = next((at for at, (other, _) in enumerate(spans) if _place(other) > _place(slot)), len(spans))
            spans.insert(at, (slot, _respanned(model, slot, new.text, record)))
        updates: Updates = {text_of(record, shape)[0]: new.text}
        return updates | {key: [span for _, span in spans]} if spans or written else updates


def other_span_keys(spans: object) -> list[str]:
    """The keys that no slot can hold, once for each span that has a value there."""
    named = [span for span in spans if isinstance(span, dict)] if isinstance(spans, list) else ()
    return [key for span in named for key in _other_keys(tuple(span)) if span[key] not in (None, "", [], {})]


@lru_cache(maxsize=256)
def _other_keys(keys: tuple[str, ...]) -> list[str]:
    known = (*(_named_keys(keys) or TRIPLE)[:4], *ATTRIBUTES, "token_start", "token_end")
    return [key for key in keys if key not in known]


def _place(slot: Slot) -> tuple[int, int]:
    return slot.start, slot.end


def _sound_keys(span: Any) -> SpanKeys:
    return keys_of(span) or TRIPLE


def _slots(text: str, record: Record, key: str) -> tuple[dict[int, Slot], list[RecordFault]]:
    """The slots that lie in the text, by the number of their span and in that order, and what is wrong with any."""
    spans = record[key] or []
    if not isinstance(spans, list):
        raise UnreadableError(f"`{key}` must be a list of character spans.", key)
    slots: dict[int, Slot] = {}
    wanted: dict[int, BareValue] = {}
    faults = []
    for at, span in enumerate(spans):
        keys = keys_of(span)
        if keys is None or not isinstance(label := span[keys.label], str) or not label:
            raise UnreadableError(_why_no_span(span), key, at)
        if isinstance(span, dict) and span.get("children"):
            raise UnreadableError("This span has `children`, but slots cannot be nested.", key, at)
        stated = None if keys.text is None or span[keys.text] is None else str(span[keys.text])
        if keys.start is None or keys.end is None:
            wanted[at] = BareValue(label, stated or "", _attributes(span, keys, "")[0])
            continue
        if type(span[keys.start]) is not int or type(span[keys.end]) is not int:
            raise UnreadableError("A span's start and end must be whole numbers.", key, at)
        start, end = keys.place(span, text)
        attributes = _attributes(span, keys, text[start:end]) if keys.has_attributes else ()
        slot = Slot(label, start, end, *attributes)
        if stated is None and slot.value and is_displaced(text, slot, slot.value):
            stated = slot.value
        inside = 0 <= start <= end <= len(text)
        if inside:
            slots[at] = slot
        if not inside or stated not in (None, text[start:end]):
            faults.append(_mismatch(text, record, key, at, slot, stated))
    if not wanted:
        return slots, faults
    places = sure_places(text, list(wanted.values()), list(slots.values()))
    for (at, value), place in zip(wanted.items(), places, strict=True):
        if place:
            slots[at] = Slot(value.label, *place, *_attributes(spans[at], _sound_keys(spans[at]), text[slice(*place)]))
        else:
            faults.append(unplaced_fault(text, value, (key, at)))
    return dict(sorted(slots.items())), faults


def _why_no_span(span: Any) -> str:
    keys = listed([f"`{shortened(key, 40)}`" for key in span], 8) if isinstance(span, dict) else ""
    return "A span needs a `label`, a `start` and an `end`." + (f" This one has {keys}." if keys else "")


def _attributes(span: dict[str, Any], keys: SpanKeys, covered: str) -> list[str | None]:
    role, group, value = (
        None if span.get(name) is None or name == keys.text else str(span[name]) for name in ATTRIBUTES
    )
    # Rasa's tools always write a value, and mean none when it repeats the text.
    role = (role or None) if keys.end_is != "after" else role  # LUIS writes an empty role for none.
    return [role, group, None if keys.label != "label" and value == covered else value]


def _mismatch(text: str, record: Record, key: str, at: int, slot: Slot, stated: str | None) -> RecordFault:
    offsets = f"Offsets {slot.start} to {slot.end}"
    if 0 <= slot.start <= slot.end <= len(text):
        message = f"{offsets} hold `{shortened(text[slot.start : slot.end], 60)}`, not `{shortened(stated or '', 60)}`."
    else:
        message = f"{offsets} are outside the text, which has {len(text)} characters."
    real = real_span(text, slot, stated)
    if real is None:
        return RecordFault("offset-mismatch", message, (key, at))
    shown = f"`{shortened(text[real[0] : real[1]], 60)}` at {real[0]} to {real[1]}"
    spans = list(record[key])
    repair = None
    with suppress(CannotEditError):
        spans[at] = _respanned(spans[at], slot._replace(start=real[0], end=real[1]), text, record)
        repair = Repair(f"Use {shown}", {key: spans}, is_guess=not stated)
    return RecordFault("offset-mismatch", f"{message} The text has {shown}.", (key, at), None, repair)


def _successors(old: Sequence[Slot], waiting: list[Slot], *, same_text: bool) -> list[Slot | None]:
    """For each old slot, the new one that it becomes and that keeps its other keys. Those leave `waiting`."""

    def overlap(a: Slot, b: Slot) -> bool:
        return a.start < b.end and b.start < a.end

    def moved(a: Slot, b: Slot) -> bool:
        return a.label == b.label and (overlap(a, b) or not same_text)

    successors: list[Slot | None] = [None] * len(old)
    for continues in (Slot.__eq__, lambda a, b: _place(a) == _place(b), moved, overlap):
        for at, slot in enumerate(old):
            if successors[at] is None and (found := next((new for new in waiting if continues(slot, new)), None)):
                successors[at] = found
                waiting.remove(found)
    return successors


def _blank(model: Any) -> Any:
    """A span with the same keys as another, less those that only describe that one."""
    keys = keys_of(model)
    if keys is None:
        return {"label": "", "start": -1, "end": -1}
    if isinstance(model, list):
        return ["" if at in (keys.label, keys.text) else -1 for at in range(len(model))]
    return {key: "" for key in model if key in (*keys[:4], "token_start", "token_end")}


def _respanned(span: Any, slot: Slot, text: str, record: Record) -> Any:
    keys, covered = _sound_keys(span), text[slot.start : slot.end]
    if isinstance(span, list) and slot.attributes:
        raise CannotEditError("a span written as a list cannot hold attributes")
    offsets = keys.offsets(_place(slot), text)
    moved = keys.start is None or (span[keys.start], span[keys.end]) != offsets
    result = span.copy()
    for key, value in zip(keys[:4], (slot.label, *offsets, covered), strict=True):
        if key is not None:
            result[key] = value
    if isinstance(span, list):
        return result
    for name, value, before in zip(
        ATTRIBUTES, (slot.role, slot.group, slot.value), _attributes(span, keys, covered), strict=True
    ):
        if value == before or name == keys.text:
            continue
        if value is None and not (name == "value" and keys.label != "label"):
            del result[name]
        else:
            result[name] = covered if value is None else value
    return result | _token_edges(slot, record) if moved and "token_start" in span else result


def _token_edges(slot: Slot, record: Record) -> dict[str, int]:
    """Prodigy also names a span's first and last token."""
    tokens = [token for token in record.get("tokens") or () if isinstance(token, dict)]
    starts, ends = ([token.get(edge) for token in tokens] for edge in ("start", "end"))
    if slot.start not in starts or slot.end not in ends:
        raise CannotEditError("a slot must start and end with one of the record's `tokens`")
    return {"token_start": starts.index(slot.start), "token_end": ends.index(slot.end)}
