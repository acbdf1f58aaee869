"""What the library calls `Sample`: a handle through which users read and change one sample."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

import msgspec

from slotwise.corpus.sample import MAX_TEXT_LENGTH, Call, Sample, Slot, Split, Turn
from slotwise.errors import SlotwiseError
from slotwise.formats.split_names import split_named
from slotwise.library.annotated import AnnotatedToken, Tagging
from slotwise.library.notebook import sample_html
from slotwise.library.working_copy import WorkingCopy
from slotwise.loading.records import plain
from slotwise.syntax.line import Fault, parse_line
from slotwise.syntax.printer import print_line
from slotwise.syntax.query_errors import QueryError
from slotwise.text.file import split_lines
from slotwise.text.wording import shortened

SlotLike: TypeAlias = Slot | tuple[str, int, int] | Mapping[str, Any]


class SampleHandle:
    """A text with its intents and slots. Changing a sample of a corpus changes that corpus, in memory.

    >>> from slotwise import Sample
    >>> Sample("to Oslo", "book", [("CITY", 3, 7)])
    Sample.parse('to { CITY Oslo } -> book')
    """

    _copy: WorkingCopy | None = None
    _number = 0
    _tagging: Tagging | None = None
    _split: Split | None = None

    def __init__(
        self,
        text: str,
        intents: str | Iterable[str] = (),
        slots: Iterable[SlotLike] = (),
        split: Split | None = None,
        **details: Any,
    ) -> None:
        """`details` are any of `id`, `meta`, `context` and `calls`."""
        self._own = _checked(text, intents, slots, details)
        self._split = split and split_named(split)
        if split and not self._split:
            raise SlotwiseError(f"Unknown split `{split}`. The splits are train, dev and test.")

    @classmethod
    def parse(cls, line: str) -> "SampleHandle":
        """The sample of one `.nlu` line."""
        if (sample := _parsed(line)) is None:
            raise SlotwiseError(f"{shortened(repr(line))} is blank or a comment, and holds no sample.")
        return sample

    @property
    def text(self) -> str:
        """Setting it keeps the slots' offsets; use `update` to change both."""
        return content(self).text

    @text.setter
    def text(self, text: str) -> None:
        self.update(text=text)

    @property
    def intents(self) -> tuple[str, ...]:
        return content(self).intents

    @intents.setter
    def intents(self, intents: str | Iterable[str]) -> None:
        self.update(intents=intents)

    @property
    def slots(self) -> tuple[Slot, ...]:
        """In order. `start` and `end` are offsets into the text."""
        return content(self).slots

    @slots.setter
    def slots(self, slots: Iterable[SlotLike]) -> None:
        self.update(slots=slots)

    @property
    def values(self) -> list[tuple[str, str]]:
        """Each slot's label and text."""
        sample = content(self)
        return [(slot.label, sample.slot_text(slot)) for slot in sample.slots]

    @property
    def id(self) -> str | int | None:
        return content(self).id

    @property
    def meta(self) -> Mapping[str, Any]:
        """The other fields of its record, such as `annotator`."""
        return MappingProxyType(content(self).meta or {})

    @property
    def context(self) -> Sequence[Turn]:
        """The earlier messages of its conversation, each with a `role` and a `text`."""
        return content(self).context

    @property
    def calls(self) -> Sequence[Call]:
        """The tools that answer it, each with a `name` and `arguments`."""
        return content(self).calls

    @property
    def split(self) -> Split | None:
        return self._copy.split(self._number) if self._copy else self._split

    @property
    def path(self) -> Path | None:
        place = self._copy and self._copy.place(self._number)
        return place[0] if place else None

    @property
    def line(self) -> int | None:
        """From 1, as the file was when it was loaded."""
        place = self._copy and self._copy.place(self._number)
        return place[1] + 1 if place else None

    @property
    def annotated_tokens(self) -> list[AnnotatedToken]:
        """The tokens, each with a BIO `label` that `set_label` changes."""
        if self._tagging is None or self._tagging.sample != content(self):
            self._tagging = Tagging(lambda: content(self), self._set, self._copy.known_labels() if self._copy else ())
        return self._tagging.annotated()

    def update(
        self,
        *,
        text: str | None = None,
        intents: str | Iterable[str] | None = None,
        slots: Iterable[SlotLike] | None = None,
    ) -> None:
        """Change several parts at once. A new text alone must leave each slot on the same words."""
        old = content(self)
        new = _checked(
            old.text if text is None else text,
            old.intents if intents is None else intents,
            old.slots if slots is None else slots,
            old.details,
        )
        if slots is None and any(old.slot_text(slot) != new.slot_text(slot) for slot in old.slots):
            raise SlotwiseError("The new text moves the slots. Give both: `sample.update(text=..., slots=...)`.")
        self._set(new)

    def refresh(self) -> None:
        """Read the tokens' labels afresh from the slots, so that an `i-` with no `b-` becomes one."""
        self._tagging = None

    def to_dict(self) -> dict[str, Any]:
        """As a line of the `.jsonl` format has it."""
        return content(self).to_json()

    def _set(self, sample: Sample) -> None:
        if self._copy:
            self._copy.change(self._number, sample)
        else:
            self._own = sample

    def __reduce__(self) -> tuple[Callable[..., "SampleHandle"], tuple[object, ...]]:
        """A copy, or a pickle, belongs to no corpus."""
        return partial(SampleHandle, **content(self).details), (self.text, self.intents, self.slots, self.split)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SampleHandle) and content(self) == content(other)

    def __str__(self) -> str:
        return print_line(content(self))

    def __repr__(self) -> str:
        return f"Sample.parse({str(self)!r})"

    def _repr_html_(self) -> str:
        return sample_html(content(self))


