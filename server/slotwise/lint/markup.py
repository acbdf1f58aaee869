"""Faults that a format's reader found, as findings."""

from collections.abc import Iterator

from slotwise.formats.base import Problem, ProblemRule
from slotwise.lint.context import Context
from slotwise.lint.finding import Finding, Severity


def markup_findings(context: Context, rule: ProblemRule, severity: Severity) -> Iterator[Finding]:
    for problem in context.shared(problems):
        if problem.rule == rule:
            yield Finding(rule, severity, problem.range, problem.message, fix=problem.fix)


def problems(context: Context) -> list[Problem]:
    return context.corpus.problems()
