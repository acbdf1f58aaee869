"""Put the server together, and run it until the editor leaves."""

import asyncio
import inspect
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slotwise.errors import SlotwiseError
from slotwise.lsp import actions, commands, features, review_commands, semantic_tokens, sync  # noqa: F401  (They fill the tables.)
from slotwise.lsp.handlers import COMMANDS, NOTIFICATIONS, REQUESTS, Handler, request
from slotwise.lsp.session import Session
from slotwise.lsp.transport import ServerProtocol, connect, encoded


def serve() -> int:
    """Returns the exit status."""
    sys.setswitchinterval(0.001)
    try:
        return asyncio.run(_serve())
    except (BrokenPipeError, KeyboardInterrupt):
        return 1


async def _serve() -> int:
    server = LanguageServer("slotwise", version("slotwise"), protocol_cls=ServerProtocol)
    assert isinstance(server.protocol, ServerProtocol)
    session = Session(server.protocol)
    for method, handler in NOTIFICATIONS.items():
        server.feature(method)(_listening(session, handler))
    for method, handler in REQUESTS.items():
        server.feature(method, handler.options)(_answering(session, handler))
    server.protocol.fm.commands.update(COMMANDS)  # For the list in the server's capabilities.

    connect(server.protocol, session.scheduler.inbox)
    while (message := await session.scheduler.inbox.get()) is not None:
        with session.scheduler.urgent:
            server.protocol.handle_message(message)
            await asyncio.sleep(0)  # A request starts before the next message can change its document.
    return 0 if server.protocol.stage == "shut down" else 1


@request(types.WORKSPACE_EXECUTE_COMMAND)
async def _execute(session: Session, params: types.ExecuteCommandParams) -> object:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"Unknown command `{params.command}`.")
    function, argument_type = COMMANDS[params.command]
    try:
        # Lua cannot tell an empty object from an empty list.
        argument = msgspec.convert(next(iter(params.arguments or ()), None) or {}, argument_type)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(f"{params.command}: {error}.") from None
    return await function(session, argument)


def _listening(session: Session, handler: Handler) -> Callable[[Any], Any]:
    async def later(params: Any) -> None:
        await handler.function(session, params)

    return later if inspect.iscoroutinefunction(handler.function) else lambda params: handler.function(session, params)


def _answering(session: Session, handler: Handler) -> Callable[[Any], Any]:
    async def answer(params: Any) -> msgspec.Raw:
        try:
            return encoded(await handler.function(session, params))
        except SlotwiseError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None

    return answer
