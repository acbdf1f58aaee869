"""An audit as the library's users get it."""

from collections.abc import Iterable
from typing import NamedTuple

from slotwise.corpus.arrays import Ints
from slotwise.library.sample import SampleHandle, owned, unowned
from slotwise.library.working_copy import WorkingCopy
from slotwise.operations.auditing import audit_dataset
from slotwise.stats.audit_result import SUSPECT, ConfusedPair


class Review(NamedTuple):
    """A `ScoredSample` whose sample belongs to the user's corpus, so that it can be changed."""

    sample: SampleHandle
    score: float
    reason: str
    suggestion: SampleHandle | None

    @property
    def is_weak(self) -> bool:
        """Whether the score is too low to make the sample a suspect."""
        return self.score < SUSPECT

    def accept(self) -> None:
        """Give the sample the suggested annotation, if there is one. No file changes until `save`."""
        if self.suggestion is not None:
            self.sample.update(text=self.suggestion.text, intents=self.suggestion.intents, slots=self.suggestion.slots)


class Reviews(list[Review]):
    """One for each sample, the likeliest to be wrong first."""

    def __init__(self, reviews: Iterable[Review], confusions: Iterable[ConfusedPair]) -> None:
        super().__init__(reviews)
        self.confusions = list(confusions)


def reviews(copy: WorkingCopy, numbers: Ints, model: str | None, seed: int | None) -> Reviews:
    """Of some samples, with all of the corpus as evidence."""
    dataset = copy.dataset()
    result = audit_dataset(dataset, kind=model, seed=seed)
    number_of = dict(zip(copy.rows_in(dataset, numbers), numbers.tolist(), strict=True))
    found = []
    for scored in result.ranking:
        if scored.row in number_of:
            suggestion = unowned(scored.suggestion) if scored.suggestion else None
            found.append(Review(owned(copy, number_of[scored.row]), scored.score, scored.reason, suggestion))
    return Reviews(found, result.confusions)
