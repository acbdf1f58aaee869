"""The tables of methods and commands, which the modules beside this one fill."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from slotwise.lsp.session import Session

_Request = TypeVar("_Request", bound=Callable[[Session, Any], Awaitable[object]])
_Notification = TypeVar("_Notification", bound=Callable[[Session, Any], Awaitable[None] | None])


class Handler(NamedTuple):
    function: Callable[[Session, Any], Any]
    options: object = None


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
