"""What the rules have found in the samples, and which samples the user has kept as intended."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, mask_of, no_ints
from slotwise.corpus.sample import Sample
from slotwise.lint.accepted import Accepted
from slotwise.lint.finding import Fix, Severity
from slotwise.lint.linter import Linter
from slotwise.lint.phrasing import COMPARE
from slotwise.lint.rule import rules_named
from slotwise.stats.audit_result import RULE

_MOST_FINDINGS = 30_000


class RuleFinding(NamedTuple):
    is_warning: bool
    message: str
    fix: Sample | None


class RuleFindings(NamedTuple):
    by_row: Mapping[int, list[RuleFinding]] = {}  # The most severe first.
    intended: frozenset[int] = frozenset()
    # Pairs of rows that have one text and two annotations, with no majority. Each side names the other.
    conflicts: Mapping[int, int] = {}


def rule_findings(linter: Linter, rows: Ints) -> RuleFindings:
    is_audited = mask_of(rows, linter.corpus.index.row_count)
    # Accepted findings are a baseline for `check`. Nobody may have read them, so they still count here.
    results = Linter(linter.corpus, linter.options, linter.schema, Accepted(linter.corpus)).run()
    rules = rules_named(["slots", "intents", "labels"])
    found = np.concatenate([no_ints(), *(results.of_rule(rule.name) for rule in rules)])
    found = found[is_audited[results.rows[found]] & (results.severities[found] <= Severity.INFO)]
    found = found[np.argsort(results.severities[found], kind="stable")[:_MOST_FINDINGS]]

    by_row: dict[int, list[RuleFinding]] = {}
    conflicts: dict[int, int] = {}
    for finding in sorted(results.findings(found), key=lambda finding: (finding.severity, finding.rule)):
        assert finding.row is not None
        # In a tie, the rules cannot say which side is right.
        fix = finding.fix.sample if isinstance(finding.fix, Fix) and finding.tied_with is None else None
        if finding.tied_with is not None and is_audited[finding.tied_with]:
            conflicts.setdefault(finding.row, finding.tied_with)
            conflicts.setdefault(finding.tied_with, finding.row)
        message = finding.message.partition(COMPARE)[0]
        by_row.setdefault(finding.row, []).append(RuleFinding(finding.severity <= Severity.WARNING, message, fix))
    return RuleFindings(by_row, frozenset(linter.accepted.rows(RULE)), conflicts)
