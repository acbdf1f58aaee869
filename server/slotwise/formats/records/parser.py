"""One parsed record, which is a JSON object or a table's row, as a sample. Nothing here knows of lines."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from slotwise.corpus.sample import Sample, Split
from slotwise.formats.base import Fields, Layout
from slotwise.formats.records.intents import intent_places, intent_updates, read_intents
from slotwise.formats.records.markup import LABEL_FIRST, Markup, markup_in, read_marked, remarked, usual_markup
from slotwise.formats.records.named_values import NamedValues
from slotwise.formats.records.parts import (
    Habits,
    Locate,
    RecordFault,
    SlotKeeping,
    UnreadableError,
    Updates,
    no_such_field,
    text_of,
)
from slotwise.formats.records.shape import Record, Shape, key_named, shape_of
from slotwise.formats.records.spans import CharacterSpans
from slotwise.formats.records.tokens import TaggedTokens, strings_of
from slotwise.formats.split_names import split_named
from slotwise.formats.tagged.tags import scheme_of
from slotwise.syntax.line import Fault
from slotwise.text.ranges import Range

_split_named = lru_cache(maxsize=64)(split_named)


class Reading(NamedTuple):
    """With neither a sample nor a fault, the record is marked as not to be used."""

    sample: Sample | None
    faults: Sequence[RecordFault] = ()
    split: Split | None = None


class RecordParser:
    """Reads and changes the records of one file. Its `first` ones show the file's habits, such as its tag scheme."""

    def __init__(self, fields: Fields, first: Iterable[Record] = ()) -> None:
        self.fields = fields
        self.habits = _habits(list(first), fields)
        self._spans = CharacterSpans(self.habits)
        self._named = NamedValues(self.habits)
        self._tokens = TaggedTokens(self.habits)
        self._inline = _InlineSlots(self.habits)

    def read(self, record: Record) -> Reading:
        shape = shape_of(record, self.fields)
        if shape.verdict and _is_rejected(record[shape.verdict]):
            return Reading(None)
        try:
            if self.habits.missing and not key_named(record, (), self.habits.missing):
                raise no_such_field(record, f"There is no `{self.habits.missing}`")
            sample, faults = self._way(record, shape).read(record, shape)
            if sample is not None and shape.intent:
                sample = Sample(sample.text, read_intents(record, shape), sample.slots)
        except UnreadableError as error:
            return Reading(None, [error.fault])
        return Reading(sample, faults, _split_named(str(record[shape.split])) if shape.split else None)

    def layout(self, record: Record, sample: Sample, locate: Locate) -> Layout:
        shape = shape_of(record, self.fields)
        layout = self._way(record, shape).layout(record, shape, sample, locate)
        return layout._replace(intents=intent_places(record, shape, sample.intents, locate))

    def updates(self, record: Record, old: Sample, new: Sample) -> Updates:
        shape = shape_of(record, self.fields)
        updates: Updates = {}
        if old.text != new.text and old.text:  # As in MASSIVE, the bare text may have a field of its own.
            updates = {key: new.text for key, value in record.items() if value == old.text and key != shape.intent}
        if (old.text, old.slots) != (new.text, new.slots):
            way = self._way(record, shape)
            if way is self._inline and not (old.slots or shape.is_marked):  # Its first slot: as the others keep theirs.
                way = self._spans if self.habits.span_key else self._named if self.habits.values_key else way
            updates |= way.updates(record, shape, old, new)
        if old.intents != new.intents:
            updates |= intent_updates(record, shape, new.intents, self.fields.intent or self.habits.intent_key)
        return updates

    def unused_keys(self, record: Record, reading: Reading) -> list[str]:
        """The fields that hold something which the reading does not."""
        shape = shape_of(record, self.fields)
        # Beside a text, tokens without tags are only someone's way to cut it.
        tokens = shape.tokens if shape.tags or not shape.text else None
        used = shape._replace(split=shape.split if reading.split else None, tokens=tokens)
        text = reading.sample.text if reading.sample else None
        return [key for key, value in record.items() if key not in used and value not in (None, "", [], text)]

    def _way(self, record: Record, shape: Shape) -> SlotKeeping:
        if shape.spans:
            return self._named if isinstance(record[shape.spans], dict) else self._spans
        return self._tokens if shape.tags or (shape.tokens and not shape.text) else self._inline


class _InlineSlots(SlotKeeping):
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        key, written = text_of(record, shape)
        sample = read_marked(written, self._usual(shape))
        if isinstance(sample, Fault):
            raise UnreadableError(sample.message, key, part=(sample.start, sample.end))
        return sample, ()

    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        key, written = text_of(record, shape)
        columns = (markup_in(written, self._usual(shape)) or LABEL_FIRST).columns(written)

        def text(start: int, end: int) -> Range:
            if start < end:
                return locate((key,), (columns.starts[start], columns.ends[end - 1]))
            column = columns.ends[start - 1] if start else 0
            return locate((key,), (column, column))

        slots = [locate((key,), slot.whole) for slot in columns.slots]
        return Layout(locate(()), text, slots, [[locate((key,), slot.label)] for slot in columns.slots], ())

    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        key, written = text_of(record, shape)
        return {key: remarked(written, old, new, self._usual(shape))}

    def _usual(self, shape: Shape) -> Markup | None:
        return self.habits.markup or (LABEL_FIRST if shape.is_marked else None)


def _is_rejected(verdict: object) -> bool:
    """Prodigy keeps the tasks that were turned down, and HWU the answers that it found irrelevant."""
    return isinstance(verdict, str) and (verdict in ("reject", "ignore", "IRR") or verdict.startswith("IRR_"))


def _habits(records: Sequence[Record], fields: Fields) -> Habits:
    keys = {key for record in records for key in record}
    missing = (name for name in vars(fields).values() if name and keys and not key_named(keys, (), name))
    habits, tags, texts = Habits(missing=next(missing, None)), [], []
    for record in reversed(records):
        shape = shape_of(record, fields)
        habits.intent_key = shape.intent or habits.intent_key
        with suppress(UnreadableError):
            if shape.tags:
                tags.append(strings_of(record, shape.tags))
            elif shape.spans and (spans := record[shape.spans]) and isinstance(spans, list):
                habits.span_key, habits.span = shape.spans, spans[0]
            elif shape.spans and isinstance(record[shape.spans], dict):
                habits.values_key = shape.spans
            else:
                texts.append(text_of(record, shape)[1])
    habits.scheme, habits.markup = scheme_of(tags), usual_markup(texts)
    return habits
