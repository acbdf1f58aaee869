"""What the two kinds of model have in common: they score, and `Tagger` decides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from slotwise.model.labels import Example, Labels, Scores, Words


class Scorer(Protocol):
    @property
    def labels(self) -> Labels: ...

    @property
    def transitions(self) -> Scores:
        """The score of each tag after each other one."""

    def intent_logits(self, sentences: Sequence[Words]) -> Scores:
        """A row for each sentence, and a column for each intent."""

    def emissions(self, examples: Sequence[Example]) -> Scores:
        """A row for each word and a column for each tag, given the examples' intents. Their spans are not read."""

    def files(self) -> dict[str, bytes]:
        """What to save, by file name."""


class Progress(NamedTuple):
    stage: str
    done: int
    total: int


OnProgress: TypeAlias = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    pass
