"""What a source of evidence is, what it can read, and the registry of all of them."""

import importlib
import math
import pkgutil
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from slotwise.audit import evidence
from slotwise.audit.candidates import Candidate
from slotwise.audit.counts import Counts
from slotwise.audit.findings import RuleFinding, RuleFindings
from slotwise.audit.folds import FEWEST_FOLDS, Folds
from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.model.labels import EncodedExample, Labels
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import OnProgress, ignore_progress


class AuditOptions(NamedTuple):
    """What the user asked for."""

    model: ModelOptions = ModelOptions()
    quick: bool = False  # Use the fewest folds.
    on_progress: OnProgress = ignore_progress  # To cancel the audit, raise an exception from it.


class AuditedCorpus:
    """The samples of one language, which are audited together."""

    def __init__(self, index: Index, rows: Ints, findings: RuleFindings, options: AuditOptions) -> None:
        self.index, self.rows, self.findings, self.options = index, rows, findings, options
        self.labels = Labels.of(index.samples(rows))
        most_folds = FEWEST_FOLDS if options.quick or options.model.kind == "transformer" else None
        self.folds = Folds(index, rows, self.labels, options.model.seed, most_folds)
        self.counts = Counts()  # Filled like those of a source: see `EvidenceSource.count`.
        self.candidates: list[Candidate] = []  # Of all samples. Complete before any features are asked for.

    def example(self, row: int) -> EncodedExample:
        return self.labels.example(self.index.sample(row))

    def fixes(self, row: int) -> dict[EncodedExample, RuleFinding]:
        """The annotations that rules offer for a sample, each with its most severe finding."""
        findings = reversed(self.findings.by_row.get(row, []))
        return {self.labels.example(finding.fix): finding for finding in findings if finding.fix}


class EvidenceSource:
    """Subclass this in a module of `audit/evidence/`. Only `features` is required.

    An audit makes one object for each language, and calls its methods in the order in which they stand here.
    """

    # The weight of each feature that `weights.toml` does not list yet.
    default_weight: ClassVar[float] = 0.0

    def __init__(self, corpus: AuditedCorpus) -> None:
        self.corpus = corpus
        self.prepare()

    @classmethod
    def name(cls) -> str:
        """That of its module, and of its table in `weights.toml`."""
        return cls.__module__.rpartition(".")[2]

    def prepare(self) -> None:
        """Set up counters, or train a model on each of `corpus.folds`."""

    def propose(self, row: int, given: EncodedExample) -> Iterable[EncodedExample]:
        """Annotations that must be among a sample's candidates, however unlikely the taggers find them."""
        return ()

    def count(self, example: EncodedExample, change: int) -> None:
        """Add `change` to the counts that an example belongs to.

        Each example is counted with 1. While a sample is scored, it and its copies are taken out with -1.
        """

    def features(self, candidate: Candidate) -> dict[str, float]:
        """Named numbers that tell whether the candidate is better than the given annotation. One left out is 0."""
        raise NotImplementedError

    def reason(self, candidate: Candidate) -> str | None:
        """A sentence for the user about the suggested candidate, if this source supports it."""
        return None


def all_sources() -> list[type[EvidenceSource]]:
    names = (module.name for module in pkgutil.iter_modules(evidence.__path__))
    modules = {importlib.import_module(f"{evidence.__name__}.{name}").__name__ for name in names}
    sources = (source for source in EvidenceSource.__subclasses__() if source.__module__ in modules)
    return sorted(sources, key=lambda source: source.name())


def damped(log_ratio: float) -> float:
    """A log ratio as a feature. Large ones shrink, as a model that is very sure is not much more often right."""
    return 2 * math.asinh(log_ratio / 4)
