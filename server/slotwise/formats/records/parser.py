"""One parsed record, which is a JSON object or a table's row, as a sample. Nothing here knows of lines."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from slotwise.corpus.sample import Sample, Scope, Split
from slotwise.formats.base import NO_FIELD, Fields, Layout, Leftovers
from slotwise.formats.details import items_in, with_details
from slotwise.formats.editing import source_span
from slotwise.formats.languages import LANGUAGE_FIELDS, stated_scope
from slotwise.formats.records.conventions import conventions_of
from slotwise.formats.records.intents import flag_updates, flagged_intents, intent_places, intent_updates, read_intents
from slotwise.formats.records.markup import LABEL_FIRST, Markup, doubtful_markup, markup_in, read_marked, remarked
from slotwise.formats.records.named_values import NamedValues
from slotwise.formats.records.parts import (
    Keys,
    Locate,
    RecordFault,
    SlotEncoding,
    UnreadableError,
    Updates,
    no_such_field,
    text_of,
)
from slotwise.formats.records.second_labels import SecondLabels
from slotwise.formats.records.shape import Record, Shape, key_named, plain_name, shape_of
from slotwise.formats.records.spans import CharacterSpans, other_span_keys
from slotwise.formats.records.tokens import TaggedTokens
from slotwise.formats.records.unread import (
    is_empty,
    is_metadata,
    may_be_second_intent_field,
    may_hold_intents,
    may_hold_slots,
    unread_message,
    without_metadata,
)
from slotwise.formats.split_names import split_named
from slotwise.syntax.line import Fault
from slotwise.text.ranges import Range

_PRODIGY_KEYS = ("_input_hash", "_task_hash", "_view_id")
_WORD_ROWS = (
    "Each record holds one word, not a sample. Save them as a table with the columns `sentence_id`, `word` and"
    " `tag`, which is read as the format `bio`."
)


class Reading(NamedTuple):
    """With neither a sample nor a fault, the record is marked as not to be used."""

    sample: Sample | None
    faults: Sequence[RecordFault] = ()
    split: Split | None = None
    scope: Scope = Scope()


class RecordParser:
    """Reads and changes the records of one file. Its `first` ones show its conventions, such as its tag scheme."""

    def __init__(self, fields: Fields, first: Iterable[Record] = (), *, is_table: bool = False) -> None:
        records = list(first)
        self.fields = fields
        self.conventions = conventions_of(records, fields)
        self._is_table = is_table
        self._spans = CharacterSpans(self.conventions)
        self._named = NamedValues(self.conventions)
        self._tokens = TaggedTokens(self.conventions)
        self._inline = _InlineSlots(self.conventions)
        self._second = SecondLabels(
            fields, self.conventions, lambda record, shape: self._encoding(record, shape).read(record, shape)[0]
        )
        self.refusal = self._refusal(records)  # Why none of the file is to be read.

    def read(self, record: Record) -> Reading:
        shape = self._shape(record)
        if (shape.verdict or "answer" in record) and self._is_rejected(record, shape):
            return Reading(None)
        try:
            if self.conventions.missing and not key_named(record, (), self.conventions.missing):
                raise no_such_field(record, f"There is no `{self.conventions.missing}`")
            sample, faults = self._encoding(record, shape).read(record, shape)
            if sample is not None and shape.intent:
                sample = Sample(sample.text, read_intents(record, shape), sample.slots)
            elif sample is not None and self.conventions.flag_keys:
                sample = Sample(sample.text, flagged_intents(record, self.conventions.flag_keys), sample.slots)
        except UnreadableError as error:
            return Reading(None, [error.fault])
        if sample is not None and shape.others and without_metadata(shape.others) and _may_lack_labels(sample, shape):
            intent_keys, slot_keys = self._unread_labels(record, shape, sample)
            if intent_keys or slot_keys:
                message, key = unread_message(intent_keys, slot_keys), [*intent_keys, *slot_keys][0]
                return Reading(None, [RecordFault("syntax-error", message, (key,))])
        split = split_named(str(record[shape.split])) if shape.split else None
        if sample is None or not (shape.others or (shape.split and not split)):
            return Reading(sample, faults, split)
        fields = self._other_fields(record, shape, sample.text, split)
        for key in self._second.kinds(record, shape, sample):
            fields.pop(key, None)
        sample = with_details(sample, fields)
        return Reading(sample, faults, split, stated_scope(sample.meta))

    def _other_fields(self, record: Record, shape: Shape, text: str | None, split: Split | None) -> dict[str, Any]:
        """The fields that hold something and that the sample is not made from."""
        keys = (*shape.others, shape.split) if shape.split and not split else shape.others
        fields = {}
        for key in keys:
            value = record[key]
            is_blank = value is None or value == "" or value != value  # pandas writes NaN for an empty cell.
            if not is_blank and (value != text or is_metadata(key)):
                fields[key] = value
        for key in self.conventions.flag_keys:
            fields.pop(key, None)
        if "answer" in fields and self._is_prodigys(record):
            del fields["answer"]
        return fields

    def _shape(self, record: Record) -> Shape:
        shape = shape_of(record, self.fields, self.conventions.tags_key)
        if shape.intent in self.conventions.not_intents and shape.intent:  # A `category` that stands beside `intent`.
            return shape._replace(intent=None, others=(*shape.others, shape.intent))
        return shape

    def _refusal(self, records: Sequence[Record]) -> str:
        if self.conventions.has_word_rows:
            return _WORD_ROWS
        if self.conventions.scheme.fault:
            return self.conventions.scheme.fault
        unread = []
        for record in records:
            shape = self._shape(record)
            with suppress(UnreadableError):
                if shape.others and (sample := self._encoding(record, shape).read(record, shape)[0]):
                    unread.append(self._unread_labels(record, shape, sample))
        if 2 * sum(map(any, unread)) <= len(records):
            return ""
        intent_keys, slot_keys = (list(dict.fromkeys(chain(*keys))) for keys in zip(*unread, strict=True))
        return unread_message([key for key in intent_keys if key not in slot_keys], slot_keys)

    def _unread_labels(self, record: Record, shape: Shape, sample: Sample) -> tuple[list[str], list[str]]:
        """The fields that may hold the intents, and the slots, of a record from which none are read."""
        conventions, fields, text = self.conventions, self.fields, sample.text
        keys = [key for key in without_metadata(shape.others) if key not in conventions.flag_keys]
        if "answer" in keys and self._is_prodigys(record):
            keys.remove("answer")
        if "calls" in keys and shape.intent and items_in("calls", record["calls"]):
            keys.remove("calls")
        slot_keys = []
        if not (sample.slots or shape.is_marked or shape.tags or fields.slots):
            slot_keys = [key for key in keys if may_hold_slots(key, record[key], text)]
        has_named_labels = any(name not in (None, NO_FIELD) for name in (fields.slots, fields.tags))
        if fields.intent or has_named_labels or (shape.intent and record[shape.intent] not in (None, "")):
            return [], slot_keys
        keys = [key for key in keys if key not in conventions.not_intents and key not in slot_keys]
        if shape.intent:
            return [key for key in keys if may_be_second_intent_field(key, record[key])], slot_keys
        has_slots = shape.is_annotated or bool(
            sample.slots or conventions.markup or conventions.span_key or conventions.values_key
        )
        return [key for key in keys if may_hold_intents(key, record[key], text, has_slots=has_slots)], slot_keys

    def _is_rejected(self, record: Record, shape: Shape) -> bool:
        """Prodigy keeps the tasks that were turned down, and HWU the answers that it found irrelevant."""
        if shape.verdict:
            return str(record[shape.verdict]).partition("_")[0] == "IRR"
        return record["answer"] in ("reject", "ignore") and self._is_prodigys(record)

    def _is_prodigys(self, record: Record) -> bool:
        if record["answer"] not in ("accept", "reject", "ignore"):
            return False
        has_its_lists = not self._is_table and any(isinstance(record.get(key), list) for key in ("spans", "accept"))
        return has_its_lists or any(key in record for key in _PRODIGY_KEYS)

    def layout(self, record: Record, sample: Sample, locate: Locate) -> Layout:
        shape = self._shape(record)
        layout = self._encoding(record, shape).layout(record, shape, sample, locate)
        if self.conventions.flag_keys and not shape.intent:
            return layout._replace(intents=[locate((name,)) for name in sample.intents])
        return layout._replace(intents=intent_places(record, shape, sample.intents, locate))

    def updates(self, record: Record, old: Sample, new: Sample) -> Updates:
        shape = self._shape(record)
        updates: Updates = {}
        if old.text != new.text and old.text:  # As in MASSIVE, the bare text may have a field of its own.
            updates = {key: new.text for key, value in record.items() if value == old.text and key != shape.intent}
        if (old.text, old.slots) != (new.text, new.slots):
            encoding = self._encoding(record, shape)
            if encoding is self._inline and not (
                old.slots or shape.is_marked
            ):  # Its first slot: as the others keep theirs.
                encoding = (
                    self._spans
                    if self.conventions.span_key
                    else self._named
                    if self.conventions.values_key
                    else encoding
                )
            if shape.spans and shape.tags:  # The record has its slots twice, and both must stay true.
                bare = new.with_slots(slot.bare for slot in new.slots)
                updates |= self._tokens.updates(record, shape, old, bare)
                shape = shape._replace(tokens=None)
            updates |= encoding.updates(record, shape, old, new)
        if old.intents != new.intents and self.conventions.flag_keys and not shape.intent:
            updates |= flag_updates(record, self.conventions.flag_keys, new.intents)
        elif old.intents != new.intents:
            named = None if self.fields.intent == NO_FIELD else self.fields.intent
            updates |= intent_updates(record, shape, new.intents, named or self.conventions.intent_key)
        return updates

    def note_leftovers(
        self, record: Record, reading: Reading, leftovers: Leftovers, locate: Callable[[Keys], Range]
    ) -> None:
        """Add what the record holds besides its sample's text and labels."""
        shape, sample = self._shape(record), reading.sample
        for key in other_span_keys(record[shape.spans]) if sample and shape.spans else ():
            leftovers.things[f"`{key}` slot field"] += 1
        if sample and not (reading.faults or shape.others or shape.split or shape.tokens):
            return
        for key, value in self._other_fields(record, shape, sample.text if sample else None, reading.split).items():
            if key not in leftovers.fields and not is_empty(value) and plain_name(key) not in LANGUAGE_FIELDS:
                leftovers.fields[key] = None
        leftovers.labels += [locate(fault.keys) for fault in reading.faults if fault.is_unread_label]
        if sample is None:
            leftovers.things["rejected record"] += not reading.faults
            return
        kinds = self._second.kinds(record, shape, sample)
        if shape.tokens and shape.text and not shape.tags:  # Tokens without tags are only someone's way to cut a text.
            kinds[shape.tokens] = "copy"
        for key, kind in kinds.items():
            if kind == "unread":
                leftovers.labels.append(locate((key,)))
            leftovers.things[f"`{key}` field"] += not is_empty(record[key])

    def _encoding(self, record: Record, shape: Shape) -> SlotEncoding:
        if shape.spans:
            return self._named if isinstance(record[shape.spans], dict) else self._spans
        return self._tokens if shape.tags or (shape.tokens and not shape.text) else self._inline


