"""Slots as values by their label, `{"city": "Oslo"}`, which is how language models tend to write them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import CannotEditError, Layout
from slotwise.formats.records.offsets import BareValue, sure_places, unplaced_fault
from slotwise.formats.records.parts import Locate, RecordFault, SlotEncoding, UnreadableError, Updates, text_of
from slotwise.formats.records.shape import Record, Shape


class NamedValues(SlotEncoding):
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        text, key = text_of(record, shape)[1], shape.spans or ""
        values = list(_values(record, key))
        slots, faults = [], []
        for value, place in zip(values, sure_places(text, values), strict=True):
            if place:
                slots.append(Slot(value.label, *place))
            elif (fault := unplaced_fault(text, value, (key,))).is_unread_label:
                faults.append(fault)
            else:
                return None, [fault]
        return Sample(text).with_slots(slots), faults

    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        text_key = text_of(record, shape)[0]
        slots = [locate((text_key,), (slot.start, slot.end)) for slot in sample.slots]
        return Layout(locate(()), lambda start, end: locate((text_key,), (start, end)), slots, [()] * len(slots), ())

    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        key, before, after = shape.spans or self.conventions.values_key or "", _by_label(old), _by_label(new)
        given = record[key] if shape.spans else {}
        unplaced = Counter(value.label for value in _values(record, key)) if shape.spans else Counter()
        unplaced -= Counter(slot.label for slot in old.slots)
        if any(before.get(label) != after.get(label) for label in unplaced):
            raise CannotEditError("a value that could not be found in the text would be lost")
        values = {label: value for label, value in given.items() if label in after or label not in before}
        for label, texts in after.items():
            if texts != before.get(label):
                values[label] = texts if texts[1:] or isinstance(values.get(label), list) else texts[0]
        updates = {text_of(record, shape)[0]: new.text, key: values}
        if self.read({**record, **updates}, shape._replace(spans=key))[0] != new.replace(intents=()):
            raise CannotEditError(
                "a value without offsets cannot have attributes, and it must occur exactly once in the text"
            )
        return updates


def _values(record: Record, key: str) -> Iterator[BareValue]:
    for label, given in record[key].items():
        values: list[Any] = given if isinstance(given, list) else [given]
        if not label or not set(map(type, values)) <= {str, int, float, type(None)}:
            raise UnreadableError(f"`{key}` must be a list of character spans, or give each label's words.", key)
        yield from (BareValue(label, str(value)) for value in values if value not in (None, ""))


def _by_label(sample: Sample) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for slot in sample.slots:
        texts[slot.label].append(sample.slot_text(slot))
    return texts
