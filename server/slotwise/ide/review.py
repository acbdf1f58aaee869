"""An audit's suspects as a queue. They are known by their content, so they follow their lines through any edit."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from slotwise.audit.evidence import RULE, vouching_rules
from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample
from slotwise.formats.base import Part
from slotwise.ide.live import LiveCorpus
from slotwise.lint.context import Evidence
from slotwise.lint.finding import Finding, Fix, Severity
from slotwise.stats import doubts
from slotwise.syntax.printer import print_line
from slotwise.text.ranges import shown_path
from slotwise.text.wording import shortened

_MOST_MARKED = 200
_MOST_REPORTED = 30


class Suspect(NamedTuple):
    sample: Sample
    score: float
    reason: str
    suggestion: Sample | None


class Outcome(NamedTuple):
    suspects: list[Suspect]  # The likeliest first.
    confusions: list[doubts.Confusion]


class Waiting(NamedTuple):
    """A suspect that nobody has dealt with, and where its sample now is."""

    row: int
    suspect: Suspect


class Review:
    def __init__(self, corpus_id: str, outcome: Outcome) -> None:
        self.corpus_id, self._confusions = corpus_id, outcome.confusions
        self._suspects = {suspect.sample: suspect for suspect in outcome.suspects}  # In the queue's order.
        self._rows: _Rows | None = None

    def waiting(self, corpus: LiveCorpus) -> list[Waiting]:
        if self._rows is None or self._rows.index is not corpus.index:
            self._rows = _Rows(corpus.index, self._suspects)
        self._rows.catch_up()
        rows, alive = self._rows.by_sample, corpus.index.alive
        intended = {row for rule in vouching_rules() for row in corpus.linter.accepted.rows(rule)}
        found = (Waiting(row, suspect) for sample, suspect in self._suspects.items() for row in rows[sample])
        return [waiting for waiting in found if alive[waiting.row] and waiting.row not in intended]

    def skip(self, suspect: Suspect) -> None:
        self._suspects[suspect.sample] = self._suspects.pop(suspect.sample)

    def for_report(self, corpus: LiveCorpus) -> doubts.Doubts:
        placed = ((corpus.dataset.place(row), suspect) for row, suspect in self.waiting(corpus)[:_MOST_REPORTED])
        suspects = [doubts.Suspect(f"{shown_path(path)}:{line + 1}", *suspect) for (path, line), suspect in placed]
        return doubts.Doubts(suspects, self._confusions)

    def findings(self, corpus: LiveCorpus, path: Path) -> list[Finding]:
        """For those of the next suspects that are in a file, unless a rule already marks them."""
        if corpus.id != self.corpus_id:
            return []
        waiting, results = self.waiting(corpus)[:_MOST_MARKED], corpus.results()
        marked = set(results.rows[results.on_rows([row for row, _ in waiting])].tolist())
        return [
            finding_of(corpus, w) for w in waiting if w.row not in marked and corpus.dataset.place(w.row)[0] == path
        ]


def finding_of(corpus: LiveCorpus, waiting: Waiting) -> Finding:
    row, (_, score, reason, suggestion) = waiting
    fix = suggestion and Fix(f"Change to: {shortened(print_line(suggestion), 90)}", suggestion)
    message = f"{reason} (Score: {score:.2f})"
    return Finding(RULE, Severity.INFO, corpus.dataset.locate(row, Part()), message, fix=fix, row=row)


class _Rows(Evidence):
    def __init__(self, index: Index, samples: Iterable[Sample]) -> None:
        super().__init__(index)
        self.by_sample: dict[Sample, list[int]] = {sample: [] for sample in samples}
        self._texts = {sample.text for sample in self.by_sample}

    def add(self, rows: Ints) -> None:
        for row in (row for row in rows.tolist() if self.index.texts[row] in self._texts):
            self.by_sample.get(self.index.sample(row), []).append(row)
