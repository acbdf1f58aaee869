"""What a tagger says of one sample."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from slotwise.corpus.sample import Sample, Slot


class Stretch(NamedTuple):
    """A part of a sample's text, in code points."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Suggestion:
    """`intents` and `slots` are what is added to `given`, each with its confidence from 0 to 1."""

    given: Sample
    intents: dict[str, float]
    slots: dict[Slot, float]
    oov: tuple[Stretch, ...]  # Words that training never saw.
    ood: tuple[Stretch, ...]  # Patterns that training never saw.

    @property
    def is_empty(self) -> bool:
        return not self.intents and not self.slots

    @property
    def sample(self) -> Sample:
        """The sample once the suggestion is accepted."""
        intents = (*self.given.intents, *self.intents)
        return self.given.replace(intents=intents).with_slots([*self.given.slots, *self.slots])

    @property
    def confidence(self) -> float:
        """That of the least certain addition."""
        return min([*self.intents.values(), *self.slots.values()], default=1.0)

    def at_least(self, threshold: float) -> "Suggestion":
        """Without the additions that are less certain than this."""
        return replace(
            self,
            intents={intent: confidence for intent, confidence in self.intents.items() if confidence >= threshold},
            slots={slot: confidence for slot, confidence in self.slots.items() if confidence >= threshold},
        )

    def to_json(self) -> dict[str, Any]:
        sample = self.sample
        result = sample.to_json()
        for slot, entry in zip(sample.slots, result["slots"], strict=True):
            entry["confidence"] = round(self.slots.get(slot, 1.0), 4)
        return result | {
            "confidence": round(self.confidence, 4),
            "intent_confidences": {intent: round(self.intents.get(intent, 1.0), 4) for intent in sample.intents},
            "oov": [word.text for word in self.oov],
            "ood": [pattern.text for pattern in self.ood],
        }
