"""Audit a loaded corpus with its settings. The command line, the library, the report and the editors all start here."""

import numpy as np

from slotwise.audit.findings import rule_findings
from slotwise.audit.folds import TooSmallError
from slotwise.audit.ranking import audit
from slotwise.audit.source import AuditOptions
from slotwise.corpus.arrays import Ints
from slotwise.loading.dataset import Dataset
from slotwise.model.scorer import OnProgress, ignore_progress
from slotwise.operations.checking import linter_for
from slotwise.stats.audit_result import AuditResult

QUICK_SAMPLES = 3000


def audit_dataset(
    dataset: Dataset,
    rows: Ints | None = None,
    *,
    kind: str | None = None,
    seed: int | None = None,
    quick: bool = False,
    on_progress: OnProgress = ignore_progress,
) -> AuditResult:
    """Of some rows, or of all. A `quick` audit uses fewer folds, and only a random part of a large corpus."""
    # A transformer takes so long that it must be asked for each time, whatever the settings say.
    model = dataset.settings.values.model.changed(kind=kind or "fast", seed=seed)
    rows, note = dataset.index.rows() if rows is None else rows, ""
    if quick and len(rows) > QUICK_SAMPLES:
        note = f"This audit used a random {QUICK_SAMPLES:,} of the {len(rows):,} samples. Add --audit to use them all."
        rows = rows[np.sort(np.random.default_rng(model.seed).choice(len(rows), QUICK_SAMPLES, replace=False))]
    findings = rule_findings(linter_for(dataset), rows)
    result = audit(dataset.index, rows, findings, AuditOptions(model, quick, on_progress))
    return result._replace(note=f"{note} {result.note}".strip())


def audit_for_report(dataset: Dataset, rows: Ints, *, quick: bool, on_progress: OnProgress) -> AuditResult:
    """A corpus that is too small to audit still gets its report."""
    try:
        return audit_dataset(dataset, rows, quick=quick, on_progress=on_progress).for_report(dataset.place)
    except TooSmallError as error:
        return AuditResult(note=str(error))
