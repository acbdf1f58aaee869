"""Cross-validation folds in which no model scores a sample that it has trained on, or a copy of one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Vocabulary, in_batches
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Scope
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError
from slotwise.lint.evidence.copies import copy_groups
from slotwise.model.labels import EncodedExample, Labels
from slotwise.model.options import ModelOptions
from slotwise.model.selection import annotated_places, capped_places
from slotwise.text.wording import counted

MIN_TEXTS = 20
FEWEST_FOLDS = 3

_FOLDS_BY_SIZE = ((500, 8), (2000, 5))
_NOT_LETTERS = re.compile(r"[\W_]+")


class TooSmallError(SlotwiseError):
    """The corpus has too few annotated samples to compare one with the others."""


class Fold(NamedTuple):
    training: list[EncodedExample]  # From all other folds.
    rows: list[int]  # The samples to score, with copies side by side.


class Folds:
    """Each fold has an even share of every intent, and whole groups of copies.

    A *group* is the samples whose texts differ at most in case, spacing, punctuation and one word.
    """

    def __init__(self, index: Index, rows: Ints, labels: Labels, seed: int, most_folds: int | None = None) -> None:
        self.rows = rows[annotated_places(index.samples(rows))]
        samples = index.samples(self.rows)
        groups = _groups(samples)
        firsts = np.unique(groups, return_index=True)[1]
        if len(firsts) < MIN_TEXTS:
            raise TooSmallError(
                f"An audit needs at least {MIN_TEXTS} different annotated samples, and the corpus has"
                f" {counted(len(firsts), 'such sample')}. Add more samples, or run `slotwise check`."
            )
        count = next((count for size, count in _FOLDS_BY_SIZE if len(firsts) <= size), FEWEST_FOLDS)
        self.count = min(count, most_folds or count)
        intents = Vocabulary[tuple[str, ...]]().ids(samples[first].intents for first in firsts.tolist())
        by_intent = np.lexsort((np.random.default_rng(seed).random(len(firsts)), intents))
        self._fold_of_group = np.argsort(by_intent) % self.count
        self.group_of = np.zeros(index.row_count, np.int32)  # By row.
        self.group_of[self.rows] = groups

        # By group: its distinct examples. A large corpus is only learned in part.
        self.training: dict[int, list[EncodedExample]] = {}
        for place in capped_places(samples, ModelOptions(seed=seed)).tolist():
            example = labels.example(samples[place])
            if example.words and example not in self.training.setdefault(groups.item(place), []):
                self.training[groups.item(place)].append(example)
        self.examples = [example for examples in self.training.values() for example in examples]

    def __iter__(self) -> Iterator[Fold]:
        rows = self.rows[np.argsort(self.group_of[self.rows], kind="stable")]
        for number in range(self.count):
            is_held_out = self._fold_of_group == number
            training = [e for group, examples in self.training.items() if not is_held_out[group] for e in examples]
            yield Fold(training, rows[is_held_out[self.group_of[rows]]].tolist())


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
