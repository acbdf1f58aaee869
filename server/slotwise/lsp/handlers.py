"""The tables of methods and commands, which the modules beside this one fill, and the arguments that they share."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, Struct

from slotwise.errors import SlotwiseError
from slotwise.ide.live import LiveCorpus
from slotwise.lsp.session import Session
from slotwise.text.ranges import Position, Range

_Request = TypeVar("_Request", bound=Callable[[Session, Any], Awaitable[object]])
_Notification = TypeVar("_Notification", bound=Callable[[Session, Any], Awaitable[None] | None])


class Handler(NamedTuple):
    function: Callable[[Session, Any], Any]
    options: object = None


STILL_LOADING = "The corpus is still loading. Try again in a moment."

REQUESTS: dict[str, Handler] = {}
NOTIFICATIONS: dict[str, Handler] = {}
COMMANDS: dict[str, Handler] = {}


def request(method: str, options: object = None) -> Callable[[_Request], _Request]:
    """The handler answers with plain data."""
    return _entering(REQUESTS, method, options)


def notification(method: str) -> Callable[[_Notification], _Notification]:
    return _entering(NOTIFICATIONS, method, None)


def command(name: str, argument: type) -> Callable[[_Request], _Request]:
    return _entering(COMMANDS, f"slotwise.{name}", argument)


def _entering(table: dict[str, Handler], name: str, options: object) -> Callable[[Any], Any]:
    return lambda function: table.setdefault(name, Handler(function, options)).function


Count = Annotated[int, Meta(ge=0)]


class _Position(Struct):
    line: Count
    character: Count


class _Range(Struct):
    start: _Position
    end: _Position


class CorpusArgument(Struct, kw_only=True):
    uri: str | None = None
    corpus: str | None = None


class SelectionArgument(Struct, kw_only=True):
    uri: str
    range: _Range | None = None


async def corpus_in(session: Session, scope: CorpusArgument) -> LiveCorpus:
    await session.loader.catch_up()
    if scope.corpus:
        return session.workspace.corpus_with_id(scope.corpus)
    corpus = session.workspace.current(session.converter.path(scope.uri))
    if corpus is None:
        raise SlotwiseError("No corpus was found. Open a file of training data, or a folder that has one.")
    return corpus


async def selection_in(session: Session, asked: SelectionArgument) -> Range:
    """With no range, the whole file."""
    path = await session.document(asked.uri)
    if path is None or path not in session.workspace.by_path:
        raise SlotwiseError(STILL_LOADING if session.loader.is_loading else "This file is not part of a corpus.")
    if asked.range:
        return session.converter.range(path, asked.range.start, asked.range.end)
    return Range(path, Position(0, 0), session.workspace.by_path[path].dataset.file(path).end)
