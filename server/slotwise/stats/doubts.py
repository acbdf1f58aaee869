"""What an audit has found, as far as a report shows it."""

from collections.abc import Sequence
from typing import NamedTuple

from slotwise.corpus.sample import LabelKind, Sample


class Confusion(NamedTuple):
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


class Suspect(NamedTuple):
    place: str
    sample: Sample
    score: float
    reason: str
    suggestion: Sample | None


class Doubts(NamedTuple):
    suspects: Sequence[Suspect] = ()
    confusions: Sequence[Confusion] = ()
    note: str = ""  # Why there are none, or what they are drawn from.
