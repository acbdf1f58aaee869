"""From signals to the probability that an annotation is wrong.

There are two sorts of error. A *slip* is one careless change, which leaves something that nobody would mean.
A *misreading* is plausible, and may change several things at once. `benchmarks.audit_weights` fits the weights.
"""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np

from slotwise.audit.signals import NAMES
from slotwise.model.labels import Scores

_FITTED_RATE = 0.03  # The share of spoiled samples in the corpora that the weights come from.
_MOST_LOG_ODDS = 30

# For slips and for misreadings: the share of samples expected before a corpus is seen, and the most ever assumed.
_USUAL_RATES = np.array([0.01, 0.005])
_HIGHEST_RATES = np.array([0.3, 0.005])
_TRUST_IN_CORRECTION = np.array([10, 1])  # What mends a slip is small and sure. A misreading has many rivals.
_PRIOR_SHARE = 0.2
_PRIOR_SAMPLES = 200


def likelihood_ratios(signals: list[list[float]]) -> Scores:
    """For each rival and each sort of error: how much likelier the sample is as such an error than as it stands."""
    return np.asarray(np.exp(np.minimum(np.array(signals) @ _weights(), _MOST_LOG_ODDS)) / _FITTED_RATE)


def usual_odds(ratios: Scores) -> Scores:
    """The odds of an error, before the corpus's own rates are known."""
    return np.asarray(ratios @ _USUAL_RATES)


def best_rival(ratios: Scores) -> int:
    return int((ratios @ _TRUST_IN_CORRECTION).argmax())


def probabilities(ratios: Scores) -> Scores:
    """Given a row for every judged sample. The corpus's own rates are found by expectation-maximisation."""
    prior = _PRIOR_SAMPLES + _PRIOR_SHARE * len(ratios)
    rates = _USUAL_RATES
    for _ in range(20):
        odds = ratios * rates
        errors = odds / (odds.sum(axis=1, keepdims=True) + 1 - rates.sum())
        rates = np.minimum((errors.sum(axis=0) + prior * _USUAL_RATES) / (len(ratios) + prior), _HIGHEST_RATES)
    return np.asarray(errors.sum(axis=1))


@cache
def _weights() -> Scores:
    table = tomllib.loads(files("slotwise.audit").joinpath("weights.toml").read_text("utf-8"))
    return np.array([table[name] for name in NAMES])