def content(sample: SampleHandle) -> Sample:
    return sample._copy.sample(sample._number) if sample._copy else sample._own


def number_in(copy: WorkingCopy, sample: SampleHandle) -> int:
    if sample._copy is not copy:
        raise SlotwiseError(f"`{shortened(str(sample))}` is not a sample of this corpus.")
    return sample._number


def owned(copy: WorkingCopy, number: int) -> SampleHandle:
    sample = SampleHandle.__new__(SampleHandle)
    sample._copy, sample._number = copy, number
    return sample


def unowned(own: Sample) -> SampleHandle:
    sample = SampleHandle.__new__(SampleHandle)
    sample._own = own
    return sample


def as_record(given: SampleHandle | str | Mapping[str, Any]) -> Mapping[str, Any] | None:
    """As a line of a `.jsonl` file would have it. `None` for a blank line or a comment."""
    if isinstance(given, Mapping):
        return given
    if not isinstance(given, SampleHandle | str):
        raise SlotwiseError(f"Expected a Sample, a line, or a dict with a `text`, not {shortened(repr(given))}.")
    sample = _parsed(given) if isinstance(given, str) else given
    if sample is None:
        return None
    return sample.to_dict() | ({"split": sample.split} if sample.split else {})


def _parsed(line: str) -> SampleHandle | None:
    first, *rest = split_lines(line.rstrip("\r\n"))
    if rest:
        raise SlotwiseError(f"Expected one line, not {shortened(repr(line))}.")
    parsed = parse_line(first)
    if isinstance(parsed, Fault):
        raise QueryError(first, parsed.message, (parsed.start, parsed.end))
    return None if parsed is None else unowned(parsed)


def _checked(text: str, intents: str | Iterable[str], slots: Iterable[SlotLike], details: Mapping[str, Any]) -> Sample:
    if unknown := details.keys() - {"id", "meta", "context", "calls"}:
        raise SlotwiseError(f"A sample has no field `{min(unknown)}`. Put your own fields in `meta`.")
    try:
        names = [intents] if isinstance(intents, str) else list(intents)
        fields = {"text": text, "intents": names, "slots": list(map(_slot_fields, slots)), **plain(details)}
        sample = msgspec.convert(fields, Sample)
    except (TypeError, msgspec.ValidationError) as error:
        shapes = "a text, names of intents, and slots such as `('CITY', 3, 7)`"
        raise SlotwiseError(f"{shortened(repr(text))}: expected {shapes}: {error}.") from None
    sample = sample.with_slots(sample.slots)
    if len(text) > MAX_TEXT_LENGTH:
        raise SlotwiseError(f"The text is longer than the limit of {MAX_TEXT_LENGTH:,} characters for one sample.")
    if not sample.slots_are_flat():
        raise SlotwiseError(f"{shortened(repr(text))}: the slots must lie inside the text and not overlap.")
    if not all([*sample.intents, *(slot.label for slot in sample.slots)]):
        raise SlotwiseError(f"{shortened(repr(text))}: an intent or a slot has an empty name.")
    return sample


def _slot_fields(given: SlotLike) -> Slot:
    parts: Iterable[Any] = map(given.get, Slot._fields) if isinstance(given, Mapping) else given
    slot = Slot(*parts)
    return slot._replace(start=operator.index(slot.start), end=operator.index(slot.end))  # NumPy's integers too.
