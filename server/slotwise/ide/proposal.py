"""Actions that the user can choose, and the changes that they propose. Only `read_back` turns one into text edits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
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
    other_edits: list[TextEdit] = field(default_factory=list)  # These must change no sample.
    repairs: list[TextFix] = field(default_factory=list)  # A proposal with these has no other changes.
    checked_edits: list[TextEdit] = field(default_factory=list)  # A `Trial` has read these back already.
    # The files outside the corpus that the edits were worked out on, as they were then.
    outside: dict[Path, TextFile] = field(default_factory=dict)
    message: str = ""  # For the user, in place of the command's usual message.
    notes: list[str] = field(default_factory=list)  # What is left for the user to do.


def merged(parts: Iterable[Proposal]) -> Proposal | None:
    """The parts of one change to one corpus. Only the last part may have more than samples."""
    samples: dict[int, Sample | None] = {}
    last = None
    for last in parts:
        samples |= last.samples
    return last and replace(last, samples=samples)


def read_back(proposal: Proposal) -> list[TextEdit]:
    """The text edits. Raises `CannotEditError` if the files would then not read as the proposal says.

    The samples that it changes get new rows, so rows from before the call must not be used after it.
    """
    proposal.corpus.require_editable(proposal.samples)
    with Trial(proposal.corpus, proposal.outside.values()) as trial:
        if proposal.repairs:
            trial.repair(proposal.repairs)
        else:
            trial.change(proposal.samples, proposal.other_edits)
    return [*trial.edits, *proposal.checked_edits]


class Trial(Draft):
    """A draft on the loaded corpus itself. What it changes is taken back at the end of the `with` block."""

    def __init__(self, corpus: LiveCorpus, outside: Iterable[TextFile] = ()) -> None:
        super().__init__(corpus.dataset)
        self._corpus = corpus
        self.edits: list[TextEdit] = []  # All that it has made. To work them out again would take as long again.
        for file in outside:
            self.revise(file, file)

    def apply(self, edits: Iterable[TextEdit]) -> list[TextFile]:
        edits = list(edits)
        self.edits += edits
        return super().apply(edits)

    def __enter__(self) -> "Trial":
        return self

    def __exit__(self, *_: object) -> None:
        for old, _new in self.changed_files():
            self.revise(old, old)
        if self.edits:
            self._corpus.invalidate()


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
