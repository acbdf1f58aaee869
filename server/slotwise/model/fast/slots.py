"""Slots, by a conditional random field."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from slotwise.corpus.arrays import Ints, offsets, ranges
from slotwise.corpus.tokens import fold
from slotwise.model.chain import Lattice
from slotwise.model.fast.features import token_keys
from slotwise.model.fast.lexicon import Lexicon
from slotwise.model.fast.linear import AdaGrad, Linear, Schedule
from slotwise.model.labels import OUTSIDE, EncodedExample, Labels, Scores

_RATE = 0.3
_DAMPING = 1.0
_DROPOUT = 0.4
_MARGIN = 2.0  # By how much the right tag must win in training.
_SHARED_BY_NAME = 1.3
_SHARED_BY_PLACE = 0.2
_SMALL_CORPUS = 2000  # In a larger one, a feature that is seen once is noise.


@dataclass(frozen=True)
class SlotModel:
    lexicon: Lexicon
    linear: Linear
    transitions: Scores

    def emissions(self, examples: Sequence[EncodedExample]) -> Scores:
        rows = self.linear.rows(token_keys(examples, self.lexicon))
        return self.linear.scores(rows.ravel(), np.ones(rows.size, np.float32), np.full(len(rows), rows.shape[1]))


def fit_slots(examples: Sequence[EncodedExample], labels: Labels, schedule: Schedule) -> SlotModel:
    lexicon = Lexicon()
    for example in examples:
        lexicon.count(list(map(fold, example.words)), example.spans)
    min_count = 1 if len(examples) <= _SMALL_CORPUS else 2
    linear, rows = Linear.blank(token_keys(examples, lexicon, training=True), labels.tag_count, min_count)
    tags = np.array([tag for example in examples for tag in example.tags()])
    lengths = np.array([len(example.words) for example in examples], np.int64)
    bounds = offsets(lengths)
    similarity = _tag_similarity(labels)
    optimizer = AdaGrad(linear.weights, _DAMPING)
    transitions = labels.forbidden_transitions.copy()
    transition_squares = np.full_like(transitions, _DAMPING)

    def gradient(gold: Ints, lengths: Ints, rate: float, emissions: Scores) -> Scores:
        emissions[np.arange(len(gold)), gold] -= _MARGIN
        by_emission, by_transition = Lattice(emissions, lengths, transitions).gradients(gold)
        transition_squares[:] += by_transition**2
        transitions[:] -= rate * by_transition / np.sqrt(transition_squares)
        return by_emission @ similarity

    for batch, left in schedule.batches("learning slots", len(examples)):
        tokens = ranges(bounds[batch], bounds[batch + 1])
        used = rows[tokens]
        kept = (used != 0) & (schedule.random.random(used.shape, np.float32) >= _DROPOUT)
        values = np.full(np.count_nonzero(kept), 1 / (1 - _DROPOUT), np.float32)
        rate = _RATE * left
        optimizer.step(
            used[kept], values, kept.sum(axis=1), partial(gradient, tags[tokens], lengths[batch], rate), rate
        )
    return SlotModel(lexicon, linear.rounded(), transitions)


def _tag_similarity(labels: Labels) -> Scores:
    """How far evidence for one tag counts for another: of the same slot, role, part of a dotted name, or place."""
    names = [{*label.split("."), role or label} for label, role in labels.kinds]
    alike = np.array([[len(first & second) / len(first | second) for second in names] for first in names])
    similarity = np.eye(labels.tag_count)
    if names:
        similarity[OUTSIDE, OUTSIDE] += _SHARED_BY_NAME
        similarity[1:, 1:] += _SHARED_BY_NAME * np.kron(alike, np.ones((2, 2)))
        similarity[1:, 1:] += _SHARED_BY_PLACE * np.kron(np.ones_like(alike), np.eye(2))
    return np.asarray(similarity / similarity[-1, -1], np.float32)
