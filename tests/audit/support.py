"""Run the audit, or one source of evidence, on samples in memory."""

from typing import NamedTuple

from slotwise.audit.findings import RuleFindings
from slotwise.audit.ranking import audit, candidates_by_sample
from slotwise.audit.source import AuditedCorpus, AuditOptions, EvidenceSource
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Scope
from tests.audit.travel import travel_lines
from tests.support import sample


def audited(samples, findings=None, scopes=None, **options):
    """The row of each sample is its position in `samples`."""
    index = Index()
    rows = index.add(samples, 0, range(len(samples)), [None] * len(samples), scopes or [Scope()] * len(samples))
    return audit(index, rows, findings or RuleFindings(), AuditOptions(**options))


class Evidence(NamedTuple):
    features: dict[str, float]
    reason: str | None


def evidence(source_class, given, corrected, others=()):
    """What a source says about changing the line `given` into the line `corrected`.

    The corpus is `given`, the lines `others`, and 60 lines from `travel.py`.
    """
    index = Index.of([sample(line) for line in (given, *others, *travel_lines(60))])
    corpus = AuditedCorpus(index, index.rows(), RuleFindings(), AuditOptions(quick=True))
    source, wanted = source_class(corpus), corpus.labels.example(sample(corrected))

    class Wanted(EvidenceSource):
        def propose(self, row, given):
            return [wanted] if row == 0 else []

    for candidates in candidates_by_sample(corpus, [source, Wanted(corpus)]):
        for candidate in candidates:
            if (candidate.row, candidate.corrected) == (0, wanted):
                return Evidence(source.features(candidate), source.reason(candidate))
    raise AssertionError("`corrected` needs the text of `given`, another annotation, and labels that the corpus has.")
