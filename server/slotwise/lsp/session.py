"""One editor's connection: the workspace, and the tasks that serve it."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from lsprotocol import types

from slotwise.ide.live import ModelState
from slotwise.ide.loading import follow_unsaved
from slotwise.ide.workspace import QUERIES, Preferences, Workspace
from slotwise.lint.finding import Severity
from slotwise.lsp.auditor import Auditor
from slotwise.lsp.client import Client
from slotwise.lsp.conversion import Converter, Json
from slotwise.lsp.edits import EditSender
from slotwise.lsp.loader import Loader
from slotwise.lsp.publisher import Publisher
from slotwise.lsp.scheduler import Scheduler, outdated
from slotwise.lsp.trainer import Trainer
from slotwise.lsp.transport import ServerProtocol

_STATUS_SECONDS = 0.2
_Item = TypeVar("_Item")
_logger = logging.getLogger(__name__)


class Session:
    def __init__(self, protocol: ServerProtocol) -> None:
        self.workspace, self.client = Workspace(), Client(protocol)
        self.scheduler, self.converter = Scheduler(self.workspace), Converter(self.workspace)
        self._changed = asyncio.Event()
        self.publisher = Publisher(self.client, self.converter, self.scheduler, self._changed.set)
        self.loader = Loader(self.workspace, self.client, self.scheduler, self.refresh)
        self.trainer = Trainer(self.workspace, self.client, self.scheduler, self._changed.set)
        self.auditor = Auditor(self.workspace, self.client, self.refresh)
        self.edits = EditSender(self.client, self.converter, self.scheduler, self.loader, self.refresh)
        self._tasks: list[asyncio.Task[None]] = []
        self._status: Json = {}

    def start(self) -> None:
        steps = (self.loader.step, self.publisher.step, self.trainer.step, self._send_status)
        self._tasks = [asyncio.create_task(self._repeat(step)) for step in steps]

    def stop(self) -> None:
        self.auditor.cancel()
        for task in self._tasks:
            task.cancel()

    def refresh(self) -> None:
        self.publisher.refresh_all()
        self.trainer.wake()
        self._changed.set()

    def follow_unsaved(self, path: Path) -> None:
        if follow_unsaved(self.workspace, [path]):
            self.refresh()

    def edited(self, path: Path) -> None:
        self.follow_unsaved(path)
        if self.workspace.editor_settings(path).lint_on == "type" or self.workspace.language(path) == QUERIES:
            self.publisher.edited(path)
        self._changed.set()

    def configure(self, section: object) -> None:
        try:
            self.workspace.preferences = msgspec.convert(section or {}, Preferences)
        except msgspec.ValidationError as error:
            self.workspace.preferences = Preferences()
            message = (
                f"A Slotwise setting is not valid, so the defaults are used. {str(error).replace('`$.', '`slotwise.')}."
            )
            self.client.show(message, types.MessageType.Warning)
        self.refresh()

    async def document(self, uri: str | None) -> Path | None:
        """The path of a document that features can work on, once its corpus is there or will not be soon."""
        path = self.converter.path(uri)
        if path and path not in self.workspace.by_path and self.loader.is_nearly_done:
            version = self.converter.version(path)
            await self.loader.wait_if_brief()
            if self.converter.version(path) != version:
                raise outdated()
        return path if path and self.workspace.file(path) else None

    async def gather(self, items: Iterable[_Item]) -> list[_Item]:
        """Take items in short turns. An edit in between makes them worthless, so it ends the request."""
        return await self.scheduler.gather(items, self.workspace.revision)

    def status(self) -> Json:
        workspace = self.workspace
        counts, current = sum(self.publisher.counts.values(), Counter[Severity]()), workspace.current()
        model = current.model if current else ModelState()
        return {
            "loading": self.loader.is_loading,
            "linting": not self.publisher.is_idle,
            "revision": workspace.revision,
            "corpora": len(workspace.corpora),
            "samples": sum(len(corpus.index) for corpus in workspace.corpora),
            "findings": {str(severity): counts[severity] for severity in Severity},
            "model": {"state": model.stage, "message": model.message},
            "audit": {
                "state": self.auditor.state,
                "message": self.auditor.message,
                "remaining": len(workspace.waiting()),
            },
        }

    async def _send_status(self) -> None:
        await self._changed.wait()
        self._changed.clear()
        old, self._status = self._status, self.status()
        if self._status != old and self.client.commands:
            self.client.notify("slotwise/status", self._status)
        has_lenses = any(buffer.language == QUERIES for buffer in self.workspace.buffers.values())
        if has_lenses and self._status["revision"] != old.get("revision"):
            self.client.refresh(types.WORKSPACE_CODE_LENS_REFRESH, "code_lens")
        await asyncio.sleep(_STATUS_SECONDS)

    async def _repeat(self, step: Callable[[], Awaitable[Any]]) -> None:
        """A fault costs one step, and is shown once."""
        seen = set()
        while True:
            try:
                await step()
            except Exception as error:
                if repr(error) not in seen:
                    seen.add(repr(error))
                    _logger.exception("A background task failed")
                    self.client.show(f"Slotwise had an internal error: {error!r}", types.MessageType.Error)
                await asyncio.sleep(0)
