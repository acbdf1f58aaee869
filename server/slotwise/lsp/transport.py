"""Messages in and out: pygls's protocol, less the parts that are too slow or wrong for large corpora."""

import asyncio
import json
import logging
import threading
from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.io_ import StdoutWriter, run
from pygls.protocol import LanguageServerProtocol

from slotwise.ide.pipes import private_pipes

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


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        for method in _REPLACED:
            del self.fm.builtin_features[method]

    def handle_message(self, message: Any) -> None:
        if isinstance(message, Malformed):
            self._send_response(message.id, error=JsonRpcInvalidParams().to_response_error())
        elif hasattr(message, "jsonrpc"):
            super().handle_message(message)

    def _send_data(self, data: Any) -> None:
        if self.writer and isinstance(getattr(data, "params", getattr(data, "result", None)), msgspec.Raw):
            body = msgspec.json.encode(data)
            self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        else:
            super()._send_data(data)


class Malformed(NamedTuple):
    """A request that does not fit its method."""

    id: int | str


class _Body(bytearray):
    """A message may be a whole corpus, and pygls would keep its bytes while it parses them, and until the next."""

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        text = super().decode(encoding, errors)
        self.clear()
        return text


class _Box(list[object]):
    """pygls keeps the parsed message too, so it gets this in its place."""


class _Relay:
    """Stands in for the stream and the protocol on the reading thread."""

    def __init__(self, stream: BinaryIO, protocol: Protocol, deliver: Callable[[object], object]) -> None:
        self._stream, self._protocol, self._deliver = stream, protocol, deliver
        self.readline = stream.readline

    def read(self, size: int) -> _Body:
        return _Body(self._stream.read(size))

    def handle_message(self, box: object) -> None:
        if isinstance(box, _Box):
            self._deliver(box.pop())

    def structure_message(self, data: dict[str, Any]) -> object:
        return _Box([self._structured(data)]) if "jsonrpc" in data else data

    def _structured(self, data: dict[str, Any]) -> object:
        try:
            return self._protocol.structure_message(data)
        except JsonRpcException:
            # pygls would leave a malformed request unanswered.
            return Malformed(data["id"]) if "id" in data and "method" in data else data


def connect(protocol: Protocol, inbox: asyncio.Queue[Any]) -> None:
    """Put each message from standard input into the inbox, and then `None`.

    Whole messages are read on a thread of their own, so a burst of keystrokes is all there before any is linted.
    """
    loop = asyncio.get_running_loop()

    def deliver(message: object) -> None:
        loop.call_soon_threadsafe(inbox.put_nowait, message)

    def read(stream: BinaryIO) -> None:
        relay = _Relay(stream, protocol, deliver)
        run(threading.Event(), relay, relay)  # type: ignore[arg-type]
        deliver(None)

    incoming, outgoing = private_pipes()
    protocol.set_writer(StdoutWriter(outgoing))
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    threading.Thread(target=read, args=[incoming], daemon=True).start()


def _is_unexpected(record: logging.LogRecord) -> bool:
    """Editors show standard error as a fault. A refusal that was sent as an answer is none, nor is a late cancel."""
    return record.levelno > logging.WARNING and not (
        record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    )
