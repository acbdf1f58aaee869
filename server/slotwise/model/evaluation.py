"""Score a tagger against annotated samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from slotwise.corpus.sample import Sample, Slot
from slotwise.errors import SlotwiseError
from slotwise.model.suggestion import Suggestion
from slotwise.model.tagger import Tagger

NOTHING = "(none)"
WRONG_EDGES = "(wrong edges)"

_Place: TypeAlias = tuple[int, int]


@dataclass
class Tally:
    """How many were annotated, how many were predicted, and how many were both."""

    annotated: int = 0
    predicted: int = 0
    right: int = 0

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


class Summary(NamedTuple):
    """A score is None where there is nothing to score."""

    samples: int
    slot_f1: float | None
    intent_accuracy: float | None
    frame_accuracy: float | None


class Quietness(NamedTuple):
    """Of the guesses at or above the threshold: the share that is right, and their number for each annotation."""

    precision: float | None
    coverage: float | None


class Confusion(NamedTuple):
    annotated: str
    predicted: str
    times: int


@dataclass(frozen=True)
class Evaluation:
    overall: Summary
    oov: Summary  # The samples with a word that training never saw.
    ood: Summary  # Those with a pattern that it never saw, going by their annotation.
    slots: dict[str, Tally]
    intents: dict[str, Tally]
    slot_confusions: list[Confusion]
    intent_confusions: list[Confusion]
    threshold: float
    suggested_slots: Quietness
    suggested_intents: Quietness

    def to_json(self) -> dict[str, Any]:
        return {
            **self.overall._asdict(),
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


class _Case(NamedTuple):
    """One sample's annotation and prediction. A sample with no intent is not scored on intents."""

    intents: frozenset[str]
    slots: dict[_Place, str]
    guessed_intents: dict[str, float]
    guessed_slots: dict[_Place, str]
    slot_confidences: list[float]

    @classmethod
    def of(cls, sample: Sample, suggestion: Suggestion) -> "_Case":
        return cls(
            frozenset(sample.intents),
            {_place(sample, slot): slot.label for slot in sample.slots if sample.slot_text(slot).strip()},
            suggestion.intents if sample.intents else {},
            {_place(sample, slot): slot.label for slot in suggestion.slots},
            list(suggestion.slots.values()),
        )

    @property
    def intents_are_right(self) -> bool:
        return self.intents == self.guessed_intents.keys()


def evaluate(tagger: Tagger, samples: Iterable[Sample], threshold: float | None = None) -> Evaluation:
    """The tagger sees each text alone. A slot is right when its label and both of its edges are."""
    samples = list(samples)
    if not any(sample.intents or sample.slots for sample in samples):
        raise SlotwiseError("There is no annotated sample to evaluate on.")
    threshold = tagger.options.threshold if threshold is None else threshold
    cases = list(map(_Case.of, samples, tagger.predict(Sample(sample.text) for sample in samples)))
    novelties = list(map(tagger.novelties, samples))
    slot_guesses = [
        (confidence, case.slots.get(place) == label)
        for case in cases
        for (place, label), confidence in zip(case.guessed_slots.items(), case.slot_confidences, strict=True)
    ]
    intent_guesses = [
        (confidence, intent in case.intents) for case in cases for intent, confidence in case.guessed_intents.items()
    ]
    return Evaluation(
        overall=_summary(cases),
        oov=_summary([case for case, (words, _) in zip(cases, novelties, strict=True) if words]),
        ood=_summary([case for case, (_, patterns) in zip(cases, novelties, strict=True) if patterns]),
        slots=_tallies((case.slots, case.guessed_slots) for case in cases),
        intents=_tallies(({i: i for i in case.intents}, {i: i for i in case.guessed_intents}) for case in cases),
        slot_confusions=_most_common(pair for case in cases for pair in _slot_mistakes(case)),
        intent_confusions=_most_common(
            (", ".join(sorted(case.intents)), ", ".join(sorted(case.guessed_intents)) or NOTHING)
            for case in cases
            if not case.intents_are_right
        ),
        threshold=threshold,
        suggested_slots=_quietness(slot_guesses, sum(len(case.slots) for case in cases), threshold),
        suggested_intents=_quietness(intent_guesses, sum(len(case.intents) for case in cases), threshold),
    )


def _place(sample: Sample, slot: Slot) -> _Place:
    """Space at a slot's edge belongs to no token, so it does not count."""
    value = sample.slot_text(slot)
    return slot.end - len(value.lstrip()), slot.start + len(value.rstrip())


def _summary(cases: Sequence[_Case]) -> Summary:
    right = sum(len(case.slots.items() & case.guessed_slots.items()) for case in cases)
    slots = Tally(sum(len(case.slots) for case in cases), sum(len(case.guessed_slots) for case in cases), right)
    intents = [case.intents_are_right for case in cases if case.intents]
    frames = sum(case.intents_are_right and case.slots == case.guessed_slots for case in cases)
    return Summary(len(cases), slots.f1, _share(sum(intents), len(intents)), _share(frames, len(cases)))


def _tallies(pairs: Iterable[tuple[dict[Any, str], dict[Any, str]]]) -> dict[str, Tally]:
    """By label, the commonest first. Each pair has the annotated and the predicted labels, by their place."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for annotated, predicted in pairs:
        for label in annotated.values():
            tallies[label].annotated += 1
        for place, label in predicted.items():
            tallies[label].predicted += 1
            tallies[label].right += annotated.get(place) == label
    return dict(sorted(tallies.items(), key=lambda item: (-item[1].annotated, item[0])))


def _slot_mistakes(case: _Case) -> Iterable[tuple[str, str]]:
    for place, label in case.slots.items():
        if place not in case.guessed_slots:
            yield label, WRONG_EDGES if _overlaps(place, case.guessed_slots) else NOTHING
        elif case.guessed_slots[place] != label:
            yield label, case.guessed_slots[place]
    yield from ((NOTHING, label) for place, label in case.guessed_slots.items() if not _overlaps(place, case.slots))


def _overlaps(place: _Place, others: Iterable[_Place]) -> bool:
    return any(start < place[1] and place[0] < end for start, end in others)


def _most_common(pairs: Iterable[tuple[str, str]]) -> list[Confusion]:
    return [Confusion(*pair, times) for pair, times in Counter(pairs).most_common()]


def _quietness(guesses: Sequence[tuple[float, bool]], annotated: int, threshold: float) -> Quietness:
    shown = [is_right for confidence, is_right in guesses if confidence >= threshold]
    return Quietness(_share(sum(shown), len(shown)), _share(len(shown), annotated))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
