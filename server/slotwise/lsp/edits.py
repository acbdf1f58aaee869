"""The one way by which edits leave the server. Each is for the very text that the editor will apply it to."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from lsprotocol import types

from slotwise.errors import SlotwiseError
from slotwise.ide.proposal import Deferred, Proposal, merged, read_back
from slotwise.lsp.client import SYNC, Client
from slotwise.lsp.conversion import Converter, Json, LspEdit
from slotwise.lsp.loader import Loader
from slotwise.lsp.scheduler import Scheduler, outdated
from slotwise.text.file import TextFile
from slotwise.text.ranges import TextEdit, shown_path

_REPORT_SECONDS = 0.5  # Editors report a change this long after they make it, at most.
_POLL_SECONDS = 0.01


class PendingChange(NamedTuple):
    """A change that is not worked out yet."""

    proposals: Deferred
    at: Path | None = None  # The document whose text must still be the one that the user saw.
    spans_files: bool = False  # Whether it depends on other files, so that all on disk must first be looked at.


class EditSender:
    def __init__(
        self, client: Client, converter: Converter, scheduler: Scheduler, loader: Loader, refresh: Callable[[], None]
    ) -> None:
        self._client, self._converter, self._workspace = client, converter, converter.workspace
        self._scheduler, self._loader, self._refresh = scheduler, loader, refresh
        self._awaited: dict[Path, int] = {}  # The open files of the last edit, with the revisions that they had.
        self._awaited_until = 0.0

    async def workspace_edit(self, pending: PendingChange) -> Json:
        """For an answer that the editor will apply."""
        edits, message = await self._edits(pending)
        if message:
            self._client.show(message)
        return self._sent(edits)

    async def text_edits(self, pending: PendingChange) -> list[LspEdit]:
        """For an answer about one open document."""
        edits, _ = await self._edits(pending)
        return (
            list(map(self._converter.encoder().edit, edits)) if all(e.range.path == pending.at for e in edits) else []
        )

    async def offer(self, pending: PendingChange) -> Json | None:
        """For an edit that may be applied later or never. Nobody will tell, so it may change only open files."""
        edits, _ = await self._edits(pending)
        is_open = edits and all(edit.range.path in self._workspace.buffers for edit in edits)
        return self._converter.workspace_edit(edits) if is_open else None

    async def command(self, pending: PendingChange, message: str) -> Json:
        """Have the editor make a change now. Returns the command's answer."""
        if not self._client.can("workspace.apply_edit"):
            raise SlotwiseError(
                "This editor does not let the server make changes (`workspace/applyEdit`), so nothing was changed."
                " Use Rename, a code action or the command line."
            )
        edits, own_message = await self._edits(pending)
        message = own_message or message
        if not edits:
            return {"message": "There was nothing to change."}
        result = await self._client.ask(types.WORKSPACE_APPLY_EDIT, {"label": message, "edit": self._sent(edits)})
        if result and not result.applied and not result.failed_change:
            self._awaited.clear()
            self._workspace.unseen.forget(edit.range.path for edit in edits)
        if not (result and result.applied):
            reason = (result and result.failure_reason) or "it gave no reason"
            raise SlotwiseError(f"The editor did not make the change: {reason}.")
        await self._wait_for_changes()
        return {"message": message}

    async def record(self, proposal: Proposal) -> Json:
        """For findings that are marked as intended. Mostly they are on disk already, and there is no edit to make."""
        if proposal.other_edits:
            await self.command(PendingChange(lambda: [proposal]), proposal.message)
        return {"message": proposal.message}

    async def catch_up(self, at: Path | None = None, *, on_disk: bool = False) -> None:
        """Learn all that has changed in the editor. Raises if that includes the text of `at`."""
        revision = self._workspace.revision_of(at)
        if self._client.checks_edits:
            await self._client.ask(SYNC, {})
        else:
            await self._wait_for_changes()
        if on_disk:
            self._loader.check_disk()
            await self._loader.catch_up()
        if self._workspace.revision_of(at) != revision:
            raise outdated()

    async def _edits(self, pending: PendingChange) -> tuple[list[TextEdit], str]:
        """Edits that are read back and fit the files as they are now, and their message. Send them before any await."""
        async with self._client.progress("Preparing the changes"):
            await self.catch_up(pending.at, on_disk=pending.spans_files)
            proposal = merged(await self._scheduler.gather(pending.proposals(), self._workspace.revision))
        if proposal is None:
            return [], ""
        edits, documents = read_back(proposal), proposal.corpus.dataset.by_path
        for path in {edit.range.path for edit in edits}:
            # The lines of `seq.in` and `seq.out` pair up, so an edit to one depends on the other.
            self._expect_texts(documents[path].reader.files if path in documents else [proposal.outside[path]])
        for note in proposal.notes:
            self._client.show(note, types.MessageType.Warning)
        return edits, proposal.message

    def _expect_texts(self, files: Iterable[TextFile]) -> None:
        workspace = self._workspace
        for file in files:
            if workspace.text_to_edit(file.path).lines == file.lines:
                continue
            if file.path in workspace.buffers:
                raise SlotwiseError(f"{shown_path(file.path)} has unsaved changes. Save it, and try again.")
            if file.path in workspace.by_path:
                workspace.read_from_disk(file.path)
                self._refresh()
            raise outdated()

    def _sent(self, edits: list[TextEdit]) -> Json:
        workspace, paths = self._workspace, {edit.range.path for edit in edits}
        self._awaited = {path: workspace.revision_of(path) for path in paths if path in workspace.buffers}
        self._awaited_until = monotonic() + _REPORT_SECONDS
        if not self._client.checks_edits:
            workspace.unseen.add(paths - workspace.buffers.keys())
        return self._converter.workspace_edit(edits)

    async def _wait_for_changes(self) -> None:
        """Give the editor time to report what it made of the last edit."""
        while monotonic() < self._awaited_until:
            if all(self._workspace.revision_of(path) != revision for path, revision in self._awaited.items()):
                return
            await asyncio.sleep(_POLL_SECONDS)
