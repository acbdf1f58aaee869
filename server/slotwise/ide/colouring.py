"""Colour the markup of our own two languages, so that the words stand out from it."""

from collections.abc import Callable
from pathlib import Path

from slotwise.ide.buffer import QUERIES, SAMPLES
from slotwise.ide.workspace import Workspace
from slotwise.syntax.highlighting import Piece, line_pieces, query_pieces


def colourer(workspace: Workspace, path: Path) -> Callable[[str], list[Piece]] | None:
    """What gives the pieces of a document's lines. They depend on the line alone, so they can be cached."""
    return {SAMPLES: line_pieces, QUERIES: query_pieces}.get(workspace.language(path) or "")
