"""The result of an audit, for the command line, the library, the editors and the report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from slotwise.corpus.sample import LabelKind, Sample
from slotwise.text.ranges import shown_path

RULE = "audit"  # The rule's name under which a suspect is shown in an editor, and is recorded as intended.
SUSPECT = 0.2  # From this score on, a sample is worth a look.
_MOST_REPORTED = 30


class ScoredSample(NamedTuple):
    row: int
    sample: Sample
    score: float  # An estimate of the probability that the annotation is wrong.
    reason: str
    suggestion: Sample | None = None
    conflict: int | None = None  # The row of a sample with the same text and another annotation, if neither is usual.
    place: str = ""  # `path:line`. Only a report has it, since a report cannot look up a row.

    @property
    def is_weak(self) -> bool:
        """Whether the score is too low to make the sample a suspect."""
        return self.score < SUSPECT


class ConfusedPair(NamedTuple):
    """Two intents or two slots that a model takes for each other."""

    kind: LabelKind
    first: str
    second: str
    first_as_second: int  # Samples that have the first label, and would get the second.
    second_as_first: int
    words: tuple[tuple[str, int], ...]  # Those responsible, each with the confused samples that have it.

    @property
    def samples(self) -> int:
        return self.first_as_second + self.second_as_first


class AuditResult(NamedTuple):
    ranking: Sequence[ScoredSample] = ()  # The likeliest to be wrong first.
    confusions: Sequence[ConfusedPair] = ()  # Of intents and then of slots, the commonest first.
    note: str = ""  # What the audit has left out, if anything.

    def suspects(self) -> Iterator[ScoredSample]:
        return takewhile(lambda scored: not scored.is_weak, self.ranking)

    def for_report(self, place_of: Callable[[int], tuple[Path, int]]) -> "AuditResult":
        """With the first suspects alone, and their places."""
        shown = []
        for suspect in islice(one_for_each_conflict(self.suspects()), _MOST_REPORTED):
            path, line = place_of(suspect.row)
            shown.append(suspect._replace(place=f"{shown_path(path)}:{line + 1}"))
        return self._replace(ranking=shown)


def one_for_each_conflict(ranking: Iterable[ScoredSample]) -> Iterator[ScoredSample]:
    """Of two samples that conflict with each other, only the first."""
    listed: set[tuple[int, int | None]] = set()
    for scored in ranking:
        if (scored.conflict, scored.row) not in listed:
            listed.add((scored.row, scored.conflict))
            yield scored
