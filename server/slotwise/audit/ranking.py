"""The audit itself: a function of samples and of the rules' evidence, whose result is plain data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from slotwise.audit import weighing
from slotwise.audit.cases import Case, cases
from slotwise.audit.confusions import Confusions, summed
from slotwise.audit.dialogue_states import within_dialogue_states
from slotwise.audit.evidence import RuleEvidence
from slotwise.audit.folds import MIN_TEXTS, TooSmallError, divide
from slotwise.audit.hearing import hearings
from slotwise.audit.reasons import corrected, reason
from slotwise.audit.signals import familiarity, signals
from slotwise.audit.slot_values import SlotValues
from slotwise.corpus.arrays import Ints, Mask, Vocabulary, mask_of
from slotwise.corpus.large import Lazy
from slotwise.corpus.sample import Sample, Scope
from slotwise.lint.attributes import tangles_markup
from slotwise.model.labels import Labels, Scores
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import OnProgress, ignore_progress
from slotwise.stats.doubts import Confusion

SUSPECT = 0.2  # From this score on, a sample is worth a look.

_WORTH_WORDS = 0.002  # Under these odds, a rival is not worth suggesting.
_WARNED = 0.25  # The least score of a sample that a rule warns about.
_FEW_FOLDS = 3
_TOO_FEW = "Its language has too few samples to audit."


class Verdict(NamedTuple):
    number: int  # The sample's position among those that were audited.
    score: float  # An estimate of the probability that its annotation is wrong.
    reason: str
    suggestion: Sample | None

    @property
    def is_weak(self) -> bool:
        """Whether too little speaks against the sample to make it a suspect."""
        return self.score < SUSPECT


@dataclass(frozen=True)
class Audit:
    scores: Scores  # By sample.
    remarks: dict[int, tuple[str, Sample | None]]  # By sample, if there is something to say: a reason and a suggestion.
    judged: Mask  # By sample.
    confusions: list[Confusion]  # Of intents and then of slots, the commonest first.
    why_unjudged: str = "There is no annotation to judge."
    conflicts: Mapping[int, int] = field(default_factory=dict)  # See `RuleEvidence`.
    small_languages: tuple[str, ...] = ()  # Those with too few samples for a model to judge.

    @classmethod
    def of_nothing(cls, size: int, why: str) -> "Audit":
        return cls(np.zeros(size), {}, np.zeros(size, bool), [], why)

    def ranked(self) -> Ints:
        """All samples, the likeliest to be wrong first."""
        return np.argsort(-self.scores, kind="stable")

    def verdict(self, number: int) -> Verdict:
        usual = "Nothing speaks against this annotation." if self.judged[number] else self.why_unjudged
        return Verdict(number, self.scores.item(number), *self.remarks.get(number, (usual, None)))

    def one_for_each_conflict(self, numbers: Iterable[int]) -> Iterator[int]:
        """Some samples, without those that conflict with an earlier one of them."""
        given: set[int] = set()
        for number in numbers:
            other = self.conflicts.get(number)
            if other is None or other not in given or self.conflicts.get(other) != number:
                given.add(number)
                yield number

    def suspects(self) -> list[Verdict]:
        """The samples that are worth a look, the likeliest first."""
        return list(map(self.verdict, self.ranked()[: np.count_nonzero(self.scores >= SUSPECT)].tolist()))


def audit(
    samples: Sequence[Sample],
    evidence: RuleEvidence | None = None,
    options: ModelOptions | None = None,
    report: OnProgress = ignore_progress,
    *,
    quick: bool = False,
    scopes: Sequence[Scope] | None = None,
) -> Audit:
    """Each language is judged alone. Raises `TooSmallError` if all are too small. To cancel, raise from `report`."""
    evidence, options = evidence or RuleEvidence(), options or ModelOptions()
    scopes = scopes or [Scope()] * len(samples)
    languages = Vocabulary[str]()
    language_of = languages.ids(scope.language for scope in scopes)
    result = Audit(np.zeros(len(samples)), {}, np.zeros(len(samples), bool), [], conflicts=evidence.conflicts)
    refusals: dict[str, TooSmallError] = {}
    for number, language in enumerate(languages.by_id or [""]):
        numbers = np.flatnonzero(language_of == number)
        try:
            its_samples, its_scopes = Lazy(samples.__getitem__, numbers), Lazy(scopes.__getitem__, numbers)
            part = _of_one_language(its_samples, its_scopes, _objections_to(numbers, evidence), options, report, quick)
        except TooSmallError as error:
            refusals[language] = error
            result.remarks.update(dict.fromkeys(numbers.tolist(), (_TOO_FEW, None)))
            continue
        result.scores[numbers], result.judged[numbers] = part.scores, part.judged
        result.remarks.update((numbers.item(place), remark) for place, remark in part.remarks.items())
        result.confusions.extend(part.confusions)
    if not result.judged.any():
        if len(refusals) == 1:
            raise refusals.popitem()[1]
        raise TooSmallError(f"An audit needs at least {MIN_TEXTS} different annotated samples in one language.")

    for number, (objection, *_) in evidence.objections.items():
        if objection.is_warning and result.scores[number] < _WARNED:
            # Such samples keep their order among themselves.
            result.scores[number] = _WARNED + result.scores[number] / 100
            result.remarks[number] = objection.message, objection.fix
    for number in evidence.intended:
        result.scores[number], result.remarks[number] = 0, ("Recorded as intended.", None)
    return replace(result, confusions=summed(result.confusions), small_languages=tuple(refusals))


def _objections_to(numbers: Ints, evidence: RuleEvidence) -> RuleEvidence:
    """About some of the samples, by their position among those."""
    objections = (evidence.objections.get(number) for number in numbers.tolist())
    return RuleEvidence({place: found for place, found in enumerate(objections) if found})


def _of_one_language(
    samples: Sequence[Sample],
    scopes: Sequence[Scope],
    evidence: RuleEvidence,
    options: ModelOptions,
    report: OnProgress,
    quick: bool,
) -> Audit:
    folds = divide(samples, options.seed, _FEW_FOLDS if quick or options.kind == "transformer" else None)
    confusions, values = Confusions(folds.labels), SlotValues(samples)
    heard = within_dialogue_states(hearings(samples, folds, evidence, options, report), samples, scopes, folds.labels)
    ratios, remarks = np.zeros((len(samples), 2)), {}
    for case in cases(list(heard), folds, report):
        confusions.add(samples[case.number], case.contest)
        ratios[case.number], remark = _weighed(samples[case.number], case, folds.labels, values)
        if remark:
            remarks[case.number] = remark

    scores = np.zeros(len(samples))
    scores[folds.numbers] = weighing.probabilities(ratios[folds.numbers])
    pairs = confusions.of_intents(folds.training()) + confusions.of_slots()
    return Audit(scores, remarks, mask_of(folds.numbers, len(samples)), pairs)


def _weighed(
    sample: Sample, case: Case, labels: Labels, values: SlotValues
) -> tuple[Scores, tuple[str, Sample | None] | None]:
    """The likelihood ratios of all rivals together, and the strongest rival in words."""
    given, rivals = case.contest.given.example, [rival.example for rival in case.contest.rivals]
    ratios = weighing.likelihood_ratios(signals(case))
    ratios *= [[familiarity(given, rival, case.book)] for rival in rivals]
    best = rivals[weighing.best_rival(ratios)]
    if weighing.usual_odds(ratios).sum() < _WORTH_WORDS:
        return ratios.sum(axis=0), None
    if objection := case.proposed.get(best):
        return ratios.sum(axis=0), (objection.message, objection.fix)
    why, suggestion = reason(sample, given, best, labels, case.book), corrected(sample, given, best, labels, values)
    if tangles_markup(sample, suggestion):
        return ratios.sum(axis=0), (f"{why} The text may hold broken markup, so correct it by hand.", None)
    return ratios.sum(axis=0), (why, suggestion)
