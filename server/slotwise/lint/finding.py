"""What rules report."""

from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints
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
    row: int
    note: str


class Report(NamedTuple):
    """What a rule says about one sample."""

    message: str
    part: Part = Part()
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    pattern: Hashable = None  # Equal for the findings of one rule that have one cause and one cure.


class Flags(NamedTuple):
    """Many findings of one rule as arrays. Only those that someone reads are put into words.

    `evidence` has a row of integers for each finding. Given the index's row and those integers,
    `describe` must always give the same report, because reports are cached by them.
    """

    rows: Ints
    severities: Ints | Severity
    evidence: Ints
    describe: Callable[..., Report]
    labels: Ints | None = None  # The slot label that each is about, for the `allow` setting.
    # Given the numbers of some findings: more evidence, which is costly to look up, such as examples.
    examples: Callable[[Ints], Ints] | None = None
    # Where two samples conflict and neither has a majority, one finding stands for both: the other's row, or -1.
    tied_with: Ints | None = None
    # Given what `describe` gets: a fix in another file, to use in place of the report's. It is never cached.
    text_fix: Callable[..., TextFix | None] | None = None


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
    tied_with: int | None = None  # See `Flags`.


def no_evidence(rows: Ints) -> Ints:
    """For findings whose report depends on their sample alone."""
    return np.zeros((len(rows), 0), np.int32)
