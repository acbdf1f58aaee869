"""Score a tagger against annotated samples."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

from slotwise.corpus.sample import Sample, Slot
from slotwise.errors import SlotwiseError
from slotwise.model.suggestion import Suggestion
from slotwise.model.trained import TrainedModel

NOTHING = "(none)"
WRONG_EDGES = "(wrong edges)"

_Place: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class LabelScores:
    """How many were annotated, how many were predicted, and how many were both."""

    annotated: int
    predicted: int
    right: int

    @property
    def precision(self) -> float | None:
        return _share(self.right, self.predicted)

    @property
    def recall(self) -> float | None:
        return _share(self.right, self.annotated)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.right, self.annotated + self.predicted)

    def to_json(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


class SubsetScores(NamedTuple):
    """A score is None where there is nothing to score."""

    samples: int
    slot_f1: float | None
    intent_accuracy: float | None
    frame_accuracy: float | None


class ThresholdScores(NamedTuple):
    """Of the guesses at or above the threshold: the share that is right, and their number for each annotation."""

    precision: float | None
    coverage: float | None


class Confusion(NamedTuple):
    annotated: str
    predicted: str
    times: int


@dataclass(frozen=True)
class Evaluation:
    overall: SubsetScores
    oov: SubsetScores  # The samples with a word that training never saw.
    ood: SubsetScores  # Those with a pattern that it never saw, going by their annotation.
    slots: dict[str, LabelScores]
    intents: dict[str, LabelScores]
    slot_confusions: list[Confusion]
    intent_confusions: list[Confusion]
    threshold: float
    suggested_slots: ThresholdScores
    suggested_intents: ThresholdScores
    left_out_as_learned: int = 0  # Samples that were not scored because the model was trained on their text.

    def to_json(self) -> dict[str, Any]:
        return {
            **self.overall._asdict(),
            "left_out_as_learned": self.left_out_as_learned,
            "oov": self.oov._asdict(),
            "ood": self.ood._asdict(),
            "slots": {label: tally.to_json() for label, tally in self.slots.items()},
            "intents": {intent: tally.to_json() for intent, tally in self.intents.items()},
            "slot_confusions": [confusion._asdict() for confusion in self.slot_confusions],
            "intent_confusions": [confusion._asdict() for confusion in self.intent_confusions],
            "threshold": self.threshold,
            "suggested_slots": self.suggested_slots._asdict(),
            "suggested_intents": self.suggested_intents._asdict(),
        }


class _Comparison(NamedTuple):
    """One sample's annotation and prediction, of intents or of slots. The keys are intents, or the places of slots."""

    annotated: dict[Any, str]
    predicted: dict[Any, str]
    confidences: list[float]  # Of each prediction.

    @property
    def is_right(self) -> bool:
        return self.annotated == self.predicted

    def at_least(self, threshold: float) -> "_Comparison":
        is_shown = (confidence >= threshold for confidence in self.confidences)
        return self._replace(predicted=dict(compress(self.predicted.items(), is_shown)))


def evaluate(tagger: TrainedModel, samples: Iterable[Sample], threshold: float | None = None) -> Evaluation:
    """The tagger sees each text alone. A slot is right when its label and both of its edges are."""
    samples = list(samples)
    if not any(sample.intents or sample.slots for sample in samples):
        raise SlotwiseError("There is no annotated sample to evaluate on.")
    least = tagger.options.threshold if threshold is None else threshold
    slots, intents, has_oov, has_ood = [], [], [], []
    for sample, suggestion in zip(samples, tagger.predict(Sample(sample.text) for sample in samples), strict=True):
        slots.append(_compare_slots(sample, suggestion))
        intents.append(_compare_intents(sample, suggestion))
        new_words, new_patterns = tagger.novelties(sample)
        has_oov.append(bool(new_words))
        has_ood.append(bool(new_patterns))
    return Evaluation(
        overall=_subset_scores(slots, intents),
        oov=_subset_scores(list(compress(slots, has_oov)), list(compress(intents, has_oov))),
        ood=_subset_scores(list(compress(slots, has_ood)), list(compress(intents, has_ood))),
        slots=_by_label(slots),
        intents=_by_label(intents),
        slot_confusions=_commonest(mistake for each in slots for mistake in _slot_mistakes(each)),
        intent_confusions=_commonest(_intent_mistake(each) for each in intents if not each.is_right),
        threshold=least,
        suggested_slots=_threshold_scores(slots, least),
        suggested_intents=_threshold_scores(intents, least),
    )


