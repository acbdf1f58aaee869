"""The report on a loaded corpus. The editor, the command line and the library all start here."""

from collections import defaultdict
from collections.abc import Iterable

from slotwise.corpus.arrays import Ints
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.phrasing import COMPARE
from slotwise.loading.dataset import Dataset
from slotwise.model.scorer import OnProgress, ignore_progress
from slotwise.operations.auditing import audit_for_report
from slotwise.operations.checking import findings_on, linter_for
from slotwise.stats.report.page import FindingGroup, report_page
from slotwise.text.ranges import shown_place

_MOST_SHOWN = 30  # Of one rule.


def report_on(
    dataset: Dataset, rows: Ints, title: str, *, audit: bool | None, on_progress: OnProgress = ignore_progress
) -> str:
    """With `audit` true, models judge all samples; with `None`, a random part of a large corpus; with false, none."""
    findings = finding_groups(findings_on(dataset, linter_for(dataset), rows, Severity.WARNING))
    audited = None if audit is False else audit_for_report(dataset, rows, quick=not audit, on_progress=on_progress)
    return report_page(dataset.index, rows, title=title, findings=findings, audit=audited)


def finding_groups(findings: Iterable[Finding]) -> list[FindingGroup]:
    """By rule, errors first."""
    by_rule: dict[tuple[Severity, str], list[tuple[str, str]]] = defaultdict(list)
    for finding in findings:
        message = finding.message.partition(COMPARE)[0]
        by_rule[finding.severity, finding.rule].append((shown_place(finding.range), message))
    groups = sorted(by_rule.items())
    return [FindingGroup(str(severity), rule, len(found), found[:_MOST_SHOWN]) for (severity, rule), found in groups]
