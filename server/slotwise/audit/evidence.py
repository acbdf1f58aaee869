"""What the rules, and the people who read their findings, have said about the samples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, no_ints
from slotwise.corpus.sample import Sample
from slotwise.lint.accepted import Accepted
from slotwise.lint.finding import Fix, Severity
from slotwise.lint.linter import Linter
from slotwise.lint.phrasing import COMPARE
from slotwise.lint.rule import rules_named

RULE = "audit"  # Under this name, a sample is recorded as intended.

_MOST_FINDINGS = 30_000


class Objection(NamedTuple):
    rule: str
    is_warning: bool
    message: str
    fix: Sample | None


@dataclass(frozen=True)
class RuleEvidence:
    """Samples are known by their position among those that are audited."""

    objections: Mapping[int, list[Objection]] = field(default_factory=dict)  # The most severe first.
    intended: frozenset[int] = frozenset()
    # Pairs that have one text and two annotations, with no majority. Each side names the other.
    conflicts: Mapping[int, int] = field(default_factory=dict)


def rule_evidence(linter: Linter, rows: Ints) -> RuleEvidence:
    """The evidence about some rows, which are the samples to audit."""
    numbers = np.full(linter.corpus.index.row_count, -1)
    numbers[rows] = np.arange(len(rows))
    # Accepted findings are a baseline for `check`. Nobody may have read them, so they still count here.
    results = Linter(linter.corpus, linter.options, linter.schema, Accepted(linter.corpus)).run()
    rules = rules_named(["slots", "intents", "labels"])
    found = np.concatenate([no_ints(), *(results.of_rule(rule.name) for rule in rules)])
    found = found[(numbers[results.rows[found]] >= 0) & (results.severities[found] <= Severity.INFO)]
    found = found[np.argsort(results.severities[found], kind="stable")[:_MOST_FINDINGS]]

    objections: dict[int, list[Objection]] = {}
    conflicts: dict[int, int] = {}
    for finding in sorted(results.findings(found), key=lambda finding: (finding.severity, finding.rule)):
        assert finding.row is not None
        # In a tie, the rules cannot say which side is right.
        fix = finding.fix.sample if isinstance(finding.fix, Fix) and finding.tied_with is None else None
        if finding.tied_with is not None and (other := numbers.item(finding.tied_with)) >= 0:
            conflicts.setdefault(numbers.item(finding.row), other)
            conflicts.setdefault(other, numbers.item(finding.row))
        message = finding.message.partition(COMPARE)[0]
        objection = Objection(finding.rule, finding.severity <= Severity.WARNING, message, fix)
        objections.setdefault(numbers.item(finding.row), []).append(objection)
    intended = {numbers.item(row) for row in linter.accepted.rows(RULE)}
    return RuleEvidence(objections, frozenset(intended - {-1}), conflicts)
