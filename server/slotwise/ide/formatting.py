"""Give a document's markup its canonical spacing."""

from pathlib import Path

from slotwise.ide.workspace import Workspace
from slotwise.text.ranges import TextEdit


def formatting(workspace: Workspace, path: Path, lines: range | None = None) -> list[TextEdit]:
    corpus, buffer = workspace.by_path.get(path), workspace.buffers.get(path)
    if corpus is None or (buffer and buffer.has_own_support):
        return []
    edits = corpus.dataset.by_path[path].reader.formatting()
    return [edit for edit in edits if edit.range.path == path and (lines is None or edit.range.start.line in lines)]
