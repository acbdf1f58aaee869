"""Run the rules on a corpus, again after each edit."""

from collections.abc import Callable, Collection, Hashable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from cachetools import FIFOCache

from slotwise.corpus.arrays import Ints, Mask, mask_of, no_ints, offsets
from slotwise.corpus.schema import Schema
from slotwise.formats.base import Part
from slotwise.lint.accepted import Accepted
from slotwise.lint.candidates import Flagged, Judge
from slotwise.lint.context import Lintable, RuleContext
from slotwise.lint.evidence.positions import have_any_intent
from slotwise.lint.finding import Finding, Report, Severity, tangles_markup
from slotwise.lint.options import LintOptions, RuleOptions
from slotwise.lint.phrasing import compare
from slotwise.lint.rule import Rule
from slotwise.text.ranges import Range

_MAX_REPORTS = 20_000
_NO_FINDING = 0  # In place of a severity.
_SEVERITIES = {int(severity): severity for severity in Severity}
_Reports: TypeAlias = FIFOCache[Hashable, Report]


class _RuleFindings(NamedTuple):
    rule: str
    flagged: list[Flagged]
    firsts: Ints  # Where the candidates of each start among all of the rule's.
    # One element for each finding.
    candidate: Ints  # Its number among all of the rule's candidates.
    rows: Ints
    severities: Ints
    tied_with: Ints


class Linter:
    """Keep one for as long as the corpus is loaded: later runs cost only what the edits touched."""

    def __init__(self, corpus: Lintable, options: LintOptions, schema: Schema | None, accepted: Accepted) -> None:
        self.corpus, self.options, self.schema, self.accepted = corpus, options, schema, accepted
        self._rules = [(rule, options.of(rule)) for rule in options.enabled()]
        self._evidence: dict[Hashable, Any] = {}
        self._judgements: dict[Hashable, dict[bytes, int]] = {}
        self._reports: _Reports = FIFOCache(_MAX_REPORTS)

    def run(self) -> "Results":
        """The results hold until the next edit."""
        computed: dict[Hashable, Any] = {}
        by_rule, markup = [], []
        for rule, options in self._rules:
            flagged = []
            context = RuleContext(self.corpus, self.schema, options.sensitivity or 1, self._evidence, computed)
            for item in rule.check(context):
                if isinstance(item, Finding):
                    severity = Severity(int(_adjusted(np.array(item.severity), rule, options)))
                    markup += [] if self.accepted.has_markup(item) else [item._replace(severity=severity)]
                elif item.candidates.rows.size:
                    flagged.append(item)
            if flagged:
                by_rule.append(self._findings_of(rule, flagged, options))
        return Results(self.corpus, by_rule, markup, self._reports)

    def _findings_of(self, rule: Rule, flagged: list[Flagged], options: RuleOptions) -> _RuleFindings:
        """The candidates that the rule judges to be findings, and that the settings do not silence."""
        index, rows = self.corpus.index, np.concatenate([item.candidates.rows for item in flagged])
        firsts = offsets(np.array([len(item.candidates.rows) for item in flagged]))
        severities, tied_with, labels = np.full((3, len(rows)), -1, np.int32)
        for item, (start, end) in zip(flagged, pairwise(firsts.tolist()), strict=True):
            columns, severity = item.candidates.columns, item.severity
            severities[start:end] = self._judged(rule, item, severity, options) if callable(severity) else int(severity)
            for column, name in ((tied_with, "tied_with"), (labels, "label")):
                if name in columns:
                    column[start:end] = columns[name]
        is_kept = severities != _NO_FINDING
        if accepted := self.accepted.rows(rule.name):
            is_kept &= ~np.isin(rows, accepted) & ~np.isin(tied_with, accepted)
        if options.allow:
            allowed_labels = [index.labels[name] for name in options.allow if name in index.labels]
            is_kept &= ~have_any_intent(index, rows, options.allow) & ~np.isin(labels, allowed_labels)
        kept = np.flatnonzero(is_kept)
        severities = _adjusted(severities[kept], rule, options)
        return _RuleFindings(rule.name, flagged, firsts, kept, rows[kept], severities, tied_with[kept])

    def _judged(self, rule: Rule, flagged: Flagged, judge: Judge, options: RuleOptions) -> list[int]:
        """A rule's function is asked only about the records that the last run did not have."""
        candidates, sensitivity = flagged.candidates, options.sensitivity or 1
        question = (rule.name, judge, flagged.describe, sensitivity)
        known, keys = self._judgements.get(question, {}), candidates.keys(with_scores=True)
        if new := [number for number, key in enumerate(keys) if key not in known]:
            unjudged = candidates.only(np.array(new))
            for place, number in enumerate(new):
                known[keys[number]] = judge(unjudged.record(place), sensitivity) or _NO_FINDING
        severities = [known[key] for key in keys]
        self._judgements[question] = dict(zip(keys, severities, strict=True))
        return severities


