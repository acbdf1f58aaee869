"""The audit itself: a function of samples and of the rules' evidence, whose result is plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slotwise.audit import weighing
from slotwise.audit.cases import Case, cases
from slotwise.audit.confusions import Confusions
from slotwise.audit.evidence import RuleEvidence
from slotwise.audit.folds import divide
from slotwise.audit.hearing import hearings
from slotwise.audit.reasons import corrected, reason
from slotwise.audit.signals import familiarity, signals
from slotwise.corpus.arrays import Ints, Mask, mask_of
from slotwise.corpus.sample import Sample
from slotwise.model.labels import Labels, Scores
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import OnProgress, ignore_progress
from slotwise.stats.doubts import Confusion

SUSPECT = 0.2  # From this score on, a sample is worth a look.

_WORTH_WORDS = 0.002  # Under these odds, a rival is not worth suggesting.
_WARNED = 0.25  # The least score of a sample that a rule warns about.
_FEW_FOLDS = 3


class Verdict(NamedTuple):
    number: int  # The sample's position among those that were audited.
    score: float  # An estimate of the probability that its annotation is wrong.
    reason: str
    suggestion: Sample | None


@dataclass(frozen=True)
class Audit:
    scores: Scores  # By sample.
    remarks: dict[int, tuple[str, Sample | None]]  # By sample, if there is something to say: a reason and a suggestion.
    judged: Mask  # By sample.
    confusions: list[Confusion]  # Of intents and then of slots, the commonest first.
    why_unjudged: str = "There is no annotation to judge."

    @classmethod
    def of_nothing(cls, size: int, why: str) -> "Audit":
        return cls(np.zeros(size), {}, np.zeros(size, bool), [], why)

    def ranked(self) -> Ints:
        """All samples, the likeliest to be wrong first."""
        return np.argsort(-self.scores, kind="stable")

    def verdict(self, number: int) -> Verdict:
        usual = "Nothing speaks against this annotation." if self.judged[number] else self.why_unjudged
        return Verdict(number, self.scores.item(number), *self.remarks.get(number, (usual, None)))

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
) -> Audit:
    """Raises `TooSmallError` if the samples are too few. To cancel, raise from `report`."""
    evidence, options = evidence or RuleEvidence(), options or ModelOptions()
    folds = divide(samples, options.seed, _FEW_FOLDS if quick or options.kind == "transformer" else None)
    confusions = Confusions(folds.labels)
    ratios, remarks = np.zeros((len(samples), 2)), {}
    for case in cases(list(hearings(samples, folds, evidence, options, report)), folds, report):
        confusions.add(samples[case.number], case.contest)
        ratios[case.number], remark = _weighed(samples[case.number], case, folds.labels)
        if remark:
            remarks[case.number] = remark

    scores = np.zeros(len(samples))
    scores[folds.numbers] = weighing.probabilities(ratios[folds.numbers])
    for number, (objection, *_) in evidence.objections.items():
        if objection.is_warning and scores[number] < _WARNED:
            # Such samples keep their order among themselves.
            scores[number] = _WARNED + scores[number] / 100
            remarks[number] = objection.message, objection.fix
    for number in evidence.intended:
        scores[number], remarks[number] = 0, ("Recorded as intended.", None)
    pairs = confusions.of_intents(folds.training()) + confusions.of_slots()
    return Audit(scores, remarks, mask_of(folds.numbers, len(samples)), pairs)


def _weighed(sample: Sample, case: Case, labels: Labels) -> tuple[Scores, tuple[str, Sample | None] | None]:
    """The likelihood ratios of all rivals together, and the strongest rival in words."""
    given, rivals = case.contest.given.example, [rival.example for rival in case.contest.rivals]
    ratios = weighing.likelihood_ratios(signals(case))
    ratios *= [[familiarity(given, rival, case.book)] for rival in rivals]
    best = rivals[weighing.best_rival(ratios)]
    if weighing.usual_odds(ratios).sum() < _WORTH_WORDS:
        return ratios.sum(axis=0), None
    if objection := case.proposed.get(best):
        return ratios.sum(axis=0), (objection.message, objection.fix)
    return ratios.sum(axis=0), (reason(sample, given, best, labels, case.book), corrected(sample, given, best, labels))
