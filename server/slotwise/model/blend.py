"""Two scorers as one. An encoder knows the language, and the `fast` model remembers the corpus's values."""

from collections.abc import Sequence
from dataclasses import dataclass

from slotwise.model.labels import Example, Labels, Scores, Words
from slotwise.model.scorer import Scorer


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
        return self.main.intent_logits(sentences) + self.weight * self.second.intent_logits(sentences)

    def emissions(self, examples: Sequence[Example]) -> Scores:
        return self.main.emissions(examples) + self.weight * self.second.emissions(examples)

    def files(self) -> dict[str, bytes]:
        return self.main.files() | self.second.files()
