"""Rename a slot label or an intent in all of a corpus's files. A name that exists is merged with."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from slotwise.changing.plans import plan_rename
from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError
from slotwise.ide.live import LiveCorpus
from slotwise.ide.proposal import Proposal
from slotwise.ide.workspace import Workspace, is_untitled
from slotwise.loading.grouping import declared_corpus
from slotwise.loading.source import Source
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path
from slotwise.text.wording import listed


def corpus_to_rename(workspace: Workspace, path: Path | None, kind: LabelKind, name: str) -> LiveCorpus | None:
    """A document's own corpus, or else the one near it that has the name. A rename must not guess between several."""
    found = [corpus for corpus in workspace.searched(path) if fold(name) in map(fold, corpus.counts(kind))]
    if found[1:]:
        names = listed([corpus.name for corpus in found], 5)
        raise SlotwiseError(
            f"Several corpora have the {kind} `{name}`: {names}. Open a file of one of them, and rename it there."
        )
    return found[0] if found else None


def rename(workspace: Workspace, corpus_id: str, kind: LabelKind, old: str, new: str) -> Iterator[Proposal]:
    """It takes an id, as the corpus may be loaded again before the change is worked out."""
    corpus = workspace.corpus_with_id(corpus_id)
    dataset, outside = corpus.dataset, cache(workspace.text_to_edit)

    def read(path: Path) -> TextFile:
        return dataset.file(path) if path in dataset.by_path else outside(path)

    # A file whose text is unknown may hold the old name, even if it does not on disk.
    workspace.unseen.refuse(dataset.by_path)
    plan = plan_rename(dataset, kind, old, new, read)
    yield Proposal(
        corpus,
        {**plan.samples},
        plan.edits,
        outside={path: outside(path) for path in {edit.range.path for edit in plan.edits} - dataset.by_path.keys()},
        message=f"Merged the {kind} `{old}` into `{new}`, which already existed." if plan.merges else "",
        notes=[*plan.notes, *_note_on_unloaded_files(workspace, corpus.sources[0])],
    )


def _note_on_unloaded_files(workspace: Workspace, source: Source) -> Iterator[str]:
    is_in_folders = any(map(source.path.is_relative_to, workspace.folders))
    if not (is_in_folders or is_untitled(source.path) or declared_corpus(source)):
        yield (
            f"{shown_path(source.path)} is outside the open folders, so only open files were searched for samples."
            " To rename in the files beside it too, undo this change and open its folder."
        )
