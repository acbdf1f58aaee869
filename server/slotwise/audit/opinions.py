"""What a tagger thinks of the annotations that some sentences might have."""

from collections.abc import Iterable, Sequence

import numpy as np

from slotwise.model.decoding import lattice
from slotwise.model.labels import Example, Intents, Scores, Span, Words, spans_of
from slotwise.model.scorer import Scorer

_NEVER = 1e-12


class IntentOpinion:
    def __init__(self, scorer: Scorer, sentences: Iterable[Words]) -> None:
        self._labels = labels = scorer.labels
        self._rows = {words: row for row, words in enumerate(dict.fromkeys(sentences))}
        logits = scorer.intent_logits(list(self._rows)) if labels.intents else np.zeros((len(self._rows), 0))
        self._probabilities = labels.intent_probabilities(logits.astype(np.float64))
        absent = np.log(1 - self._probabilities + _NEVER) * labels.several_intents
        self._gains, self._bases = np.log(self._probabilities + _NEVER) - absent, absent.sum(axis=1)

    def log_probability(self, example: Example) -> float:
        """Zero if it has no intent, since that is a gap and no claim."""
        row = self._rows[example.words]
        gains = [self._gains.item(row, intent) for intent in example.intents]
        return float(self._bases[row] + sum(gains)) if gains else 0.0

    def favourites(self, words: Words, count: int) -> list[Intents]:
        probabilities = self._probabilities[self._rows[words]]
        singles: list[Intents] = [(intent,) for intent in np.argsort(-probabilities)[:count].tolist()]
        return [self._labels.best_intents(probabilities), *singles] if self._labels.several_intents else singles


class SlotOpinion:
    """It knows the examples' words under the examples' intents, with any spans."""

    def __init__(self, scorer: Scorer, examples: Sequence[Example]) -> None:
        self._numbers = {key: number for number, key in enumerate(dict.fromkeys(e[:2] for e in examples))}
        self._lattice = lattice(scorer, [Example(*key) for key in self._numbers])

    def log_probability(self, example: Example) -> float:
        return self._lattice.log_probability(self._numbers[example[:2]], example.tags())

    def marginals(self, example: Example) -> Scores:
        """For each word, the probability of each tag."""
        start = self._lattice.bounds.item(self._numbers[example[:2]])
        return self._lattice.marginals[start : start + len(example.words)]

    def favourite(self, example: Example) -> tuple[Span, ...]:
        return spans_of(self._lattice.best_tags(self._numbers[example[:2]]))
