"""What the two kinds of model have in common: they score, and `TrainedModel` decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from slotwise.model.labels import EncodedExample, Labels, Scores, Words

_NEGLIGIBLE_DOUBT = 0.02


class Scorer(Protocol):
    @property
    def labels(self) -> Labels: ...

    @property
    def transitions(self) -> Scores:
        """The score of each tag after each other one."""

    def intent_logits(self, sentences: Sequence[Words]) -> Scores:
        """A row for each sentence, and a column for each intent."""

    def emissions(self, examples: Sequence[EncodedExample]) -> Scores:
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


@dataclass(frozen=True)
class Ensemble:
    """Two scorers as one. An encoder knows the language, and the `fast` model remembers the corpus's values."""

    main: Scorer
    second: Scorer
    weight: float  # Of the second.

    @property
    def labels(self) -> Labels:
        return self.main.labels

    @property
    def transitions(self) -> Scores:
        return self.main.transitions + self.weight * self.second.transitions

    def intent_logits(self, sentences: Sequence[Words]) -> Scores:
        """Where the second is all but certain, the main one is not asked, which saves half of its time."""
        logits = self.second.intent_logits(sentences)
        probabilities = self.labels.intent_probabilities(logits)
        doubts = np.maximum(np.minimum(probabilities, 1 - probabilities).max(axis=1), 1 - probabilities.max(axis=1))
        if unsure := np.flatnonzero(doubts > _NEGLIGIBLE_DOUBT).tolist():
            logits[unsure] = self.main.intent_logits([sentences[row] for row in unsure]) + self.weight * logits[unsure]
        return logits

    def emissions(self, examples: Sequence[EncodedExample]) -> Scores:
        return self.main.emissions(examples) + self.weight * self.second.emissions(examples)

    def files(self) -> dict[str, bytes]:
        return self.main.files() | self.second.files()
