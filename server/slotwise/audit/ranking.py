"""The steps of an audit: find candidates, weigh the evidence for them, and rank the samples."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from slotwise.audit import weights
from slotwise.audit.candidates import Candidate
from slotwise.audit.confusions import ConfusionCounter, summed
from slotwise.audit.findings import RuleFindings
from slotwise.audit.folds import MIN_TEXTS, TooSmallError
from slotwise.audit.out_of_fold import find_candidates
from slotwise.audit.source import AuditedCorpus, AuditOptions, EvidenceSource, all_sources
from slotwise.audit.suggestions import Suggester
from slotwise.corpus.arrays import Ints, Vocabulary
from slotwise.corpus.index import Index
from slotwise.corpus.large import Lazy
from slotwise.corpus.sample import Sample
from slotwise.model.labels import EncodedExample
from slotwise.model.scorer import Progress
from slotwise.stats.audit_result import AuditResult, ConfusedPair, ScoredSample

_LEAST_ODDS = 0.002  # Under these odds of an error, no correction is suggested.
_WARNED = 0.25  # The least score of a sample that a rule warns about.


def audit(index: Index, rows: Ints, findings: RuleFindings, options: AuditOptions) -> AuditResult:
    """Each language is audited alone. Raises `TooSmallError` if all of them are too small."""
    scores, languages = _Scores(index, findings), Vocabulary[str]()
    language_of = languages.ids(index.scope_of(row).language for row in map(int, rows))
    too_small: dict[str, TooSmallError] = {}
    for number, language in enumerate(languages.by_id or [""]):
        its_rows = rows[language_of == number]
        try:
            corpus = AuditedCorpus(index, its_rows, findings, options)
        except TooSmallError as error:
            too_small[language] = error
            scores.remarks |= dict.fromkeys(its_rows.tolist(), ("Its language has too few samples to audit.", None))
        else:
            scores.add_language(corpus)
    if len(too_small) >= len(languages.by_id):
        if len(too_small) == 1:
            raise too_small.popitem()[1]
        raise TooSmallError(f"An audit needs at least {MIN_TEXTS} different annotated samples in one language.")
    scores.apply_findings()
    ranking = Lazy(scores.scored_sample, rows[np.argsort(-scores.by_row[rows], kind="stable")])
    names = ", ".join(f"`{language}`" if language else "the unnamed one" for language in too_small)
    note = names and f"Only the rules checked these languages, because they have too few samples for a model: {names}."
    return AuditResult(ranking, summed(scores.confusions), note)


def candidates_by_sample(corpus: AuditedCorpus, sources: Sequence[EvidenceSource]) -> Iterator[list[Candidate]]:
    """Until the next sample is asked for, all counts are without this one and its copies."""

    def count(examples: list[EncodedExample], change: int) -> None:
        for example in examples:
            corpus.counts.count(example, change)
            for source in sources:
                source.count(example, change)

    corpus.candidates = list(find_candidates(corpus, sources))
    count(corpus.folds.examples, 1)
    done = 0
    for group, of_copies in groupby(corpus.candidates, lambda candidate: corpus.folds.group_of.item(candidate.row)):
        copies = corpus.folds.training.get(group, [])
        count(copies, -1)
        for _, of_sample in groupby(of_copies, lambda candidate: candidate.row):
            corpus.options.on_progress(Progress("comparing corrections", done + 1, len(corpus.candidates)))
            candidates = list(of_sample)
            done += len(candidates)
            yield candidates
        count(copies, 1)


class _Scores:
    def __init__(self, index: Index, findings: RuleFindings) -> None:
        self._index, self._findings = index, findings
        self._is_scored = np.zeros(index.row_count, bool)
        self.by_row = np.zeros(index.row_count)
        self.remarks: dict[int, tuple[str, Sample | None]] = {}  # A reason and a suggestion, for the rows with any.
        self.confusions: list[ConfusedPair] = []

    def add_language(self, corpus: AuditedCorpus) -> None:
        sources = [source(corpus) for source in all_sources()]
        confusions, suggester = ConfusionCounter(corpus.labels), Suggester(corpus, sources)
        ratios_by_row = np.zeros((self._index.row_count, 2))
        for candidates in candidates_by_sample(corpus, sources):
            row = candidates[0].row
            sample = self._index.sample(row)
            confusions.add(sample, candidates[0])
            ratios = np.array([weights.likelihood_ratios(each, sources, corpus.counts) for each in candidates])
            ratios_by_row[row] = ratios.sum(axis=0)
            if ratios_by_row[row] @ weights.USUAL_RATES >= _LEAST_ODDS:
                best = candidates[(ratios @ weights.TRUST_IN_CORRECTION).argmax()]
                self.remarks[row] = suggester.reason_and_suggestion(sample, best)
        rows = corpus.folds.rows
        self.by_row[rows], self._is_scored[rows] = weights.probabilities(ratios_by_row[rows]), True
        self.confusions += confusions.of_intents(corpus.folds.examples) + confusions.of_slots()

    def apply_findings(self) -> None:
        """A sample that a rule warns about is always a suspect, and one that the user has kept never is."""
        for row, (finding, *_) in self._findings.by_row.items():
            if finding.is_warning and self.by_row[row] < _WARNED:
                self.by_row[row] = _WARNED + self.by_row[row] / 100  # Such samples keep their order among themselves.
                self.remarks[row] = finding.message, finding.fix
        for row in self._findings.intended:
            self.by_row[row], self.remarks[row] = 0, ("Recorded as intended.", None)

    def scored_sample(self, row: int) -> ScoredSample:
        usual = (
            "No problem was found in this annotation." if self._is_scored[row] else "There is no annotation to check."
        )
        reason, suggestion = self.remarks.get(row, (usual, None))
        conflict = self._findings.conflicts.get(row)
        return ScoredSample(row, self._index.sample(row), self.by_row.item(row), reason, suggestion, conflict)
