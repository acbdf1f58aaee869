"""Share one interpreter between keystrokes and long work, with keystrokes first."""

import asyncio
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from slotwise.corpus.large import give_back_free_memory
from slotwise.ide.workspace import Workspace

_SLICE = 0.004

_Item = TypeVar("_Item")


class Scheduler:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inbox: asyncio.Queue[Any] = asyncio.Queue()
        # Held while the user waits for something. NumPy gives up the interpreter lock at each call, and
        # with a busy thread beside it, waits each time to get it back.
        self.urgent = threading.RLock()

    async def handle_messages(self) -> None:
        """Let all waiting messages be handled."""
        await asyncio.sleep(0)
        while not self.inbox.empty():
            await asyncio.sleep(0)

    def give_way(self) -> None:
        """For another thread: wait until nothing urgent runs."""
        with self.urgent:
            pass

    async def gather(self, items: Iterable[_Item], revision: int | None = None) -> list[_Item]:
        """Take items a few milliseconds at a time, so that the work can be cancelled and holds nothing up.

        With `revision`, the work ends as soon as the workspace has another.
        """
        taken, deadline = [], monotonic() + _SLICE
        for item in items:
            taken.append(item)
            if monotonic() > deadline:
                await self.handle_messages()
                self.expect(revision)
                deadline = monotonic() + _SLICE
        return taken

    def expect(self, revision: int | None) -> None:
        if revision not in (None, self._workspace.revision):
            raise outdated()


async def in_background(work: Callable[..., _Item], *arguments: object) -> _Item:
    """Unlike `asyncio.to_thread`, this does not keep the process alive."""
    future: Future[_Item] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work(*arguments))
            except Exception as error:
                future.set_exception(error)
            give_back_free_memory()  # Each thread has a heap of its own, so the others cannot use what is free here.

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


async def wait_at_most(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


def outdated() -> JsonRpcException:
    return JsonRpcException("The corpus changed meanwhile. Try again.", types.LSPErrorCodes.ContentModified)
