"""The lattice against a sum over every sequence of tags."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slotwise.model.chain import Lattice
from slotwise.model.labels import Labels, Span, span_tags, spans_of

LABELS = Labels((), (("a", None), ("b", None)), False)


def random_scores(seed, lengths):
    chance = np.random.default_rng(seed)
    return 2 * chance.normal(size=(sum(lengths), 5)), chance.normal(size=(5, 5)) + LABELS.forbidden_transitions


def distribution(emissions, transitions):
    weights = {
        tags: np.exp(emissions[np.arange(len(tags)), list(tags)].sum() + transitions[[0, *tags], [*tags, 0]].sum())
        for tags in product(range(5), repeat=len(emissions))
    }
    total = sum(weights.values())
    return {tags: weight / total for tags, weight in weights.items() if weight}


@settings(max_examples=25)
@given(st.integers(0, 1000), st.lists(st.integers(0, 4), min_size=1, max_size=4))
def test_every_answer_equals_the_enumerated_one(seed, lengths):
    emissions, transitions = random_scores(seed, lengths)
    lattice = Lattice(emissions, lengths, transitions)
    for sentence, length in enumerate(lengths):
        rows = slice(*lattice.bounds[sentence : sentence + 2])
        exact = distribution(emissions[rows], transitions)
        best = max(exact, key=exact.get)
        assert lattice.best_tags(sentence) == list(best)
        assert np.exp(lattice.log_probability(sentence, best)) == pytest.approx(exact[best])
        marginals = sum(probability * np.eye(5)[list(tags)] for tags, probability in exact.items())
        assert lattice.marginals[rows] == pytest.approx(marginals)
        for start in range(length):
            for end in range(start + 1, length + 1):
                wanted = sum(p for tags, p in exact.items() if Span(1, start, end) in spans_of(tags))
                assert lattice.span_probability(sentence, start, span_tags(1, end - start)) == pytest.approx(wanted)


def test_gradients_equal_finite_differences():
    lengths, tags = [3, 1, 2], [[1, 2, 0], [3], [0, 1]]
    scores = random_scores(0, lengths)

    def loss():
        lattice = Lattice(scores[0], lengths, scores[1])
        return -sum(lattice.log_probability(number, sequence) for number, sequence in enumerate(tags))

    gradients = Lattice(scores[0], lengths, scores[1]).gradients(np.concatenate(tags))
    for array, gradient in zip(scores, gradients, strict=True):
        for place in np.ndindex(array.shape):
            before = loss()
            array[place] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(gradient[place], abs=1e-4)


def test_extreme_scores_and_long_sentences_stay_finite():
    emissions = np.tile(np.float32([-500, -500, 500, 0, 0]), (3000, 1))
    lattice = Lattice(emissions, [3000], LABELS.forbidden_transitions)
    assert lattice.marginals.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert spans_of(lattice.best_tags(0)) == (Span(0, 0, 3000),)
