"""Messages in and out: pygls's protocol, with the protocol's rules on starting and ending."""

import asyncio
import json
import logging
import threading
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import msgspec
from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from slotwise.ide.worker import private_pipes

# pygls's documents also end lines at U+2028 and the like, and split all their text at each edit.
# Its commands cannot be cancelled.
_REPLACED = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
)


def encoded(value: object) -> msgspec.Raw:
    """Plain data as the params or the result of a message. lsprotocol's classes take thirty times as long."""
    try:
        return msgspec.Raw(msgspec.json.encode(value))
    except UnicodeEncodeError:  # Half a surrogate pair, which some editors cannot decode even if it is escaped.
        return msgspec.Raw(json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode("utf-8", "replace"))


class Malformed(NamedTuple):
    """A request that does not fit its method, or, with no id, a message that is not JSON."""

    id: int | str | None


class ServerProtocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self.converter = converter
        self.stage: Literal["new", "running", "shut down"] = "new"
        converter.register_unstructure_hook(msgspec.Raw, msgspec.json.decode)
        for method in _REPLACED:
            del self.fm.builtin_features[method]

    def get_message_type(self, method: str) -> type[Any] | None:
        """What we send is plain data, so it has none."""
        is_ours = method in types.METHOD_TO_TYPES and types.message_direction(method) == "serverToClient"
        return None if is_ours else super().get_message_type(method)

    def notify(self, method: str, params: Any = None) -> None:
        """Diagnostics go out after each keystroke, so they are encoded only once."""
        self._write({"method": method, "params": params})

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        is_request = isinstance(message, Malformed) or (method is not None and hasattr(message, "id"))
        if is_request and (refusal := self._refusal(message, method)):
            code, reason = refusal
            self._write({"id": message.id, "error": {"code": code, "message": reason}})
        elif is_request or self.stage == "running" or method == types.EXIT:
            if method == types.INITIALIZE:
                self.stage = "running"
            elif method == types.SHUTDOWN:
                self.stage = "shut down"
            super().handle_message(message)

    def _refusal(self, request: Any, method: str | None) -> tuple[int, str] | None:
        codes = types.ErrorCodes
        if request.id is None:
            return codes.ParseError, "The message is not valid JSON."
        if self.stage == "shut down":
            return codes.InvalidRequest, "The server has been shut down."
        if isinstance(request, Malformed):
            return codes.InvalidParams, "Invalid Params"
        if self.stage == "new" and method != types.INITIALIZE:
            return codes.ServerNotInitialized, "The first request must be `initialize`."
        if self.stage == "running" and method == types.INITIALIZE:
            return codes.InvalidRequest, "The server is already initialized."
        return None

    def _write(self, message: dict[str, object]) -> None:
        assert self.writer
        body = encoded({"jsonrpc": "2.0"} | message)
        self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))


class _Relay:
    """Stands in for the protocol on the reading thread: it parses messages, and leaves the handling to the loop."""

    def __init__(self, protocol: ServerProtocol, deliver: Callable[[object], None]) -> None:
        self._protocol, self._deliver = protocol, deliver

    def structure_message(self, data: dict[str, Any]) -> object:
        try:
            return self._protocol.structure_message(data)
        except JsonRpcException:
            # pygls would leave a malformed request unanswered.
            return Malformed(data["id"]) if "id" in data and "method" in data else data

    def handle_message(self, message: object) -> None:
        if isinstance(message, Malformed) or hasattr(message, "jsonrpc"):
            self._deliver(message)


def connect(protocol: ServerProtocol, inbox: asyncio.Queue[Any]) -> None:
    """Put each message from standard input into the inbox, and then `None`.

    Whole messages are read on a thread of their own, so a burst of keystrokes is all there before any is linted.
    """
    loop = asyncio.get_running_loop()
    incoming, outgoing = private_pipes()

    def deliver(message: object) -> None:
        loop.call_soon_threadsafe(inbox.put_nowait, message)

    def read() -> None:
        relay: Any = _Relay(protocol, deliver)
        run(threading.Event(), incoming, relay, error_handler=lambda *_: deliver(Malformed(None)))
        deliver(None)

    protocol.set_writer(StdoutWriter(outgoing))
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    threading.Thread(target=read, daemon=True).start()


def _is_unexpected(record: logging.LogRecord) -> bool:
    """Editors show standard error as a fault. A refusal that was sent as an answer is none, nor is a late cancel."""
    return record.levelno > logging.WARNING and not (
        record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    )
