"""Intents, by logistic regression on TF-IDF word and character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, pairwise

import numpy as np

from slotwise.corpus.arrays import Ints, offsets, ranges
from slotwise.corpus.tokens import fold
from slotwise.model.fast.linear import AdaGrad, Keys, Linear, Schedule, key_of
from slotwise.model.labels import EncodedExample, Labels, Scores, Words

_RATE = 3.0
_DAMPING = 0.01
_DROPOUT = 0.3
_MARGIN = 1.5  # Asked of a sample's own intents if it may have several, since each then has only part of its words.
_CHARACTER_GRAM = 1 << 40  # Marks a key, so that it can weigh less than a word.
_CHARACTER_WEIGHT = 0.5


@dataclass(frozen=True)
class IntentModel:
    linear: Linear
    rarity: Scores  # For each row, the root of its inverse document frequency.

    def logits(self, sentences: Sequence[Words]) -> Scores:
        keys, counts = _sentence_keys(sentences)
        rows = self.linear.rows(keys)
        return self.linear.scores(rows, self.values(keys, rows, counts), counts)

    def values(self, keys: Keys, rows: Ints, counts: Ints) -> Scores:
        """Each sentence is a unit vector. Unknown features count towards its length, so strange text scores low."""
        values = self.rarity[rows] * np.where(keys >= _CHARACTER_GRAM, _CHARACTER_WEIGHT, 1)
        values /= np.repeat(np.sqrt(np.add.reduceat(values**2, offsets(counts)[:-1])), counts)
        return np.where(rows == 0, 0, values).astype(np.float32)


def fit_intents(examples: Sequence[EncodedExample], labels: Labels, schedule: Schedule) -> IntentModel:
    keys, counts = _sentence_keys([example.words for example in examples])
    linear, rows = Linear.blank(keys, len(labels.intents))
    seen = np.bincount(rows[rows != 0], minlength=len(linear.keys))
    model = IntentModel(linear, np.sqrt(1 + np.log((1 + len(examples)) / (1 + seen)), dtype=np.float32))
    values, bounds = model.values(keys, rows, counts), offsets(counts)
    optimizer = AdaGrad(linear.weights, _DAMPING)

    def gradient(batch: Ints, logits: Scores) -> Scores:
        targets = labels.intent_targets([examples[row] for row in batch.tolist()])
        return labels.intent_probabilities(logits - _MARGIN * labels.several_intents * targets) - targets

    for batch, left in schedule.batches("learning intents", len(examples)):
        used = ranges(bounds[batch], bounds[batch + 1])
        kept = (schedule.random.random(len(used), np.float32) >= _DROPOUT) / np.float32(1 - _DROPOUT)
        optimizer.step(rows[used], values[used] * kept, counts[batch], partial(gradient, batch), _RATE * left)
    return IntentModel(linear.rounded(), model.rarity)


def _sentence_keys(sentences: Sequence[Words]) -> tuple[Keys, Ints]:
    """The distinct keys of each sentence, end to end, and how many each has."""
    found = []
    for sentence in sentences:
        words = ["", *map(fold, sentence), ""]
        pairs = (key_of(f"{first} {second}") for first, second in pairwise(words))
        found.append({*chain.from_iterable(map(_word_keys, words)), *pairs})
    return np.fromiter(chain.from_iterable(found), np.uint64), np.array(list(map(len, found)), np.int64)


@lru_cache(1 << 16)
def _word_keys(word: str) -> list[int]:
    padded = f" {word} "
    grams = (padded[start : start + size] for size in (3, 4) for start in range(len(padded) - size + 1))
    return [key_of(word), *(key_of(gram) + _CHARACTER_GRAM for gram in grams)]
