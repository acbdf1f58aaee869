"""Audit loaded corpora with their settings. The editor, the command line and the library all start here."""

from itertools import islice

import numpy as np

from slotwise.audit.evidence import rule_evidence
from slotwise.audit.folds import TooSmallError
from slotwise.audit.ranking import Audit, audit
from slotwise.corpus.arrays import Ints
from slotwise.corpus.large import Lazy
from slotwise.loading.dataset import Dataset
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import OnProgress, ignore_progress
from slotwise.operations.checking import linter_for
from slotwise.stats.doubts import Doubts, Suspect
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted

QUICK_SAMPLES = 3000

_REPORTED_SUSPECTS = 30


def audit_options(dataset: Dataset, kind: str | None = None, seed: int | None = None) -> ModelOptions:
    """The corpus's own, except that a transformer takes so long that it must be asked for each time."""
    options = dataset.settings.values.model
    return options.changed(kind=kind or "fast", seed=seed)


def audit_rows(
    dataset: Dataset, rows: Ints, options: ModelOptions, report: OnProgress = ignore_progress, *, quick: bool = False
) -> Audit:
    """Sample `n` of the result is `rows[n]`."""
    evidence = rule_evidence(linter_for(dataset), rows)
    scopes = Lazy(dataset.index.scope_of, rows)
    return audit(dataset.index.samples(rows), evidence, options, report, quick=quick, scopes=scopes)


def doubts_about(dataset: Dataset, rows: Ints, *, whole: bool = False, report: OnProgress = ignore_progress) -> Doubts:
    """For a report. Unless `whole`, a large corpus is judged by a random part of it."""
    options, note = audit_options(dataset), ""
    if len(rows) > QUICK_SAMPLES and not whole:
        note = f"From a random {QUICK_SAMPLES:,} of the {counted(len(rows), 'sample')}; --audit judges all, and better."
        rows = rows[np.sort(np.random.default_rng(options.seed).choice(len(rows), QUICK_SAMPLES, replace=False))]
    try:
        result = audit_rows(dataset, rows, options, report, quick=not whole)
    except TooSmallError as error:
        return Doubts(note=str(error))
    suspects = []
    numbers = result.one_for_each_conflict(verdict.number for verdict in result.suspects())
    for number, score, reason, suggestion in map(result.verdict, islice(numbers, _REPORTED_SUSPECTS)):
        path, line = dataset.place(row := rows.item(number))
        suspects.append(Suspect(f"{shown_path(path)}:{line + 1}", dataset.index.sample(row), score, reason, suggestion))
    return Doubts(suspects, result.confusions, f"{note} {unjudged_languages(result)}".strip())


def unjudged_languages(result: Audit) -> str:
    """A sentence about the languages that no model has judged, if there are any."""
    names = ", ".join(f"`{language}`" if language else "the unnamed one" for language in result.small_languages)
    return names and f"Only the rules have judged these languages, which have too few samples for a model: {names}."
