"""The library's `Tagger`."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Self

from slotwise.corpus.arrays import Ints
from slotwise.corpus.sample import Sample
from slotwise.library.sample import SampleHandle, content, unowned
from slotwise.library.selection import Selection
from slotwise.library.working_copy import WorkingCopy
from slotwise.loading.discovery import absolute
from slotwise.model import storage
from slotwise.model.evaluation import Evaluation
from slotwise.model.suggestion import Suggestion
from slotwise.model.trained import TrainedModel
from slotwise.model.training import train
from slotwise.operations.training import evaluation_on, training_data
from slotwise.text.wording import counted


class Tagger:
    """A trained model, from `Corpus.train` or `Tagger.load`. It takes plain texts, or samples to complete."""

    def __init__(self, trained: TrainedModel) -> None:
        self._trained = trained

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        return cls(storage.load(absolute(folder)))

    def save(self, folder: str | os.PathLike[str]) -> None:
        storage.save(self._trained, absolute(folder))

    def tag(self, text: str | SampleHandle, threshold: float = 0) -> SampleHandle:
        """A new sample with the best guess, less what is under the threshold."""
        return unowned(self.suggest(text, threshold).sample)

    def tag_all(self, texts: Iterable[str | SampleHandle], threshold: float = 0) -> list[SampleHandle]:
        """Like `tag`, and several times as fast for many texts."""
        return [unowned(guess.at_least(threshold).sample) for guess in self._trained.predict(map(_given, texts))]

    def suggest(self, text: str | SampleHandle, threshold: float | None = None) -> Suggestion:
        """What the editor would offer, with confidences, and the words and patterns that training never saw."""
        return self._trained.suggest(_given(text), threshold)

    def evaluate(self, corpus: Selection, threshold: float | None = None, *, keep_learned: bool = False) -> Evaluation:
        """Scores on the corpus's test split, or else on all of it, without the texts that the model was trained on."""
        scores = evaluation_on(self._trained, *corpus._scope, threshold, keep_learned=keep_learned)
        if learned := scores.left_out_as_learned:
            warnings.warn(f"Left out {counted(learned, 'sample')} whose text the model was trained on.", stacklevel=2)
        return scores


def trained_on(copy: WorkingCopy, numbers: Ints, changes: Mapping[str, Any]) -> Tagger:
    data = training_data(copy.loaded, copy.rows(numbers), changes)
    if data.warning:
        warnings.warn(data.warning, stacklevel=3)
    return Tagger(train(data.samples, data.options, data.dev))


def _given(text: str | SampleHandle) -> Sample:
    return content(text if isinstance(text, SampleHandle) else SampleHandle(text))
