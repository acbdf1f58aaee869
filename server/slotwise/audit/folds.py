"""Divide a corpus so that no model meets a sample, or a copy of it, that it has learned."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slotwise.corpus.arrays import Ints, Vocabulary, in_batches
from slotwise.corpus.index import Index
from slotwise.corpus.large import Lazy
from slotwise.corpus.sample import Sample, Scope
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError
from slotwise.lint.evidence.copies import copy_groups
from slotwise.model.labels import Example, Labels
from slotwise.model.options import ModelOptions
from slotwise.model.selection import annotated_places, capped_places
from slotwise.text.wording import counted

MIN_TEXTS = 20

_FOLDS_BY_SIZE = ((500, 8), (2000, 5))
_FEWEST_FOLDS = 3
_NOT_LETTERS = re.compile(r"[\W_]+")


class TooSmallError(SlotwiseError):
    """The corpus has too few annotated samples to judge one by the others."""


@dataclass(frozen=True)
class Folds:
    """A *group* is the samples whose texts differ at most in case, spacing, punctuation and one word."""

    labels: Labels
    count: int
    numbers: Ints  # The annotated samples.
    group_of: Ints  # By sample, for those.
    fold_of: Ints  # By group.
    learned: dict[int, list[Example]]  # By group: its distinct examples, if models learn from it.

    def training(self, without: int | None = None) -> list[Example]:
        """What is learned, from all folds or from all but one."""
        return [e for group, examples in self.learned.items() if self.fold_of[group] != without for e in examples]

    def held_out(self, number: int) -> Ints:
        """A fold's samples, with copies side by side."""
        held = self.numbers[self.fold_of[self.group_of[self.numbers]] == number]
        return np.take(held, np.argsort(self.group_of[held], kind="stable"))


def divide(samples: Sequence[Sample], seed: int, most_folds: int | None = None) -> Folds:
    """Each fold gets an even share of every intent."""
    numbers = annotated_places(samples)
    judged = Lazy(samples.__getitem__, numbers)
    groups = _groups(judged)
    firsts = np.unique(groups, return_index=True)[1]
    labels = Labels.of(samples)
    if len(firsts) < MIN_TEXTS:
        raise TooSmallError(
            f"An audit needs at least {MIN_TEXTS} different annotated samples, and the corpus has"
            f" {counted(len(firsts), 'such sample')}. `slotwise check` works on any number."
        )
    count = next((count for size, count in _FOLDS_BY_SIZE if len(firsts) <= size), _FEWEST_FOLDS)
    count = min(count, most_folds or count)
    intents = Vocabulary[tuple[str, ...]]().ids(judged[first].intents for first in firsts.tolist())
    fold_of = np.argsort(np.lexsort((np.random.default_rng(seed).random(len(firsts)), intents))) % count

    learned: dict[int, list[Example]] = {}
    for place in capped_places(judged, ModelOptions(seed=seed)).tolist():
        example = labels.example(judged[place])
        if example.words and example not in learned.setdefault(groups.item(place), []):
            learned[groups.item(place)].append(example)
    group_of = np.zeros(len(samples), np.int32)
    group_of[numbers] = groups
    return Folds(labels, count, numbers, group_of, fold_of, learned)


def _groups(samples: Sequence[Sample]) -> Ints:
    copies = Vocabulary[str]().ids(_NOT_LETTERS.sub("", fold(sample.text)) or sample.text for sample in samples)
    firsts = np.unique(copies, return_index=True)[1]
    if not len(firsts):
        return copies
    index = Index()
    for batch in in_batches(firsts):
        texts = [Sample(samples[place].text) for place in batch.tolist()]
        index.add(texts, 0, batch.tolist(), [None] * len(texts), [Scope()] * len(texts))
    return copy_groups(index, np.arange(len(firsts)))[copies]
