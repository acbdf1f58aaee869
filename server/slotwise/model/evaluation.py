"""Score a tagger against annotated samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import compress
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

    def add(self, annotated: Mapping[Any, str], predicted: Mapping[Any, str]) -> None:
        self.annotated += len(annotated)
        self.predicted += len(predicted)
        self.right += len(annotated.items() & predicted.items())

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


@dataclass
class _Totals:
    samples: int = 0
    frames: int = 0
    slots: Tally = field(default_factory=Tally)
    intents: Tally = field(default_factory=Tally)  # Of whole sets of intents.

    def add(self, case: _Case) -> None:
        self.samples += 1
        self.frames += case.intents_are_right and case.slots == case.guessed_slots
        self.slots.add(case.slots, case.guessed_slots)
        self.intents.annotated += bool(case.intents)
        self.intents.right += bool(case.intents) and case.intents_are_right

    @property
    def summary(self) -> Summary:
        return Summary(self.samples, self.slots.f1, self.intents.recall, _share(self.frames, self.samples))


class _Labelling:
    """The scores of slots, or of intents."""

    def __init__(self) -> None:
        self._by_label: dict[str, Tally] = defaultdict(Tally)
        self._shown = Tally()
        self.mistakes: Counter[tuple[str, str]] = Counter()

    def add(self, annotated: Mapping[Any, str], predicted: Mapping[Any, str], is_shown: Iterable[bool]) -> None:
        """The labels are by their place."""
        for label in annotated.values():
            self._by_label[label].annotated += 1
        for place, label in predicted.items():
            self._by_label[label].predicted += 1
            self._by_label[label].right += annotated.get(place) == label
        self._shown.add(annotated, dict(compress(predicted.items(), is_shown)))

    @property
    def tallies(self) -> dict[str, Tally]:
        return dict(sorted(self._by_label.items(), key=lambda item: (-item[1].annotated, item[0])))

    @property
    def confusions(self) -> list[Confusion]:
        return [Confusion(*pair, times) for pair, times in self.mistakes.most_common()]

    @property
    def quietness(self) -> Quietness:
        return Quietness(self._shown.precision, _share(self._shown.predicted, self._shown.annotated))


def evaluate(tagger: Tagger, samples: Iterable[Sample], threshold: float | None = None) -> Evaluation:
    """The tagger sees each text alone. A slot is right when its label and both of its edges are."""
    samples = list(samples)
    if not any(sample.intents or sample.slots for sample in samples):
        raise SlotwiseError("There is no annotated sample to evaluate on.")
    least = tagger.options.threshold if threshold is None else threshold
    overall, oov, ood, slots, intents = _Totals(), _Totals(), _Totals(), _Labelling(), _Labelling()
    for sample, suggestion in zip(samples, tagger.predict(Sample(sample.text) for sample in samples), strict=True):
        case = _Case.of(sample, suggestion)
        for totals in (overall, *compress((oov, ood), tagger.novelties(sample))):
            totals.add(case)
        slots.add(case.slots, case.guessed_slots, (confidence >= least for confidence in case.slot_confidences))
        slots.mistakes.update(_slot_mistakes(case))
        given, guessed = ({intent: intent for intent in each} for each in (case.intents, case.guessed_intents))
        intents.add(given, guessed, (confidence >= least for confidence in case.guessed_intents.values()))
        if not case.intents_are_right:
            intents.mistakes[", ".join(sorted(given)), ", ".join(sorted(guessed)) or NOTHING] += 1
    return Evaluation(
        overall=overall.summary,
        oov=oov.summary,
        ood=ood.summary,
        slots=slots.tallies,
        intents=intents.tallies,
        slot_confusions=slots.confusions,
        intent_confusions=intents.confusions,
        threshold=least,
        suggested_slots=slots.quietness,
        suggested_intents=intents.quietness,
    )


def _place(sample: Sample, slot: Slot) -> _Place:
    """Space at a slot's edge belongs to no token, so it does not count."""
    value = sample.slot_text(slot)
    return slot.end - len(value.lstrip()), slot.start + len(value.rstrip())


def _slot_mistakes(case: _Case) -> Iterable[tuple[str, str]]:
    for place, label in case.slots.items():
        if place not in case.guessed_slots:
            yield label, WRONG_EDGES if _overlaps(place, case.guessed_slots) else NOTHING
        elif case.guessed_slots[place] != label:
            yield label, case.guessed_slots[place]
    yield from ((NOTHING, label) for place, label in case.guessed_slots.items() if not _overlaps(place, case.slots))


def _overlaps(place: _Place, others: Iterable[_Place]) -> bool:
    return any(start < place[1] and place[0] < end for start, end in others)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
