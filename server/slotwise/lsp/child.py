"""Run one job in a child process, with progress that the user can cancel."""

import asyncio
import json
import sys
from typing import Any, Literal

from slotwise.errors import SlotwiseError
from slotwise.lsp.client import Client

# With `-P`, no module can be imported from the working folder, which is the user's project.
_WORKER = (sys.executable, "-P", "-m", "slotwise.ide.worker")
_LONGEST_REPLY = 1 << 30


class StoppedError(SlotwiseError):
    """The user ended the job."""


class Child:
    def __init__(self, client: Client, job: Literal["training", "audit"]) -> None:
        self._client, self._job = client, job
        self._process: asyncio.subprocess.Process | None = None
        self._detail = ""
        self._is_stopped = False

    async def run(self, title: str, request: bytes) -> Any:
        """The job's result. If there is none, for whatever reason, raises `SlotwiseError`."""
        pipe, self._detail, self._is_stopped = asyncio.subprocess.PIPE, "", False
        async with self._client.progress(title, lambda: self._detail, self.stop):
            try:
                process = await asyncio.create_subprocess_exec(
                    *_WORKER, self._job, stdin=pipe, stdout=pipe, limit=_LONGEST_REPLY
                )
            except OSError as error:
                raise SlotwiseError(f"The {self._job} could not start: {error.strerror}.") from None
            self._process = process
            try:
                return await self._result(process, request)
            finally:
                self._kill()
                await process.wait()

    def stop(self) -> None:
        self._is_stopped = True
        self._kill()

    async def _result(self, process: asyncio.subprocess.Process, request: bytes) -> Any:
        assert process.stdin and process.stdout
        process.stdin.write(request + b"\n")
        while not self._is_stopped and (line := await process.stdout.readline()).endswith(b"\n"):
            reply = json.loads(line)
            if "error" in reply:
                raise SlotwiseError(reply["error"])
            if "result" in reply:
                return reply["result"]
            self._detail = "{}: {:,} of {:,}".format(*reply["step"])
        if self._is_stopped:
            raise StoppedError(f"The {self._job} was cancelled.")
        raise SlotwiseError(f"The {self._job} stopped unexpectedly, with exit status {await process.wait()}.")

    def _kill(self) -> None:
        if self._process and self._process.returncode is None:
            self._process.kill()
