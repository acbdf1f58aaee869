"""Actions that the user can choose, and the changes that they propose. Only `read_back` turns one into text edits."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from slotwise.changing.draft import Draft
from slotwise.corpus.sample import Sample
from slotwise.formats.base import TextFix
from slotwise.ide.live import LiveCorpus
from slotwise.lint.finding import Finding
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range, TextEdit


@dataclass
class Proposal:
    corpus: LiveCorpus
    samples: dict[int, Sample | None] = field(default_factory=dict)  # The new sample of each row. `None` removes it.
    besides: list[TextEdit] = field(default_factory=list)  # These must change no sample.
    repairs: list[TextFix] = field(default_factory=list)
    from_draft: list[TextEdit] = field(default_factory=list)  # A `Draft` has made these, so they are read back.
    # The files outside the corpus that the edits were worked out on, as they were then.
    outside: dict[Path, TextFile] = field(default_factory=dict)


def merged(parts: Iterable[Proposal]) -> Proposal | None:
    """The parts of one change to one corpus."""
    whole = None
    for part in parts:
        whole = whole or Proposal(part.corpus)
        whole.samples |= part.samples
        whole.besides += part.besides
        whole.repairs += part.repairs
        whole.from_draft += part.from_draft
        whole.outside |= part.outside
    return whole


def read_back(proposal: Proposal) -> list[TextEdit]:
    """The text edits. Raises `CannotEditError` if the files would then not read as the proposal says.

    The samples that it changes get new rows, so rows from before the call must not be used after it.
    """
    corpus = proposal.corpus
    corpus.require_editable(proposal.samples)
    edits = [*corpus.dataset.edits(proposal.samples), *proposal.besides]
    if edits:
        with trial(corpus, proposal.outside.values()) as draft:
            draft.change(proposal.samples, proposal.besides)
    if proposal.repairs:
        with trial(corpus, proposal.outside.values()) as draft:
            draft.repair(proposal.repairs)
    return [*edits, *(edit for fix in proposal.repairs for edit in fix.edits), *proposal.from_draft]


@contextmanager
def trial(corpus: LiveCorpus, outside: Iterable[TextFile] = ()) -> Iterator[Draft]:
    """A draft on the loaded corpus itself. What it changes is taken back at the end of the block."""
    draft = Draft(corpus.dataset)
    for file in outside:
        draft.revise(file, file)
    try:
        yield draft
    finally:
        for old, _ in draft.changed_files():
            draft.revise(old, old)
        corpus.forget()


ActionKind: TypeAlias = Literal["fix", "fix all", "label", "grow", "shrink", "suggestion", "similar"]
# A change that takes a while to work out. It comes in parts, between which the work can be paused or dropped.
Deferred: TypeAlias = Callable[[], Iterable[Proposal]]


class AcceptFinding(NamedTuple):
    where: Range
    rule: str


class PickLabel(NamedTuple):
    selection: Range


class ShowQuery(NamedTuple):
    query: str


@dataclass(frozen=True)
class Action:
    title: str
    kind: ActionKind
    effect: Proposal | Deferred | AcceptFinding | PickLabel | ShowQuery
    finding: Finding | None = None
    preferred: bool = False

    @property
    def changes_text(self) -> bool:
        return not isinstance(self.effect, AcceptFinding | PickLabel | ShowQuery)

    @property
    def spans_files(self) -> bool:
        """Whether it may change other files than its sample's."""
        return callable(self.effect) and self.kind in ("fix", "label")

    def proposals(self) -> Iterable[Proposal]:
        if isinstance(self.effect, Proposal):
            return [self.effect]
        return self.effect() if callable(self.effect) else []