class Results:
    """All findings as arrays. `findings` puts the wanted ones into words, which is the costly part."""

    def __init__(self, corpus: Lintable, by_rule: list[_RuleFindings], markup: list[Finding], reports: _Reports):
        self._corpus, self._by_rule, self._reports = corpus, by_rule, reports
        self._bounds = offsets(np.array([len(item.rows) for item in by_rule], np.int64))
        self.markup = markup  # Findings about markup, which belong to no row.
        # One element for each finding about a sample.
        self.rows: Ints = np.concatenate([no_ints(), *(item.rows for item in by_rule)])
        self.severities: Ints = np.concatenate([no_ints(), *(item.severities for item in by_rule)])

    def all(self, documents: list[int] | None = None) -> list[Finding]:
        """All findings in file order. Of those about samples, only the given documents'."""
        index = self._corpus.index
        rows = np.arange(index.row_count)
        rows = rows if documents is None else rows[index.are_in_documents(rows, documents)]
        return in_order([*self.markup, *self.about(rows)])

    def about(self, rows: Ints, weakest: Severity = Severity.HINT) -> list[Finding]:
        """The findings about some samples, in no particular order."""
        is_asked = mask_of(rows, self._corpus.index.row_count)
        found = self.findings(np.flatnonzero(is_asked[self.rows] & (self.severities <= weakest)))
        return found + [finding for finding in self._other_sides(is_asked) if finding.severity <= weakest]

    def _other_sides(self, is_asked: Mask) -> Iterator[Finding]:
        """A conflict has one finding. If only its other side is asked about, it moves there."""
        index, others = self._corpus.index, np.concatenate([no_ints(), *(item.tied_with for item in self._by_rule)])
        for finding in self.findings(np.flatnonzero((others >= 0) & is_asked[others] & ~is_asked[self.rows])):
            assert finding.row is not None and finding.tied_with is not None
            message = f"Another sample has the same text with other labels.{compare(index, finding.row)}"
            place, related = self._corpus.locate(finding.tied_with, Part()), ((finding.range, "the same text"),)
            yield Finding(finding.rule, finding.severity, place, message, related, row=finding.tied_with)

    def in_document(self, document: int) -> Ints:
        """The numbers of a document's findings."""
        return np.flatnonzero(self._corpus.index.documents_of(self.rows) == document)

    def on_rows(self, rows: Collection[int]) -> Ints:
        return np.flatnonzero(np.isin(self.rows, list(rows)))

    def of_rule(self, name: str) -> Ints:
        of_rule = np.array([item.rule == name for item in self._by_rule], bool)
        return np.flatnonzero(np.repeat(of_rule, np.diff(self._bounds)))

    def worst(self, numbers: Ints, limit: int) -> Ints:
        """At most `limit` of one document's findings: the most severe, and among equals the first."""
        if len(numbers) <= limit:
            return numbers
        lines = self._corpus.index.lines_of(self.rows.take(numbers))
        keys = (self.severities.take(numbers).astype(np.int64) << 32) | lines
        cutoff = np.partition(keys, limit - 1)[limit - 1]
        return np.concatenate([numbers[keys < cutoff], numbers[keys == cutoff]])[:limit]

    def findings(self, numbers: Ints) -> list[Finding]:
        """Some findings about samples, in no particular order."""
        is_chosen, findings = mask_of(numbers, len(self.rows)), list[Finding]()
        locate_example = cache(partial(self._corpus.locate, part=Part()))  # Many findings share one.
        for found, (start, end) in zip(self._by_rule, pairwise(self._bounds.tolist()), strict=True):
            if not len(chosen := np.flatnonzero(is_chosen[start:end])):
                continue
            cuts = found.candidate[chosen].searchsorted(found.firsts)
            for number in np.flatnonzero(np.diff(cuts)).tolist():
                part = chosen[cuts[number] : cuts[number + 1]]
                findings += self._described(found, number, part, locate_example)
        return findings

    def _described(
        self, found: _RuleFindings, source: int, chosen: Ints, locate_example: Callable[[int], Range]
    ) -> Iterator[Finding]:
        """Some of a rule's findings that all come from `found.flagged[source]`."""
        flagged = found.flagged[source]
        candidates = flagged.candidates.only(found.candidate[chosen] - found.firsts[source])
        text_fix = flagged.text_fix and flagged.text_fix()
        columns = (column[chosen].tolist() for column in (found.rows, found.severities, found.tied_with))
        keys = candidates.keys(with_scores=False)
        for number, (key, row, severity, other) in enumerate(zip(keys, *columns, strict=True)):
            question = (flagged.describe, flagged.facts, key)
            try:
                report = self._reports[question]
            except KeyError:
                report = flagged.describe(self._corpus.index, candidates.record(number), *flagged.facts)
                report = self._reports[question] = self._with_sound_fix(row, report)
            yield Finding(
                found.rule,
                _SEVERITIES[severity],
                self._corpus.locate(row, report.part),
                report.message,
                tuple([(locate_example(example), note) for example, note in report.related]),
                text_fix or report.fix,
                row,
                report.pattern,
                other if other >= 0 else None,
            )

    def _with_sound_fix(self, row: int, report: Report) -> Report:
        fixed = report.fix and report.fix.sample
        return report._replace(fix=None) if fixed and tangles_markup(self._corpus.index.sample(row), fixed) else report


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (f.range.path, f.range.start, f.severity, f.rule, f.message))


def _adjusted(severities: Ints, rule: Rule, options: RuleOptions) -> Ints:
    if options.severity is None:
        return severities
    wanted = Severity[options.severity.upper()]
    return np.where(severities <= rule.severity, wanted, np.maximum(severities, wanted))
