"""From features to the probability that an annotation is wrong.

There are two sorts of error, and each has a log-linear model. A *slip* is one careless change, which leaves something
that nobody would mean. A *plausible error* looks reasonable, and may change several things at once.
"""

import math
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from slotwise.audit.candidates import Candidate
from slotwise.audit.counts import Counts
from slotwise.audit.source import EvidenceSource
from slotwise.model.labels import Scores

_FITTED_RATE = 0.03  # The share of wrong samples in the corpora that the weights come from.
_MOST_LOG_ODDS = 30
_FAIR_IMBALANCE = 4

# For slips and for plausible errors: the share of samples expected before a corpus is seen, and the most ever assumed.
USUAL_RATES = np.array([0.01, 0.005])
_HIGHEST_RATES = np.array([0.3, 0.005])
TRUST_IN_CORRECTION = np.array([10, 1])  # A slip has one sure correction. A plausible error has many possible ones.
_PRIOR_SHARE = 0.2
_PRIOR_SAMPLES = 200


def likelihood_ratios(candidate: Candidate, sources: Sequence[EvidenceSource], counts: Counts) -> tuple[float, ...]:
    """For each sort of error: how much likelier it is that the candidate is right than that the sample is."""
    slip = plausible = 0.0
    for source in sources:
        weights, default = _fitted_weights().get(source.name(), {}), [source.default_weight] * 2
        for name, value in source.features(candidate).items():
            for_slips, for_plausible = weights.get(name, default)
            slip += for_slips * value
            plausible += for_plausible * value
    scale = rare_label_discount(candidate, counts) / _FITTED_RATE
    return tuple(scale * math.exp(min(log_odds, _MOST_LOG_ODDS)) for log_odds in (slip, plausible))


def rare_label_discount(candidate: Candidate, counts: Counts) -> float:
    """From 0 to 1. Models often reject a label that they have seen little of, or far less than its replacement."""
    before, after = candidate.given.intents, candidate.corrected.intents
    uses = [counts.kinds[span.kind] for span in candidate.removed]
    uses += [counts.intents[intent] for intent in before if intent not in after]
    seen = min(((count + 0.05) / (count + 2) for count in uses), default=1.0)
    balance = (counts.intent_sets[before] + 1) / (counts.intent_sets[after] + 1) if before else 1
    return seen * math.sqrt(min(_FAIR_IMBALANCE * balance, 1))


def probabilities(ratios: Scores) -> Scores:
    """Given a row for every scored sample. The corpus's own error rates are found by expectation-maximisation."""
    prior = _PRIOR_SAMPLES + _PRIOR_SHARE * len(ratios)
    rates = USUAL_RATES
    for _ in range(20):
        odds = ratios * rates
        errors = odds / (odds.sum(axis=1, keepdims=True) + 1 - rates.sum())
        rates = np.minimum((errors.sum(axis=0) + prior * USUAL_RATES) / (len(ratios) + prior), _HIGHEST_RATES)
    return np.asarray(errors.sum(axis=1))


@cache
def _fitted_weights() -> dict[str, dict[str, list[float]]]:
    """By source and feature. `benchmarks.audit_weights` fits them."""
    return tomllib.loads(files("slotwise.audit").joinpath("weights.toml").read_text("utf-8"))
