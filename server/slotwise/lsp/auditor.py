"""Audit a corpus in the background, one at a time."""

import asyncio
from collections.abc import Callable
from typing import Literal

import msgspec
from lsprotocol import types

from slotwise.errors import SlotwiseError
from slotwise.ide.audit_job import request_for
from slotwise.ide.live import LiveCorpus
from slotwise.ide.review import Examples, ReviewQueue, examples_of_labels
from slotwise.ide.workspace import Workspace
from slotwise.lsp.child import Child, StoppedError
from slotwise.lsp.client import Client
from slotwise.stats.audit_result import AuditResult
from slotwise.text.wording import counted


class Auditor:
    def __init__(self, workspace: Workspace, client: Client, on_change: Callable[[], None]) -> None:
        self._workspace, self._client, self._on_change = workspace, client, on_change
        self._task: asyncio.Task[None] | None = None
        self.state: Literal["none", "running", "done", "failed"] = "none"
        self.message = ""

    def start(self, corpus: LiveCorpus, top: int) -> None:
        self.cancel()
        self.state, self.message = "running", f"Auditing {corpus.name}."
        examples = examples_of_labels(corpus.index)  # Now, as a label may be renamed while the audit runs.
        self._task = asyncio.create_task(self._audit(corpus.id, request_for(corpus, top), examples))

    def cancel(self) -> None:
        """Also clears the queue."""
        if self._task:
            self._task.cancel()
        self.state, self.message, self._workspace.review = "none", "", None
        self._on_change()

    async def _audit(self, corpus_id: str, request: bytes, examples: Examples) -> None:
        try:
            found = await Child(self._client, "audit").run(self.message.rstrip("."), request)
        except SlotwiseError as error:
            self.state, self.message = "none" if isinstance(error, StoppedError) else "failed", str(error)
        else:
            result = msgspec.convert(found, AuditResult)
            self._workspace.review = ReviewQueue(corpus_id, result, examples)
            self.state, self.message = "done", f"Found {counted(len(result.ranking), 'sample')} to review."
        # A client with commands of its own hears of it in the status.
        if not self._client.commands:
            failed = self.state == "failed"
            self._client.show(
                f"Slotwise: {self.message}", types.MessageType.Warning if failed else types.MessageType.Info
            )
        self._on_change()
