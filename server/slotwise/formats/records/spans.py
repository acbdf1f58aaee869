"""Slots as character offsets: Slotwise's own records, and those of spaCy, Prodigy and doccano."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from slotwise.corpus.sample import ATTRIBUTES, Sample, Slot
from slotwise.formats.base import CannotEditError, Layout
from slotwise.formats.records.offsets import first_free, is_displaced, real_span
from slotwise.formats.records.parts import Locate, RecordFault, Repair, SlotKeeping, UnreadableError, Updates, text_of
from slotwise.formats.records.shape import Record, Shape, key_named
from slotwise.text.wording import shortened


class _SpanKeys(NamedTuple):
    label: Any
    start: Any
    end: Any
    text: Any = None
    has_attributes: bool = False


_TRIPLE = _SpanKeys(2, 0, 1)
_QUADRUPLE = _SpanKeys(2, 0, 1, 3)


def _keys_of(span: Any) -> _SpanKeys | None:
    if isinstance(span, dict):
        return _named_keys(tuple(span))
    return {3: _TRIPLE, 4: _QUADRUPLE}.get(len(span)) if isinstance(span, list) else None


@lru_cache(maxsize=256)
def _named_keys(keys: tuple[str, ...]) -> _SpanKeys | None:
    label = key_named(keys, ["label", "entity", "slot", "slot_name", "entity_type", "type", "tag", "name"])
    start = key_named(keys, ["start", "start_offset", "start_char", "startoffset", "start_index", "begin"])
    end = key_named(keys, ["end", "end_offset", "end_char", "endoffset", "exclusive_end", "end_index"])
    text = key_named(keys, ["text", "surface", "word", *["value"] * (start is None)])
    has_attributes = any(name in keys and name != text for name in ATTRIBUTES)
    return _SpanKeys(label, start, end, text, has_attributes) if label and ((start and end) or text) else None


class CharacterSpans(SlotKeeping):
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        text, key = text_of(record, shape)[1], shape.spans or ""
        slots, faults = _slots(text, record, key)
        if len(slots) < len(record[key] or ()):
            return None, faults
        done = 0
        for slot in (ordered := sorted(slots, key=_place) if len(slots) > 1 else slots):
            if slot.start < done:
                raise UnreadableError(f"This `{slot.label}` overlaps another slot.", key, slots.index(slot))
            done = slot.end
        return Sample(text, (), tuple(ordered)), faults

    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        text_key, key = text_of(record, shape)[0], shape.spans or ""
        slots = _slots(sample.text, record, key)[0]
        order = sorted(range(len(slots)), key=lambda at: _place(slots[at]))
        labels = [[locate((key, at, _sound_keys(record[key][at]).label), (0, len(slots[at].label)))] for at in order]
        ranges = [locate((text_key,), _place(slot)) for slot in sample.slots]
        return Layout(locate(()), lambda start, end: locate((text_key,), (start, end)), ranges, labels, ())

    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        key = shape.spans or self.habits.span_key or "slots"
        if old.text != new.text and shape.tokens:
            raise CannotEditError(f"`{shape.tokens}` would no longer match the text")
        written = record.get(key) or []
        slots = _slots(old.text, record, key)[0] if written else []
        waiting = list(new.slots)
        spans = []
        for span, slot, successor in zip(written, slots, _successors(slots, waiting), strict=True):
            if successor and successor[1:] == slot[1:] and new.slot_text(slot) == old.slot_text(slot):
                # The rest stays as it is written, even a stated text that misses its offsets.
                spans.append((successor, span.copy()))
                spans[-1][1][_sound_keys(span).label] = successor.label
            elif successor:
                spans.append((successor, _respanned(span, successor, new.text, record)))
        for slot in waiting:
            model = _blank(written[0] if written else self.habits.span)
            at = next((at for at, (other, _) in enumerate(spans) if _place(other) > _place(slot)), len(spans))
            spans.insert(at, (slot, _respanned(model, slot, new.text, record)))
        updates: Updates = {text_of(record, shape)[0]: new.text}
        return updates | {key: [span for _, span in spans]} if spans or written else updates


def _place(slot: Slot) -> tuple[int, int]:
    return slot.start, slot.end


def _sound_keys(span: Any) -> _SpanKeys:
    return _keys_of(span) or _TRIPLE


def _slots(text: str, record: Record, key: str) -> tuple[list[Slot], list[RecordFault]]:
    """The slots that lie in the text, in the record's order, and what is wrong with any."""
    spans = record[key] or []
    if not isinstance(spans, list):
        raise UnreadableError(f"`{key}` must be a list of character spans.", key)
    slots: list[Slot] = []
    faults = []
    for at, span in enumerate(spans):
        keys = _keys_of(span)
        if keys is None or not isinstance(label := span[keys.label], str) or not label:
            raise UnreadableError("A span needs a label, a start and an end.", key, at)
        stated = None if keys.text is None or span[keys.text] is None else str(span[keys.text])
        if keys.start is None or keys.end is None:
            start, end = first_free(text, stated or "", slots) or (-1, -1)
        elif type(start := span[keys.start]) is not int or type(end := span[keys.end]) is not int:
            raise UnreadableError("A span's start and end must be whole numbers.", key, at)
        attributes = _attributes(span, keys, text[start:end]) if keys.has_attributes else ()
        slot = Slot(label, start, end, *attributes)
        if stated is None and slot.value and is_displaced(text, slot, slot.value):
            stated = slot.value
        inside = 0 <= start <= end <= len(text)
        if inside:
            slots.append(slot)
        if not inside or stated not in (None, text[start:end]):
            faults.append(_mismatch(text, record, key, at, slot, stated))
    return slots, faults


