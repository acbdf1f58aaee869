"""Run the rules on a corpus, again after each edit."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, mask_of, no_ints, offsets
from slotwise.corpus.schema import Schema
from slotwise.formats.base import Part
from slotwise.lint.accepted import Accepted
from slotwise.lint.attributes import tangles_markup
from slotwise.lint.context import Context, Evidence, Lintable
from slotwise.lint.finding import Finding, Flags, Report, Severity
from slotwise.lint.options import LintOptions, RuleOptions
from slotwise.lint.phrasing import compare
from slotwise.lint.rule import Rule

_MAX_REPORTS = 20_000
_WHOLE = Part()


class _Raised(NamedTuple):
    rule: Rule
    flags: Flags
    kept: Ints  # The numbers of the flags that settings do not silence.
    severities: Ints


class Linter:
    """Keep one for as long as the corpus is loaded: later runs cost only what the edits touched."""

    def __init__(self, corpus: Lintable, options: LintOptions, schema: Schema | None, accepted: Accepted) -> None:
        self.corpus, self.options, self.schema, self.accepted = corpus, options, schema, accepted
        self._evidence: dict[type[Evidence], Any] = {}
        self._reports: dict[tuple[object, ...], Report] = {}

    def run(self) -> "Results":
        """The results hold until the next edit."""
        if len(self._reports) > _MAX_REPORTS:
            self._reports.clear()
        computed: dict[Callable[..., Any], Any] = {}
        raised, markup = [], []
        for rule in self.options.enabled():
            options = self.options.of(rule)
            context = Context(self.corpus, self.schema, options.sensitivity or 1, self._evidence, computed)
            for item in rule.check(context):
                if isinstance(item, Finding):
                    severity = Severity(int(_adjusted(np.array(item.severity), rule, options)))
                    markup += [] if self.accepted.has_markup(item) else [item._replace(severity=severity)]
                elif len(item.rows):
                    kept = np.flatnonzero(~self._silenced(item, rule, options))
                    severities = np.broadcast_to(item.severities, len(item.rows))[kept]
                    raised.append(_Raised(rule, item, kept, _adjusted(severities, rule, options)))
        return Results(self.corpus, raised, markup, self._reports)

    def _silenced(self, flags: Flags, rule: Rule, options: RuleOptions) -> Mask:
        index = self.corpus.index
        accepted = self.accepted.rows(rule.name)
        silenced = np.isin(flags.rows, accepted) if accepted else np.zeros(len(flags.rows), bool)
        if accepted and flags.tied_with is not None:
            silenced |= np.isin(flags.tied_with, accepted)
        if options.allow:
            allowed = np.array([not options.allow.isdisjoint(intents) for intents in index.intent_sets.by_id])
            silenced |= allowed[index.by_row.intent_set[flags.rows]]
            if flags.labels is not None:
                silenced |= np.isin(flags.labels, [index.labels.get(name, -1) for name in options.allow])
        return silenced


class Results:
    """All findings as arrays. `findings` puts the wanted ones into words, which is the costly part."""

    def __init__(
        self, corpus: Lintable, raised: list[_Raised], markup: list[Finding], reports: dict[tuple[object, ...], Report]
    ) -> None:
        self._corpus, self._raised, self._reports = corpus, raised, reports
        self._bounds = offsets(np.array([len(item.kept) for item in raised], np.int64))
        self.markup = markup  # Findings about markup, which belong to no row.
        # One element for each finding about a sample.
        self.rows: Ints = np.concatenate([no_ints(), *(item.flags.rows[item.kept] for item in raised)])
        self.severities: Ints = np.concatenate([no_ints(), *(item.severities for item in raised)])

    def all(self, documents: list[int] | None = None) -> list[Finding]:
        """All findings in file order. Of those about samples, only the given documents'."""
        index = self._corpus.index
        rows = np.flatnonzero(index.by_row.alive if documents is None else np.isin(index.by_row.document, documents))
        return in_order([*self.markup, *self.about(rows)])

    def about(self, rows: Ints, weakest: Severity = Severity.HINT) -> list[Finding]:
        """The findings about some samples, in no particular order."""
        is_asked = mask_of(rows, self._corpus.index.row_count)
        found = self.findings(np.flatnonzero(is_asked[self.rows] & (self.severities <= weakest)))
        return found + [finding for finding in self._other_sides(is_asked) if finding.severity <= weakest]

    def _other_sides(self, is_asked: Mask) -> Iterator[Finding]:
        """A conflict has one finding. If only its other side is asked about, it moves there."""
        index = self._corpus.index
        for raised in self._raised:
            if raised.flags.tied_with is None:
                continue
            rows, others = raised.flags.rows[raised.kept], raised.flags.tied_with[raised.kept]
            moves = (others >= 0) & is_asked[others] & ~is_asked[rows]
            for finding in self._described(raised, np.flatnonzero(moves)):
                assert finding.row is not None and finding.tied_with is not None
                message = f"Another sample has the same text with other labels.{compare(index, finding.row)}"
                place, related = self._corpus.locate(finding.tied_with, _WHOLE), ((finding.range, "the same text"),)
                yield Finding(finding.rule, finding.severity, place, message, related, row=finding.tied_with)

    def in_document(self, document: int) -> Ints:
        """The numbers of a document's findings."""
        return np.flatnonzero(self._corpus.index.by_row.document.take(self.rows) == document)

    def on_rows(self, rows: Collection[int]) -> Ints:
        return np.flatnonzero(np.isin(self.rows, list(rows)))

    def of_rule(self, name: str) -> Ints:
        of_rule = np.array([item.rule.name == name for item in self._raised], bool)
        return np.flatnonzero(np.repeat(of_rule, np.diff(self._bounds)))

    def worst(self, numbers: Ints, limit: int) -> Ints:
        """At most `limit` of one document's findings: the most severe, and among equals the first."""
        if len(numbers) <= limit:
            return numbers
        lines = self._corpus.index.by_row.line.take(self.rows.take(numbers))
        keys = (self.severities.take(numbers).astype(np.int64) << 32) | lines
        cutoff = np.partition(keys, limit - 1)[limit - 1]
        return np.concatenate([numbers[keys < cutoff], numbers[keys == cutoff]])[:limit]

    def findings(self, numbers: Ints) -> list[Finding]:
        """Some findings about samples, in no particular order."""
        chosen = mask_of(numbers, len(self.rows))
        parts = (np.flatnonzero(part) for part in np.split(chosen, self._bounds[1:-1]))
        return [f for item, part in zip(self._raised, parts, strict=False) for f in self._described(item, part)]

    def _described(self, raised: _Raised, chosen: Ints) -> Iterator[Finding]:
        if not len(chosen):
            return
        name, flags, numbers = raised.rule.name, raised.flags, raised.kept[chosen]
        examples = [flags.examples(numbers)] if flags.examples else []
        table = np.column_stack([flags.rows[numbers], flags.evidence[numbers], *examples]).tolist()
        locate, severities = self._corpus.locate, {int(severity): severity for severity in Severity}
        ties = [-1] * len(table) if flags.tied_with is None else flags.tied_with[numbers].tolist()
        for arguments, severity, tie in zip(table, raised.severities[chosen].tolist(), ties, strict=True):
            key = (name, flags.describe.__name__, *arguments)
            report = self._reports.get(key)
            if report is None:
                report = self._reports[key] = self._with_sound_fix(arguments[0], flags.describe(*arguments))
            message, part, others, _, pattern = report
            fix = (flags.text_fix and flags.text_fix(*arguments)) or report.fix
            row = arguments[0]
            related = tuple([(locate(other, _WHOLE), note) for other, note in others])
            tied_with = tie if tie >= 0 else None
            yield Finding(name, severities[severity], locate(row, part), message, related, fix, row, pattern, tied_with)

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
