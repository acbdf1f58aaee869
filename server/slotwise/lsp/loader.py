"""Keep an eye on the disk, and load corpora on another thread while requests go on being answered."""

import asyncio
import gc
import logging
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types

from slotwise.corpus.large import give_back_free_memory
from slotwise.ide.loading import Reload, follow_unsaved
from slotwise.ide.watching import Stamps, changed_between, quick_stamps, stamps_in_use, stamps_under
from slotwise.ide.workspace import Workspace
from slotwise.lsp.client import Client
from slotwise.lsp.scheduler import Scheduler, in_background, wait_at_most
from slotwise.text.ranges import shown_path

_POLL_SECONDS = 1.0
_PAUSE_PER_FILE = 0.002  # So that looking at a large folder takes a few percent of the time.
_BRIEF_BYTES = 3_000_000
_BRIEF_SECONDS = 5.0
_logger = logging.getLogger(__name__)


class Loader:
    def __init__(
        self, workspace: Workspace, client: Client, scheduler: Scheduler, on_change: Callable[[], None]
    ) -> None:
        self._workspace, self._client, self._scheduler, self._on_change = workspace, client, scheduler, on_change
        self._stamps: Stamps = {}
        self._quick_stamps: Stamps = {}
        self._forced = True
        self._wake = asyncio.Event()
        self._problems: set[str] = set()
        self._entries_read = 0
        self._is_building = False
        self._settled = asyncio.Event()  # All that was asked for is loaded.
        self._done_or_slow = asyncio.Event()  # It is settled, or will not be for a while.
        self._wake.set()
        self._pause = _POLL_SECONDS

    @property
    def is_loading(self) -> bool:
        return self._is_building or (self._forced and not self._settled.is_set())

    @property
    def is_nearly_done(self) -> bool:
        return not self._done_or_slow.is_set()

    def check_disk(self, *, reload: bool = False) -> None:
        """Look at the disk now. With `reload`, go through the corpora even if no file has changed."""
        self._forced |= reload
        if self._settled.is_set():
            self._done_or_slow.clear()
        self._settled.clear()
        self._wake.set()

    async def catch_up(self) -> None:
        """Wait until all is loaded, also what has changed on disk since the last look."""
        if quick_stamps(self._workspace) != self._quick_stamps:
            self.check_disk()
        await self._settled.wait()

    async def wait_if_brief(self) -> None:
        """Wait for loading that is about to end: a late answer is better than an empty one."""
        await wait_at_most(self._done_or_slow, _BRIEF_SECONDS)

    async def step(self) -> None:
        await wait_at_most(self._wake, self._pause)
        self._wake.clear()
        workspace = self._workspace
        self._quick_stamps = quick_stamps(workspace)
        try:
            walked = await self._scheduler.gather(stamps_under(list(workspace.folders)))
            stamps = stamps_in_use(workspace) | {path: stamp for path, stamp in walked if stamp}
            self._pause = max(_POLL_SECONDS, _PAUSE_PER_FILE * len(walked))
            changed, self._stamps = changed_between(workspace, self._stamps, stamps), stamps
            if self._forced or changed or any(corpus.needs_rebuilding for corpus in workspace.corpora):
                await self._load(changed)
                if self._is_building:
                    gc.collect()  # The corpora that were replaced.
                give_back_free_memory()
        finally:
            self._is_building = False
            if not self._wake.is_set() and not self._settled.is_set():
                self._settled.set()
                self._done_or_slow.set()
                self._on_change()

    async def _load(self, changed: set[Path]) -> None:
        self._is_building, self._forced, self._entries_read = self._forced, False, 0
        reload = Reload(self._workspace, changed, self._count)
        async with self._client.progress("Loading corpora", lambda: f"{self._entries_read:,} samples"):
            groups = await in_background(reload.plan)
            self._is_building = bool(groups)
            if sum(map(reload.size, groups)) > _BRIEF_BYTES:
                self._done_or_slow.set()
                self._on_change()
            for sources in reload.by_urgency(groups):
                try:
                    reload.install(await in_background(reload.build, sources))
                except Exception as error:  # A fault of ours in one corpus must not cost the others.
                    _logger.exception("A corpus failed to load")
                    reload.problems.append(f"{shown_path(sources[0].path)}: internal error: {error!r}.")
                self._on_change()
        reload.finish()
        follow_unsaved(self._workspace, self._workspace.buffers)
        self._stamps = stamps_in_use(self._workspace) | self._stamps
        self._quick_stamps = quick_stamps(self._workspace) | self._quick_stamps
        self._report(reload.problems)
        self._on_change()

    def _count(self, entries: int) -> None:
        self._entries_read += entries
        self._scheduler.give_way()

    def _report(self, problems: list[str]) -> None:
        new = [problem for problem in dict.fromkeys(problems) if problem not in self._problems]
        self._problems = set(problems)
        for problem in new:
            self._client.log(problem)
        if new:
            more = f" ({len(new) - 1:,} more in the log)" if new[1:] else ""
            self._client.show(f"Slotwise: {new[0]}{more}", types.MessageType.Warning)
