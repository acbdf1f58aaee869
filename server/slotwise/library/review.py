"""An audit as the library's users get it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from slotwise.audit.ranking import SUSPECT
from slotwise.corpus.arrays import Ints
from slotwise.library.sample import SampleHandle, owned, unowned
from slotwise.library.working_copy import WorkingCopy
from slotwise.operations.auditing import audit_options, audit_rows
from slotwise.stats.doubts import Confusion


class Review(NamedTuple):
    sample: SampleHandle
    score: float
    reason: str
    suggestion: SampleHandle | None

    @property
    def is_weak(self) -> bool:
        """Whether too little speaks against the sample to make it a suspect."""
        return self.score < SUSPECT

    def accept(self) -> None:
        """Give the sample the suggested annotation, if there is one. No file changes until `save`."""
        if self.suggestion is not None:
            self.sample.update(text=self.suggestion.text, intents=self.suggestion.intents, slots=self.suggestion.slots)


class Reviews(list[Review]):
    """One for each sample, the likeliest to be wrong first."""

    def __init__(self, reviews: Iterable[Review], confusions: list[Confusion]) -> None:
        super().__init__(reviews)
        self.confusions = confusions


def reviews(copy: WorkingCopy, numbers: Ints, model: str | None, seed: int | None) -> Reviews:
    """Of some samples, with all of the corpus as evidence."""
    dataset = copy.dataset()
    rows = np.sort(dataset.index.rows())
    result = audit_rows(dataset, rows, audit_options(dataset, model, seed))
    verdicts = map(result.verdict, np.searchsorted(rows, copy.rows_in(dataset, numbers)).tolist())
    found = (
        Review(owned(copy, number), score, reason, unowned(suggestion) if suggestion else None)
        for number, (_, score, reason, suggestion) in zip(numbers.tolist(), verdicts, strict=True)
    )
    return Reviews(sorted(found, key=lambda review: -review.score), result.confusions)
