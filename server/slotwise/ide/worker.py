"""The child process that does long work: `python -m slotwise.ide.worker JOB`.

It reads one line of JSON, and writes a line for each step and one for the result. It ends as soon as
its input closes, so it cannot outlive the server, however that ends.
"""

import importlib
import json
import os
import sys
import threading
from pathlib import Path
from typing import BinaryIO

import msgspec

from slotwise.errors import SlotwiseError


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Take both away from the rest of the process.

    A library's stray print would break the stream. And on Windows, a library that is imported while
    a thread waits on standard input waits with it.
    """
    incoming, outgoing = os.fdopen(os.dup(sys.stdin.fileno()), "rb"), os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return incoming, outgoing


def main(job: str) -> None:
    requests, replies = private_pipes()

    def reply(**fields: object) -> None:
        replies.write(f"{json.dumps(msgspec.to_builtins(fields))}\n".encode())
        replies.flush()

    line = requests.readline()
    if not line.endswith(b"\n"):
        return
    threading.Thread(target=_end_with_input, args=[requests], daemon=True).start()
    try:
        work = importlib.import_module(f"slotwise.ide.{job}_job").work
        reply(result=work(json.loads(line), lambda step: reply(step=step)))
    except SlotwiseError as error:
        reply(error=str(error))


def _end_with_input(requests: BinaryIO) -> None:
    os.read(requests.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # Typing comes first.
    main(sys.argv[1])