def _marked_text(record: Record, shape: Shape) -> tuple[str, str]:
    """The key and the text. A sample with no slots may leave its field for marked text empty."""
    key, written = text_of(record, shape)
    if shape.plain_text and not written.strip() and isinstance(plain := record[shape.plain_text], str):
        return shape.plain_text, plain
    return key, written


def _may_lack_labels(sample: Sample, shape: Shape) -> bool:
    return not (sample.intents and (sample.slots or shape.is_marked))


class _InlineSlots(SlotEncoding):
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        key, written = _marked_text(record, shape)
        sample = read_marked(written, self._usual(shape))
        if isinstance(sample, Fault):
            raise UnreadableError(sample.message, key, part=(sample.start, sample.end))
        if not sample.slots and (part := doubtful_markup(written)):
            message = (
                "This looks like a slot, but it is read as text, because the first records of the file have no slots"
                " in this form. If it is a slot, write it as `[city : Oslo]`."
            )
            return sample, [RecordFault("misread-markup", message, (key,), part)]
        return sample, ()

    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        key, written = _marked_text(record, shape)
        columns = (markup_in(written, self._usual(shape)) or LABEL_FIRST).columns(written)

        def text(start: int, end: int) -> Range:
            return locate((key,), source_span(columns.starts, columns.ends, start, end))

        slots = [locate((key,), slot.whole) for slot in columns.slots]
        return Layout(locate(()), text, slots, [[locate((key,), slot.label)] for slot in columns.slots], ())

    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        return {text_of(record, shape)[0]: remarked(_marked_text(record, shape)[1], old, new, self._usual(shape))}

    def _usual(self, shape: Shape) -> Markup | None:
        return self.conventions.markup or (LABEL_FIRST if shape.is_marked else None)
