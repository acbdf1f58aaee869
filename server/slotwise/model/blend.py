"""Two scorers as one. An encoder knows the language, and the `fast` model remembers the corpus's values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slotwise.model.labels import Example, Labels, Scores, Words
from slotwise.model.scorer import Scorer

_NEGLIGIBLE_DOUBT = 0.02


@dataclass(frozen=True)
class Blend:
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

    def emissions(self, examples: Sequence[Example]) -> Scores:
        return self.main.emissions(examples) + self.weight * self.second.emissions(examples)

    def files(self) -> dict[str, bytes]:
        return self.main.files() | self.second.files()
