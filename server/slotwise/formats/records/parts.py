"""What the ways of keeping slots in a record have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Layout, ProblemRule
from slotwise.formats.records.markup import Markup
from slotwise.formats.records.shape import Record, Shape
from slotwise.formats.tagged.tags import IOB2, Scheme
from slotwise.text.ranges import Range
from slotwise.text.wording import shortened

Keys: TypeAlias = tuple[str | int, ...]  # The way from a record down to one of its values.
Updates: TypeAlias = dict[str, Any]  # New values for some of a record's fields.


class Locate(Protocol):
    def __call__(self, keys: Keys, part: tuple[int, int] | None = None) -> Range:
        """Where a value is written, or a `part` of a string. No keys is the whole record."""


class Repair(NamedTuple):
    title: str
    updates: Updates
    safe: bool = False
    is_guess: bool = False


class RecordFault(NamedTuple):
    """A `Problem` that does not yet know where its record stands."""

    rule: ProblemRule
    message: str
    keys: Keys = ()
    part: tuple[int, int] | None = None
    repair: Repair | None = None
    is_unread_label: bool = False  # The sample is read, but without this label.


class UnreadableError(Exception):
    def __init__(self, message: str, *keys: str | int, part: tuple[int, int] | None = None) -> None:
        self.fault = RecordFault("syntax-error", message, keys, part)


@dataclass
class Conventions:
    """How a file's first records are written, which new slots should follow."""

    scheme: Scheme = IOB2
    markup: Markup | None = None
    span: Any = None  # One span, as a model.
    span_key: str | None = None
    values_key: str | None = None  # Of slots as values by their label.
    intent_key: str = "intent"
    missing: str | None = None  # A field that the user named and none of them has.
    tags_key: str | None = None
    flag_keys: tuple[str, ...] = ()  # Fields that are named after an intent, and hold 0 or 1.
    not_intents: frozenset[str] = frozenset()  # Fields that were seen to number the records, or beside an intent.
    slot_keys: frozenset[str] = frozenset()  # Other fields that were seen to hold spans, tags or inline slots.
    has_word_rows: bool = False  # Each record is one word, and not a sample.

    def reads_like(self, other: "Conventions") -> bool:
        """The conventions that only edits follow do not count."""
        edits_only = {"span": None, "span_key": None, "values_key": None, "intent_key": ""}
        return vars(self) | edits_only == vars(other) | edits_only


class SlotEncoding(ABC):
    """One way for a record to keep its text and slots."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions

    @abstractmethod
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        """The sample without its intents. May raise `UnreadableError`."""

    @abstractmethod
    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        """The layout without its intents."""

    @abstractmethod
    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        """What gives the record the text and slots of `new`. May raise `CannotEditError`."""


def text_of(record: Record, shape: Shape) -> tuple[str, str]:
    """The key of a record's text, and the text."""
    if shape.text is None:
        raise no_such_field(record, "No text was found. Name its field with `--text-field` or in the settings")
    text = record[shape.text]
    if not isinstance(text, str):
        raise UnreadableError(f"`{shape.text}` must be a string.", shape.text)
    return shape.text, text


def no_such_field(record: Record, complaint: str) -> UnreadableError:
    names = ", ".join(f"`{shortened(key, 40)}`" for key in list(record)[:12])
    return UnreadableError(f"{complaint}. The record has {names or 'no fields'}.")
