"""The editor at the other end: what it can do, and how to tell it things."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from slotwise.ide.markdown import plain_text
from slotwise.lsp.transport import ServerProtocol, encoded

SHOW_QUERY, PICK_LABEL = "slotwise.showQuery", "slotwise.pickLabel"
SYNC = "slotwise/sync"

_QUIET_SECONDS = 0.3  # Work that ends sooner shows no progress.


@dataclass
class Client:
    protocol: ServerProtocol
    capabilities: types.ClientCapabilities = field(default_factory=types.ClientCapabilities)
    commands: frozenset[str] = frozenset()
    trusts_workspace: bool = True
    checks_edits: bool = False  # It answers `SYNC`, and itself refuses an edit for any other text than it has.

    def can(self, capability: str) -> Any:
        """A capability by its dotted name, in snake case."""
        found: Any = self.capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    @cached_property
    def shows_related(self) -> bool:
        """Asked for each diagnostic."""
        return bool(self.can("text_document.publish_diagnostics.related_information"))

    def resolves(self, feature: str, name: str) -> bool:
        """Whether the editor will ask later for a property of a code action or a hint."""
        support = self.can(f"text_document.{feature}.resolve_support")
        return bool(support) and name in support.properties

    def markup(self, markdown: str) -> dict[str, str]:
        """In the form that the editor prefers for hovers."""
        if next(iter(self.can("text_document.hover.content_format") or ()), None) == types.MarkupKind.Markdown:
            return {"kind": "markdown", "value": markdown}
        return {"kind": "plaintext", "value": plain_text(markdown)}

    def notify(self, method: str, params: object) -> None:
        self.protocol.notify(method, encoded(params))

    async def ask(self, method: str, params: object = None) -> Any:
        """The answer to a request, or `None` if the editor refused it."""
        try:
            return await self.protocol.send_request_async(method, None if params is None else encoded(params))
        except JsonRpcException:
            return None

    def refresh(self, method: str, capability: str) -> None:
        """Have the editor ask again for lenses or hints."""
        if self.can(f"workspace.{capability}.refresh_support"):
            self.protocol.send_request(method)

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # Editors turn `[text](address)` in a message into a link, and messages quote the corpus.
        self.notify(types.WINDOW_SHOW_MESSAGE, {"type": kind, "message": message.replace("](", "] (")})

    def log(self, message: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        self.notify(types.WINDOW_LOG_MESSAGE, {"type": kind, "message": message})

    @asynccontextmanager
    async def progress(
        self, title: str, detail: Callable[[], str] = str, cancel: Callable[[], None] | None = None
    ) -> AsyncIterator[None]:
        """Show that work is going on, if it lasts. `detail` is asked a few times a second."""
        showing = asyncio.create_task(self._show_progress(title, detail, cancel))
        try:
            yield
        finally:
            showing.cancel()

    async def _show_progress(self, title: str, detail: Callable[[], str], cancel: Callable[[], None] | None) -> None:
        if not self.can("window.work_done_progress"):
            return
        await asyncio.sleep(_QUIET_SECONDS)
        token = uuid.uuid4().hex
        try:
            await self.protocol.send_request_async(types.WINDOW_WORK_DONE_PROGRESS_CREATE, encoded({"token": token}))
        except JsonRpcException:
            return
        send = partial(self._send_progress, token)
        send(kind="begin", title=title, message=detail(), cancellable=bool(cancel))
        # pygls cancels this future when the user cancels the progress.
        self.protocol.progress.tokens[token] = pressed = Future[None]()
        pressed.add_done_callback(lambda _: cancel() if cancel else None)
        try:
            while True:
                await asyncio.sleep(_QUIET_SECONDS)
                send(kind="report", message=detail())
        finally:
            del self.protocol.progress.tokens[token]
            send(kind="end")

    def _send_progress(self, token: str, **value: object) -> None:
        self.notify(types.PROGRESS, {"token": token, "value": value})
