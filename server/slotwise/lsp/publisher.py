"""Push diagnostics: the edited file at once, other open files next, closed ones when typing pauses."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic

from lsprotocol import types

from slotwise.ide.diagnostics import diagnostics
from slotwise.ide.workspace import QUERIES
from slotwise.lint.finding import Finding, Severity
from slotwise.lsp.client import Client
from slotwise.lsp.conversion import Converter, Json, RangeEncoder
from slotwise.lsp.scheduler import Scheduler, wait_at_most
from slotwise.lsp.transport import encoded
from slotwise.text.ranges import shown_path

_PAUSE_SECONDS = 0.2


class Publisher:
    def __init__(
        self, client: Client, converter: Converter, scheduler: Scheduler, on_change: Callable[[], None]
    ) -> None:
        self._client, self._converter, self._workspace, self._scheduler = (
            client,
            converter,
            converter.workspace,
            scheduler,
        )
        self._on_change = on_change
        self._pending: dict[Path, None] = {}
        self._edited: Path | None = None
        self._edited_at = 0.0
        self._wake = asyncio.Event()
        self._sent: dict[Path, int] = {}  # A hash of what the editor has for each file.
        self.counts: dict[Path, Counter[Severity]] = {}

    @property
    def is_idle(self) -> bool:
        return not self._pending

    def edited(self, path: Path) -> None:
        """Refresh a file, and then all that it may bear on."""
        self._edited, self._edited_at = path, monotonic()
        if corpus := self._workspace.by_path.get(path):
            self.refresh([*corpus.dataset.by_path, *self._query_files()])
        elif self._workspace.language(path) == QUERIES:
            self.refresh([path])

    def withdraw(self, path: Path) -> None:
        """Clear what was sent under a URI that is about to change."""
        if self._sent.pop(path, None) is not None:
            self._client.notify(
                types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": self._converter.uri(path), "diagnostics": []}
            )

    def resend(self, path: Path) -> None:
        """QueryAnswer an opening or a saving even if nothing has changed."""
        if path in self._sent:
            self._sent[path] = 0
        self.edited(path)

    def refresh_all(self) -> None:
        self.refresh([*self._workspace.by_path, *self._workspace.unread, *self._query_files(), *self._sent])

    def refresh(self, paths: Iterable[Path]) -> None:
        self._pending.update(dict.fromkeys(paths))
        self._wake.set()

    async def step(self) -> None:
        while not self._pending:
            self._wake.clear()
            await self._wake.wait()
        await self._scheduler.handle_messages()
        first = (path for path in (self._edited, *self._workspace.buffers) if path in self._pending)
        path = next(first, None)
        if path is None and (pause := self._edited_at + _PAUSE_SECONDS - monotonic()) > 0:
            self._wake.clear()
            await wait_at_most(self._wake, pause)
            return
        path = path or next(iter(self._pending))
        del self._pending[path]
        with self._scheduler.urgent:
            self._publish(path)
        self._on_change()

    def _publish(self, path: Path) -> None:
        shown, self.counts[path] = diagnostics(self._workspace, path)
        encoder, version = self._converter.encoder(), self._converter.version(path)
        converted = [diagnostic(self._client, encoder, finding) for finding in shown]
        params: Json = {"uri": self._converter.uri(path), "diagnostics": converted}
        body = encoded(params if version is None else params | {"version": version})
        digest, is_blank = hash(bytes(body)), not shown and version is None
        if self._sent.get(path, digest if is_blank else None) != digest:
            self._client.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, body)
        self._sent[path] = digest
        if is_blank:
            del self._sent[path], self.counts[path]
            self._converter.uris.pop(path, None)

    def _query_files(self) -> list[Path]:
        return [path for path, buffer in self._workspace.buffers.items() if buffer.language == QUERIES]


def diagnostic(client: Client, encoder: RangeEncoder, finding: Finding) -> Json:
    converted = {
        "range": encoder.range(finding.range),
        "severity": finding.severity,
        "code": finding.rule,
        "source": "slotwise",
        "message": finding.message,
    }
    if finding.related and client.shows_related:
        related = [{"location": encoder.location(where), "message": note} for where, note in finding.related]
        converted["relatedInformation"] = related
    elif finding.related:
        notes = (f"{shown_path(where.path)}:{where.start.line + 1}: {note}" for where, note in finding.related)
        converted["message"] = "\n".join([finding.message, *notes])
    return converted