def _attributes(span: dict[str, Any], keys: _SpanKeys, covered: str) -> list[str | None]:
    role, group, value = (
        None if span.get(name) is None or name == keys.text else str(span[name]) for name in ATTRIBUTES
    )
    # Rasa's tools always write a value, and mean none when it repeats the text.
    return [role, group, None if keys.label != "label" and value == covered else value]


def _mismatch(text: str, record: Record, key: str, at: int, slot: Slot, stated: str | None) -> RecordFault:
    offsets = f"Offsets {slot.start} to {slot.end}"
    if _sound_keys(record[key][at]).start is None:
        message = f"The text does not hold `{shortened(stated or '', 60)}`."
    elif 0 <= slot.start <= slot.end <= len(text):
        message = f"{offsets} hold `{shortened(text[slot.start : slot.end], 60)}`, not `{shortened(stated or '', 60)}`."
    else:
        message = f"{offsets} are no part of the text, whose length is {len(text)}."
    real = real_span(text, slot, stated)
    if real is None:
        return RecordFault("offset-mismatch", message, (key, at))
    shown = f"`{shortened(text[real[0] : real[1]], 60)}` at {real[0]} to {real[1]}"
    spans = list(record[key])
    repair = None
    with suppress(CannotEditError):
        spans[at] = _respanned(spans[at], slot._replace(start=real[0], end=real[1]), text, record)
        repair = Repair(f"Use {shown}", {key: spans})
    return RecordFault("offset-mismatch", f"{message} The text has {shown}.", (key, at), None, repair)


def _successors(old: Sequence[Slot], waiting: list[Slot]) -> list[Slot | None]:
    """For each old slot, the new one that it becomes. Those are taken out of `waiting`."""
    successors: list[Slot | None] = [None] * len(old)
    for continues in (Slot.__eq__, lambda a, b: _place(a) == _place(b), lambda a, b: a.label == b.label):
        for at, slot in enumerate(old):
            if successors[at] is None and (found := next((new for new in waiting if continues(slot, new)), None)):
                successors[at] = found
                waiting.remove(found)
    return successors


def _blank(model: Any) -> Any:
    """A span with the same keys as another, less those that only describe that one."""
    keys = _keys_of(model)
    if keys is None:
        return {"label": "", "start": -1, "end": -1}
    if isinstance(model, list):
        return ["", "", "", ""][: len(model)]
    return {key: "" for key in model if key in (*keys[:4], "token_start", "token_end")}


def _respanned(span: Any, slot: Slot, text: str, record: Record) -> Any:
    keys, covered = _sound_keys(span), text[slot.start : slot.end]
    if isinstance(span, list) and slot.attributes:
        raise CannotEditError("a span written as a list cannot hold attributes")
    moved = keys.start is None or (span[keys.start], span[keys.end]) != _place(slot)
    result = span.copy()
    for key, value in zip(keys[:4], (slot.label, slot.start, slot.end, covered), strict=True):
        if key is not None:
            result[key] = value
    if isinstance(span, list):
        return result
    for name, value, before in zip(ATTRIBUTES, slot[3:], _attributes(span, keys, covered), strict=True):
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
