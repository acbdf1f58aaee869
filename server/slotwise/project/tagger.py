"""The library's `Tagger`."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Self

from slotwise.corpus import sample as model
from slotwise.corpus.arrays import Ints
from slotwise.model import storage, tagger
from slotwise.model.evaluation import Evaluation, evaluate
from slotwise.model.selection import evaluation_samples, training_samples
from slotwise.model.suggestion import Suggestion
from slotwise.model.training import train
from slotwise.project.discovery import absolute
from slotwise.project.handles import Sample, content, unowned
from slotwise.project.selection import Selection
from slotwise.project.working_copy import WorkingCopy


class Tagger:
    """A trained model, from `Corpus.train` or `Tagger.load`. It takes plain texts, or samples to complete."""

    def __init__(self, trained: tagger.Tagger) -> None:
        self._trained = trained

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        return cls(storage.load(absolute(folder)))

    def save(self, folder: str | os.PathLike[str]) -> None:
        storage.save(self._trained, absolute(folder))

    def tag(self, text: str | Sample, threshold: float = 0) -> Sample:
        """A new sample with the best guess, less what is under the threshold."""
        return unowned(self.suggest(text, threshold).sample)

    def tag_all(self, texts: Iterable[str | Sample], threshold: float = 0) -> list[Sample]:
        """Like `tag`, and several times as fast for many texts."""
        return [unowned(guess.at_least(threshold).sample) for guess in self._trained.predict(map(_given, texts))]

    def suggest(self, text: str | Sample, threshold: float | None = None) -> Suggestion:
        """What the editor would offer, with confidences, and the words and patterns that training never saw."""
        return self._trained.suggest(_given(text), threshold)

    def evaluate(self, corpus: Selection, threshold: float | None = None) -> Evaluation:
        """Scores on the corpus's test split, if it has one, and else on all of it."""
        return evaluate(self._trained, evaluation_samples(*corpus._scope), threshold)


def trained_on(copy: WorkingCopy, numbers: Ints, changes: Mapping[str, Any]) -> Tagger:
    options = copy.dataset().documents[0].source.settings.values.model.changed(**changes)
    samples, dev = training_samples(copy.index, copy.rows(numbers))
    return Tagger(train(samples, options, dev))


def _given(text: str | Sample) -> model.Sample:
    return content(text if isinstance(text, Sample) else Sample(text))