def _compare_slots(sample: Sample, suggestion: Suggestion) -> _Comparison:
    annotated = {_place(sample, slot): slot.label for slot in sample.slots if sample.slot_text(slot).strip()}
    predicted = {_place(sample, slot): slot.label for slot in suggestion.slots}
    return _Comparison(annotated, predicted, list(suggestion.slots.values()))


def _compare_intents(sample: Sample, suggestion: Suggestion) -> _Comparison:
    """A sample with no intent is not scored on intents."""
    guesses = suggestion.intents if sample.intents else {}
    annotated, predicted = ({intent: intent for intent in each} for each in (sample.intents, guesses))
    return _Comparison(annotated, predicted, list(guesses.values()))


def _subset_scores(slots: list[_Comparison], intents: list[_Comparison]) -> SubsetScores:
    intents_right = [each.is_right for each in intents if each.annotated]
    frames_right = sum(slot.is_right and intent.is_right for slot, intent in zip(slots, intents, strict=True))
    intent_accuracy = _share(sum(intents_right), len(intents_right))
    return SubsetScores(len(slots), _total(slots).f1, intent_accuracy, _share(frames_right, len(slots)))


def _threshold_scores(comparisons: list[_Comparison], threshold: float) -> ThresholdScores:
    total = _total([each.at_least(threshold) for each in comparisons])
    return ThresholdScores(total.precision, _share(total.predicted, total.annotated))


def _total(comparisons: list[_Comparison]) -> LabelScores:
    return LabelScores(
        annotated=sum(len(each.annotated) for each in comparisons),
        predicted=sum(len(each.predicted) for each in comparisons),
        right=sum(len(each.annotated.items() & each.predicted.items()) for each in comparisons),
    )


def _by_label(comparisons: list[_Comparison]) -> dict[str, LabelScores]:
    """The commonest label first."""
    annotated = Counter(label for each in comparisons for label in each.annotated.values())
    predicted = Counter(label for each in comparisons for label in each.predicted.values())
    right = Counter(label for each in comparisons for _, label in each.annotated.items() & each.predicted.items())
    labels = sorted(annotated | predicted, key=lambda label: (-annotated[label], label))
    return {label: LabelScores(annotated[label], predicted[label], right[label]) for label in labels}


def _commonest(mistakes: Iterable[tuple[str, str]]) -> list[Confusion]:
    return [Confusion(*pair, times) for pair, times in Counter(mistakes).most_common()]


def _intent_mistake(intents: _Comparison) -> tuple[str, str]:
    return ", ".join(sorted(intents.annotated)), ", ".join(sorted(intents.predicted)) or NOTHING


def _place(sample: Sample, slot: Slot) -> _Place:
    """Space at a slot's edge belongs to no token, so it does not count."""
    value = sample.slot_text(slot)
    return slot.end - len(value.lstrip()), slot.start + len(value.rstrip())


def _slot_mistakes(slots: _Comparison) -> Iterable[tuple[str, str]]:
    for place, label in slots.annotated.items():
        if place not in slots.predicted:
            yield label, WRONG_EDGES if _overlaps(place, slots.predicted) else NOTHING
        elif slots.predicted[place] != label:
            yield label, slots.predicted[place]
    yield from ((NOTHING, label) for place, label in slots.predicted.items() if not _overlaps(place, slots.annotated))


def _overlaps(place: _Place, others: Iterable[_Place]) -> bool:
    return any(start < place[1] and place[0] < end for start, end in others)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
