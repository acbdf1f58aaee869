"""Put each sample before models that have not seen it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from slotwise.audit.evidence import Objection, RuleEvidence
from slotwise.audit.folds import Folds
from slotwise.audit.rivals import Contest, contests
from slotwise.corpus.arrays import Ints, offsets
from slotwise.corpus.sample import Sample
from slotwise.model import kinds
from slotwise.model.labels import Example, Labels
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import OnProgress, Progress, Scorer

_BATCH_CHARACTERS = 30_000
# To tell good annotations from bad takes less training than to annotate.
_ENOUGH_LESSONS = 7000
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 12


class Hearing(NamedTuple):
    """A sample that has rivals."""

    number: int
    contest: Contest
    proposed: dict[Example, Objection]


def hearings(
    samples: Sequence[Sample], folds: Folds, evidence: RuleEvidence, options: ModelOptions, report: OnProgress
) -> Iterator[Hearing]:
    """Copies of one text come side by side."""

    def heard(numbers: list[int], scorers: list[Scorer]) -> list[Hearing]:
        examples = [folds.labels.example(samples[number]) for number in numbers]
        objections = (evidence.objections.get(number, []) for number in numbers)
        proposed = [_proposed(*each, folds.labels) for each in zip(examples, objections, strict=True)]
        with threadpool_limits(1, "blas"):
            found = contests(examples, list(map(list, proposed)), scorers)
        return [Hearing(*each) for each in zip(numbers, found, proposed, strict=True)]

    for fold in range(folds.count):
        part, numbers = f"part {fold + 1} of {folds.count}", folds.held_out(fold)
        scorers = _trained(folds.training(fold), folds.labels, options, part, report)
        for batch in _batches(samples, numbers):
            report(Progress(f"{part}: judging samples", batch.item(0) + 1, len(numbers)))
            yield from (hearing for hearing in heard(numbers[batch].tolist(), scorers) if hearing.contest.rivals)


def _trained(
    examples: list[Example], labels: Labels, options: ModelOptions, part: str, report: OnProgress
) -> list[Scorer]:
    """Beside a transformer, the fast tagger gives an opinion of its own, since their mistakes differ."""
    epochs = min(max(round(_ENOUGH_LESSONS / (len(examples) or 1)), _FEWEST_EPOCHS), _MOST_EPOCHS)
    panel = [ModelOptions(seed=options.seed, epochs=epochs)]
    if options.kind == "transformer":
        brief = epochs if epochs == _FEWEST_EPOCHS else None
        panel.insert(0, options.changed(fast_weight=0, epochs=options.epochs or brief))

    def report_part(step: Progress) -> None:
        report(step._replace(stage=f"{part}: {step.stage}"))

    return [kinds.fit(examples, labels, each, None, report_part) for each in panel]


def _batches(samples: Sequence[Sample], numbers: Ints) -> list[Ints]:
    """Runs of positions whose texts together are short enough for memory."""
    starts = offsets(np.array([len(samples[number].text) for number in numbers], np.int64))[:-1]
    cuts = np.flatnonzero(np.diff(starts // _BATCH_CHARACTERS)) + 1
    return np.split(np.arange(len(numbers)), cuts)


def _proposed(given: Example, objections: list[Objection], labels: Labels) -> dict[Example, Objection]:
    """The rules' fixes, as far as a model can tell them from the given annotation and knows their labels."""
    fixes = ((labels.example(each.fix), each) for each in reversed(objections) if each.fix)
    return {
        fix: objection
        for fix, objection in fixes
        if fix != given
        and fix.words == given.words
        and bool(fix.intents) >= bool(given.intents)
        and all(span.kind is not None for span in fix.spans)
    }
