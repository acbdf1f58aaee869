"""A second field of labels in a record. It never becomes metadata, where an edit would leave it out of date."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, TypeAlias

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Fields
from slotwise.formats.records.intents import read_intents
from slotwise.formats.records.parts import Conventions, UnreadableError
from slotwise.formats.records.shape import Record, Shape, has_use, is_intent_name, is_slots_name, plain_name, shape_of
from slotwise.formats.records.unread import is_empty, is_metadata, looks_like_slots, may_hold_slots, parsed_cell

# A `copy` repeats the sample's labels, in any form. What is `unread` has labels that the sample lacks.
FieldKind: TypeAlias = Literal["copy", "unread"]

_MORE_INTENTS = re.compile(r"(?:(?:second|secondary|third|other|extra)_?)?intents?_?\d*|labels?_?\d+")
_INTENT_TWIN = re.compile(r"(?:intent|label)_?(?:id|idx|index|name|text|label)")


class SecondLabels:
    def __init__(
        self, fields: Fields, conventions: Conventions, read_slots: Callable[[Record, Shape], Sample | None]
    ) -> None:
        self._fields, self._habits, self._read_slots = fields, conventions, read_slots
        self._candidates = cache(self._candidates_among)

    def kinds(self, record: Record, shape: Shape, sample: Sample) -> dict[str, FieldKind]:
        """What each such field holds. Whoever names the field of labels has chosen, so no other one is `unread`."""
        kinds: dict[str, FieldKind] = {}
        for key in self._candidates(shape.others):
            value = parsed_cell(record[key])
            if is_empty(value):
                kinds[key] = "copy"
            elif looks_like_slots(value) or (isinstance(value, dict) and is_slots_name(key)):
                if self._repeats_slots(record, shape, value, sample):
                    kinds[key] = "copy"
                elif is_slots_name(key):
                    kinds[key] = "copy" if self._fields.slots or self._fields.tags else "unread"
            elif is_slots_name(key) and sample.slots and _names_all_slots(value, sample):
                kinds[key] = "copy"  # In a form that cannot be read, such as spans that count tokens.
            elif kind := _intents_kind(plain_name(key), value, sample):
                kinds[key] = "copy" if self._fields.intent else kind
        return kinds

    def _candidates_among(self, keys: tuple[str, ...]) -> list[str]:
        def is_candidate(name: str) -> bool:
            return is_slots_name(name) or is_intent_name(name) or _is_about_intents(name)

        return [key for key in keys if key in self._habits.slot_keys or is_candidate(plain_name(key))]

    def _repeats_slots(self, record: Record, shape: Shape, value: Any, sample: Sample) -> bool:
        is_marked = isinstance(value, str) and ("[" in value or "{" in value)
        alone = {"annotated": value} if is_marked else {"text": sample.text, "slots": value}
        if shape.tokens and not is_marked:
            alone["tokens"] = record[shape.tokens]
        try:
            other = self._read_slots(alone, shape_of(alone, Fields()))
        except UnreadableError:
            return False
        return other is not None and _slot_counts(other) <= _slot_counts(sample)


def could_be_misread(key: str, cell: str, sample: Sample) -> bool:
    """Whether a sample's metadata, in a column with this name, could be read as something else."""
    name = plain_name(key)
    if name in ("category", "class"):  # Beside an intent, they are its group.
        return not sample.intents or cell in sample.intents
    if has_use(key) or _is_about_intents(name) or cell == sample.text or key != key.strip() or not key:
        return True
    return not is_metadata(key) and may_hold_slots(key, cell, sample.text)


def _names_all_slots(value: Any, sample: Sample) -> bool:
    return all(slot.label in str(value) for slot in sample.slots)


def _slot_counts(sample: Sample) -> Counter[tuple[str, str]]:
    return Counter((slot.label, sample.slot_text(slot)) for slot in sample.slots)


def _is_about_intents(name: str) -> bool:
    return bool(_MORE_INTENTS.fullmatch(name) or _INTENT_TWIN.fullmatch(name))


def _intents_kind(name: str, value: Any, sample: Sample) -> FieldKind | None:
    """`None` for a field such as a `category` that groups the intents, which is metadata."""
    try:
        is_copy = set(read_intents({name: value}, Shape(intent=name))) <= set(sample.intents)
    except UnreadableError:
        is_copy = False
    if _MORE_INTENTS.fullmatch(name):
        return "copy" if is_copy else "unread"
    is_class_number = name == "label" and str(value).isdigit()
    return "copy" if sample.intents and (is_copy or is_class_number or _INTENT_TWIN.fullmatch(name)) else None
