"""What rules report."""

from collections.abc import Hashable, Sequence
from enum import IntEnum
from typing import NamedTuple

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Part, TextFix
from slotwise.text.ranges import Range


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
