"""What the arguments of commands share: which corpus, or which part of a file."""

from typing import Annotated

from msgspec import Meta, Struct

from slotwise.errors import SlotwiseError
from slotwise.ide.live import LiveCorpus
from slotwise.lsp.session import Session
from slotwise.text.ranges import Position, Range

Count = Annotated[int, Meta(ge=0)]


class _Position(Struct):
    line: Count
    character: Count


class _Range(Struct):
    start: _Position
    end: _Position


class Scope(Struct, kw_only=True):
    uri: str | None = None
    corpus: str | None = None


class Selection(Struct, kw_only=True):
    uri: str
    range: _Range | None = None


async def corpus_in(session: Session, scope: Scope) -> LiveCorpus:
    await session.loader.catch_up()
    if scope.corpus:
        return session.workspace.corpus_with_id(scope.corpus)
    corpus = session.workspace.current(session.wire.path(scope.uri))
    if corpus is None:
        raise SlotwiseError("No corpus was found here.")
    return corpus


async def selection_in(session: Session, asked: Selection) -> Range:
    """With no range, the whole file."""
    path = await session.document(asked.uri)
    if path is None or path not in session.workspace.by_path:
        raise SlotwiseError("The corpus is still loading." if session.loader.is_loading else "This is no corpus file.")
    if asked.range:
        return session.wire.range(path, asked.range.start, asked.range.end)
    return Range(path, Position(0, 0), session.workspace.by_path[path].dataset.file(path).end)
