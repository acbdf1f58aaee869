"""Lint against the unsaved text of the accepted findings and of a Rasa domain.

A rename changes these files together with the samples. Until all are saved, what is on disk does not fit the samples.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from slotwise.changing.accepted_file import acceptances_in, accepted_paths
from slotwise.errors import SlotwiseError
from slotwise.formats.merge_conflict import read_without_conflict
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import Workspace
from slotwise.lint.accepted import Accepted
from slotwise.operations.checking import shared_schema


def follow_unsaved(workspace: Workspace, paths: Iterable[Path]) -> bool:
    """For documents that were opened, changed or closed. Returns whether findings may have changed."""
    others = [path for path in paths if path not in workspace.by_path]
    has_changed = False
    for corpus in workspace.corpora if others else ():
        with suppress(SlotwiseError):  # While a line is half typed, the last good text holds.
            if any(path.name == Path(corpus.settings.lint.accepted).name for path in others):
                follow_acceptances(workspace, corpus)
                has_changed = True
            if any(path.suffix in (".yml", ".yaml") for path in others):
                has_changed |= _follow_domain(workspace, corpus)
    return has_changed


def follow_acceptances(workspace: Workspace, corpus: LiveCorpus) -> None:
    paths = filter(Path.is_file, accepted_paths(corpus.dataset))
    files = (workspace.unsaved_text(path) or read_without_conflict(path) for path in paths)
    corpus.linter.accepted = Accepted(corpus.dataset, [record for file in files for record in acceptances_in(file)])
    corpus.forget()


def _follow_domain(workspace: Workspace, corpus: LiveCorpus) -> bool:
    schema = shared_schema(corpus.sources, lambda path: workspace.file(path) or read_without_conflict(path))
    if is_new := schema != corpus.linter.schema:
        corpus.linter.schema = schema
        corpus.forget()
    return is_new
