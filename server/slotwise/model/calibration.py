"""Turn a model's own probabilities into the share of such guesses that are right."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

_NEAR_CERTAIN = 1e-6
_PRIOR_STRENGTH = 2.0


class GuessFeatures(NamedTuple):
    """What a guess's confidence is computed from."""

    probability: float
    intent_probability: float = 1.0  # Of the intents that a slot was found under.
    unknown_share: float = 0.0  # Of the words in question.

    def vector(self) -> tuple[float, ...]:
        with_intent = self.probability * self.intent_probability
        return _log_odds(self.probability), _log_odds(with_intent), self.unknown_share, 1.0


class Calibration(Struct, frozen=True):
    """Platt scaling. The default is what holds for most corpora, and little held-out data moves it little."""

    weights: tuple[float, ...] = (0.3, 0.4, 0.0, 0.0)

    @classmethod
    def fit(cls, guesses: Sequence[tuple[GuessFeatures, bool]]) -> "Calibration":
        """From guesses on held-out samples, each with whether it was right."""
        if not guesses:
            return cls()
        features = np.array([guess.vector() for guess, _ in guesses])
        right = np.array([is_right for _, is_right in guesses])
        prior = np.array(cls().weights)
        # Steps under a bound on the curvature cannot overshoot, as Newton's do when every guess is right.
        inverse = np.linalg.inv(features.T @ features / 4 + _PRIOR_STRENGTH * np.eye(len(prior)))
        weights = prior.copy()
        for _ in range(500):
            errors = 0.5 + 0.5 * np.tanh(features @ weights / 2) - right
            weights -= inverse @ (features.T @ errors + _PRIOR_STRENGTH * (weights - prior))
        return cls(tuple(weights.tolist()))

    def confidence(self, guess: GuessFeatures) -> float:
        score = sum(weight * feature for weight, feature in zip(self.weights, guess.vector(), strict=True))
        return 0.5 + 0.5 * math.tanh(score / 2)


def _log_odds(probability: float) -> float:
    return math.log((probability + _NEAR_CERTAIN) / (1 - probability + _NEAR_CERTAIN))
