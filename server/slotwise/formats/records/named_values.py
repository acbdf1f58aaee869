"""Slots as values by their label, `{"city": "Oslo"}`, which is how language models tend to write them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import CannotEditError, Layout
from slotwise.formats.records.offsets import first_free
from slotwise.formats.records.parts import Locate, RecordFault, SlotKeeping, UnreadableError, Updates, text_of
from slotwise.formats.records.shape import Record, Shape
from slotwise.text.wording import shortened


class NamedValues(SlotKeeping):
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        text, key = text_of(record, shape)[1], shape.spans or ""
        slots: list[Slot] = []
        # The longest first, so that `York` does not take the end of `New York`.
        for label, value in sorted(_values(record, key), key=lambda pair: -len(pair[1])):
            place = first_free(text, value, slots) or first_free(text, value, slots, ignore_case=True)
            if place is None:
                message = f"The text does not hold `{shortened(value, 60)}`."
                return None, [RecordFault("offset-mismatch", message, (key,))]
            slots.append(Slot(label, *place))
        return Sample(text).with_slots(slots), ()

    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        text_key = text_of(record, shape)[0]
        slots = [locate((text_key,), (slot.start, slot.end)) for slot in sample.slots]
        return Layout(locate(()), lambda start, end: locate((text_key,), (start, end)), slots, [()] * len(slots), ())

    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        key, before, after = shape.spans or self.habits.values_key or "", _by_label(old), _by_label(new)
        given = record[key] if shape.spans else {}
        values = {label: value for label, value in given.items() if label in after or label not in before}
        for label, texts in after.items():
            if texts != before.get(label):
                values[label] = texts if texts[1:] or isinstance(values.get(label), list) else texts[0]
        updates = {text_of(record, shape)[0]: new.text, key: values}
        if self.read({**record, **updates}, shape._replace(spans=key))[0] != new._replace(intents=()):
            raise CannotEditError("a value with no offsets holds no attributes, and means its first place in the text")
        return updates


def _values(record: Record, key: str) -> Iterator[tuple[str, str]]:
    for label, given in record[key].items():
        values: list[Any] = given if isinstance(given, list) else [given]
        if not label or not set(map(type, values)) <= {str, int, float, type(None)}:
            raise UnreadableError(f"`{key}` must be a list of character spans, or give each label's words.", key)
        yield from ((label, str(value)) for value in values if value not in (None, ""))


def _by_label(sample: Sample) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for slot in sample.slots:
        texts[slot.label].append(sample.slot_text(slot))
    return texts
