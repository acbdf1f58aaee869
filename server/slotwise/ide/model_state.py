"""A corpus's tagger, and how its training stands."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

from slotwise.corpus.sample import Sample
from slotwise.model.suggestion import Suggestion

if TYPE_CHECKING:  # It brings in SciPy, which the first diagnostics need not wait for.
    from slotwise.model.tagger import Tagger

Stage: TypeAlias = Literal["off", "too-small", "training", "ready", "failed"]

_MOST_REMEMBERED = 5_000


@dataclass(eq=False)
class ModelState:
    stage: Stage = "off"
    message: str = ""
    tagger: "Tagger | None" = None
    _guesses: dict[Sample, Suggestion] = field(default_factory=dict)

    def guesses(self, samples: Sequence[Sample]) -> list[Suggestion]:
        """Editors ask about all the lines in view after each keystroke, so answers are kept."""
        if self.tagger is None:
            return [Suggestion(sample, {}, {}, (), ()) for sample in samples]
        if len(self._guesses) > _MOST_REMEMBERED:
            self._guesses.clear()
        new = [sample for sample in samples if sample not in self._guesses]
        self._guesses.update(zip(new, self.tagger.predict(new), strict=True))
        return [self._guesses[sample] for sample in samples]
