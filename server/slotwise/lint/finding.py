"""What rules report, and what a fix must not do to slots: lose their attributes, or take in broken markup."""

import re
from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import Part, TextFix
from slotwise.text.ranges import Range

_BRACKETS = re.compile(r"[][{}]")
_MARKUP_IN_VALUE = re.compile(r"\w\(|</|<\w+>")


class Severity(IntEnum):
    """Numbered as in the language server protocol: lower is worse."""

    ERROR = 1
    WARNING = 2
    INFO = 3
    HINT = 4

    def __str__(self) -> str:
        return self.name.lower()


class Fix(NamedTuple):
    """The sample as it should be, or `None` to remove it. Relabelling is never safe."""

    title: str
    sample: Sample | None
    safe: bool = False
    is_guess: bool = False  # Then it is offered for one place at a time, and never applied in bulk.


class Related(NamedTuple):
    """Another sample that helps to understand a finding."""

    row: int
    note: str


class Report(NamedTuple):
    """What a rule says about one sample."""

    message: str
    part: Part = Part()
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    pattern: Hashable = None  # Equal for the findings of one rule that have one cause and one cure.


class Finding(NamedTuple):
    """A finding with its place. `row` is `None` if it is about markup and not about a sample."""

    rule: str
    severity: Severity
    range: Range
    message: str
    related: Sequence[tuple[Range, str]] = ()
    fix: Fix | TextFix | None = None
    row: int | None = None
    pattern: Hashable = None
    tied_with: int | None = None  # Where two samples conflict and neither has a majority, one finding stands for both.


def with_attributes(slots: Iterable[Slot], old_slots: Sequence[Slot]) -> list[Slot]:
    """New slots, with the attributes of the old slots that they replace.

    A new slot comes with the role and the value that its peers agree on, if any. An old role or group is about
    the sample, so it stays. An old value is about the words and the label, so the peers' value comes first.
    """
    result, unused_values = [], set(old_slots)
    for slot in slots:
        replaced = [old for old in old_slots if old.start < slot.end and slot.start < old.end]
        replaced.sort(key=lambda old: old.label != slot.label)
        # When a slot is split, only one part can have its value.
        values = [old.value for old in replaced if old in unused_values]
        unused_values.difference_update(replaced)
        role = _first(*(old.role for old in replaced), slot.role)
        group = _first(*(old.group for old in replaced))
        result.append(slot._replace(role=role, group=group, value=_first(slot.value, *values)))
    return result


def tangles_markup(old: Sample, new: Sample) -> bool:
    """Whether a change labels more words in a text that holds what may be broken markup. That must be mended first."""
    if new.text != old.text:
        return False
    for slot in new.slots:
        if any(each.start <= slot.start and slot.end <= each.end for each in old.slots):
            continue
        words = new.slot_text(slot)
        if _BRACKETS.search(new.text) or _MARKUP_IN_VALUE.search(words) or words.count("(") != words.count(")"):
            return True
    return False


def _first(*choices: str | None) -> str | None:
    return next((choice for choice in choices if choice is not None), None)
