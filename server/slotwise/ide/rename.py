"""Rename a slot label or an intent in all of a corpus's files. A name that exists is merged with."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from slotwise.changing.plans import plan_rename
from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError
from slotwise.ide.buffer import is_untitled
from slotwise.ide.live import LiveCorpus
from slotwise.ide.proposal import Proposal
from slotwise.ide.workspace import Workspace
from slotwise.loading.grouping import declared_corpus
from slotwise.text.ranges import shown_path
from slotwise.text.wording import listed


def corpus_to_rename(workspace: Workspace, path: Path | None, kind: LabelKind, name: str) -> LiveCorpus | None:
    """A document's own corpus, or else the one near it that has the name. A rename must not guess between several."""
    found = [corpus for corpus in workspace.searched(path) if fold(name) in map(fold, corpus.counts(kind))]
    if found[1:]:
        names = listed([corpus.name for corpus in found], 5)
        raise SlotwiseError(
            f"Several corpora have the {kind} `{name}`: {names}. Open a file of one, and rename it there."
        )
    return found[0] if found else None


@dataclass(frozen=True)
class Renaming:
    workspace: Workspace
    corpus_id: str  # The corpus may be loaded again before the change is worked out.
    kind: LabelKind
    old: str
    new: str
    notes: list[str] = field(default_factory=list)  # After `proposals`, what is left for the user to do.

    @property
    def corpus(self) -> LiveCorpus:
        return self.workspace.corpus_with_id(self.corpus_id)

    @property
    def merges(self) -> bool:
        return self.new != self.old and self.new in self.corpus.counts(self.kind)

    @property
    def summary(self) -> str:
        if self.merges:
            return f"Merged the {self.kind} `{self.old}` into `{self.new}`, which already existed."
        return f"Renamed the {self.kind} `{self.old}` to `{self.new}`."

    def proposals(self) -> Iterator[Proposal]:
        corpus, dataset = self.corpus, self.corpus.dataset
        # A file whose text is unknown may hold the old name, even if it does not on disk.
        self.workspace.unseen.refuse(dataset.by_path)
        read = cache(self.workspace.text_to_edit)
        plan = plan_rename(
            dataset,
            self.kind,
            self.old,
            self.new,
            lambda path: dataset.file(path) if path in dataset.by_path else read(path),
        )
        self.notes[:] = [*plan.notes, *self._note_on_unloaded_files()]
        outside = {edit.range.path for edit in plan.edits} - dataset.by_path.keys()
        yield Proposal(corpus, {**plan.samples}, plan.edits, outside={path: read(path) for path in outside})

    def _note_on_unloaded_files(self) -> Iterator[str]:
        source = self.corpus.sources[0]
        is_in_folders = any(map(source.path.is_relative_to, self.workspace.folders))
        if not (is_in_folders or is_untitled(source.path) or declared_corpus(source)):
            yield (
                f"{shown_path(source.path)} is outside the open folders, so only open files were searched for samples."
                " To rename in the files beside it too, undo this and open its folder."
            )
