"""How a document's markup looks: its spacing and its colours."""

from collections.abc import Callable
from pathlib import Path

from slotwise.ide.proposal import Proposal
from slotwise.ide.workspace import QUERIES, SAMPLES, Workspace
from slotwise.syntax.highlighting import Piece, line_pieces, query_pieces
from slotwise.text.file import ALL_LINES


def formatter(workspace: Workspace, path: Path, lines: range = ALL_LINES) -> Callable[[], Proposal] | None:
    """The work to do, which reads copies of the files and so can run on another thread."""
    corpus, buffer = workspace.by_path.get(path), workspace.buffers.get(path)
    if corpus is None or (buffer and buffer.has_own_support):
        return None
    document = corpus.dataset.by_path[path]
    if not document.source.format.has_spacing:
        return None
    source, files = document.source, [file.copy() for file in document.reader.files]

    def proposal() -> Proposal:
        found = source.format.reader(files, source.fields).formatting(lines)
        return Proposal(corpus, other_edits=[edit for edit in found if edit.range.path == path])

    return proposal


def colourer(workspace: Workspace, path: Path) -> Callable[[str], list[Piece]] | None:
    """What gives the pieces of a document's lines. They depend on the line alone, so they can be cached."""
    return {SAMPLES: line_pieces, QUERIES: query_pieces}.get(workspace.language(path) or "")
