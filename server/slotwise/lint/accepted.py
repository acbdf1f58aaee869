"""Findings that someone has said are intended, known by their rule and their sample's content."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from slotwise.corpus.arrays import Ints
from slotwise.corpus.sample import Sample
from slotwise.lint.context import IncrementalCounts, Lintable
from slotwise.lint.finding import Finding
from slotwise.syntax.line import parse_line
from slotwise.syntax.printer import print_line


class Acceptance(NamedTuple):
    """`sample` is a `.nlu` line, whatever the file's format. A fault of markup has `markup`, its source line."""

    rule: str
    sample: str | None = None
    markup: str | None = None


def acceptance_of(corpus: Lintable, finding: Finding) -> Acceptance:
    if finding.row is not None:
        return Acceptance(finding.rule, sample=print_line(corpus.index.sample(finding.row)))
    lines = corpus.file(finding.range.path).lines
    return Acceptance(finding.rule, markup=markup_of(lines[min(finding.range.start.line, len(lines) - 1)]))


def markup_of(line: str) -> str:
    return line.strip()[:1000]


class Accepted(IncrementalCounts):
    def __init__(self, corpus: Lintable, acceptances: Iterable[Acceptance] = ()) -> None:
        super().__init__(corpus.index)
        self._corpus = corpus
        self._all = frozenset(acceptances)
        self._rules: dict[Sample, set[str]] = defaultdict(set)
        for rule, line, _ in self._all:
            if line is not None and isinstance(sample := parse_line(line), Sample):
                self._rules[sample].add(rule)
        self._texts = {sample.text for sample in self._rules}
        self._rows: dict[str, list[int]] = defaultdict(list)

    def add(self, rows: Ints) -> None:
        for row in rows.tolist() if self._texts else ():
            if self.index.texts[row] in self._texts:
                for rule in self._rules.get(self.index.sample(row), ()):
                    self._rows[rule].append(row)

    def rows(self, rule: str) -> list[int]:
        """The rows for which a rule's findings are accepted."""
        self.catch_up()
        return self._rows.get(rule, [])

    def has_markup(self, finding: Finding) -> bool:
        return bool(self._all) and acceptance_of(self._corpus, finding) in self._all
