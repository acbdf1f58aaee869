"""Inference in a linear chain of tags, which both taggers train and decode with.

Sentences lie end to end, with one row of `emissions` for each token. Each stands between two `OUTSIDE` tags.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from slotwise.corpus.arrays import Ints, offsets, ranges
from slotwise.model.labels import OUTSIDE, Scores

# No allowed tag is less likely than this beside a token's best, so that products never underflow.
_LOG_FLOOR = -30.0
_NEGLECTED = 0.1  # At most this much probability lies on the paths that the search for the best one skips.


class Lattice:
    """The forward-backward algorithm, on many sentences at once. Minus infinity forbids a tag or a transition."""

    def __init__(self, emissions: Scores, lengths: Sequence[int] | Ints, transitions: Scores) -> None:
        self.bounds = offsets(np.asarray(lengths, np.int64))
        best = emissions.max(axis=1, keepdims=True)
        self._emissions = np.where(np.isneginf(emissions), emissions, np.maximum(emissions - best, _LOG_FLOOR))
        self._transitions = transitions
        self._moves = np.exp(transitions).astype(emissions.dtype)
        self._run()
        self.marginals: Scores = self._before * self._after

    def _run(self) -> None:
        """Tokens are reordered by position, longest sentence first, so that each step is one matrix product."""
        lengths = np.diff(self.bounds)
        longest_first = np.argsort(-lengths, kind="stable")
        widths = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
        sentences = longest_first[ranges(np.zeros_like(widths), widths)]
        positions = np.repeat(np.arange(len(widths)), widths)
        order = self.bounds[sentences] + positions
        steps = list(pairwise(offsets(widths).tolist()))

        weights = np.exp(self._emissions[order])
        weights[positions == lengths[sentences] - 1] *= self._moves[:, OUTSIDE]
        before, after = np.empty_like(weights), np.ones_like(weights)
        scales = np.empty((len(weights), 1), weights.dtype)
        previous = np.zeros((len(lengths), len(self._moves)), weights.dtype)
        previous[:, OUTSIDE] = 1
        for start, end in steps:
            reached = (previous[: end - start] @ self._moves) * weights[start:end]
            scales[start:end] = reached.sum(axis=1, keepdims=True)
            previous = np.divide(reached, scales[start:end], out=before[start:end])
        weights /= scales
        for (start, _), (next_start, next_end) in reversed(list(pairwise(steps))):
            onward = weights[next_start:next_end] * after[next_start:next_end]
            np.matmul(onward, self._moves.T, out=after[start : start + len(onward)])

        restore = np.argsort(order)
        self._before, self._after, self._weights = before[restore], after[restore], weights[restore]
        self.log_totals: Scores = np.bincount(sentences, np.log(scales[:, 0]), len(lengths)).astype(float)

    def best_tags(self, sentence: int) -> list[int]:
        """The Viterbi path, among the tags that have a chance. Those left out are too unlikely to cut every path."""
        own = slice(self.bounds[sentence], self.bounds[sentence + 1])
        marginals = self.marginals[own]
        tags, scores, trail = np.array([OUTSIDE]), np.zeros(1), []
        for row, has_chance in zip(self._emissions[own], marginals > _NEGLECTED / (marginals.size or 1), strict=True):
            before, tags = tags, has_chance.nonzero()[0]
            paths = scores[:, None] + self._transitions[before[:, None], tags]
            trail.append((tags, paths))
            scores = paths.max(axis=0) + row[tags]
        path, place = [], (scores + self._transitions[tags, OUTSIDE]).argmax()
        for tags, paths in reversed(trail):
            path.append(tags.item(place))
            place = paths[:, place].argmax()
        return path[::-1]

    def span_probability(self, sentence: int, start: int, tags: Sequence[int]) -> float:
        """The probability that exactly this slot is there, whatever else is."""
        at = self.bounds.item(sentence) + start
        probability = self._before.item(at, tags[0])
        for tag, next_tag in pairwise(tags):
            at += 1
            probability *= self._moves.item(tag, next_tag) * self._weights.item(at, next_tag)
        onward = self._after.item(at, tags[-1])
        if at + 1 < self.bounds[sentence + 1]:
            inside = tags[0] + 1
            longer = self._weights.item(at + 1, inside) * self._after.item(at + 1, inside)
            onward -= self._moves.item(tags[-1], inside) * longer
        return min(max(float(probability * onward), 0.0), 1.0)

    def log_probability(self, sentence: int, tags: Sequence[int]) -> float:
        """How likely a whole sequence of tags is."""
        if not tags:
            return 0.0
        emitted = self._emissions[self.bounds[sentence] + np.arange(len(tags)), tags].sum()
        moved = self._transitions[[OUTSIDE, *tags], [*tags, OUTSIDE]].sum()
        return float(emitted + moved - self.log_totals[sentence])

    def gradients(self, tags: Ints) -> tuple[Scores, Scores]:
        """Those of the negative log-likelihood of `tags`, by emissions and by transitions. No sentence may be empty."""
        firsts, lasts = self.bounds[:-1], self.bounds[1:] - 1
        previous, previous_tags = np.roll(self._before, 1, axis=0), np.roll(tags, 1)
        previous[firsts] = 0
        previous[firsts, OUTSIDE] = 1
        previous_tags[firsts] = OUTSIDE
        by_emission = self.marginals.copy()
        by_emission[np.arange(len(tags)), tags] -= 1
        by_transition = (previous.T @ (self._weights * self._after)) * self._moves
        np.subtract.at(by_transition, (previous_tags, tags), 1)
        by_transition[:, OUTSIDE] += by_emission[lasts].sum(axis=0)
        return by_emission, by_transition
