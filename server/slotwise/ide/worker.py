"""The child process that does long work: `python -m slotwise.ide.worker JOB`.

It reads one line of JSON, and writes a line for each step and one for the result. It ends as soon as
its input closes, so it cannot outlive the server, however that ends.
"""

import importlib
import json
import os
import sys
import threading
from typing import TextIO

from slotwise.errors import SlotwiseError


def main(job: str, replies: TextIO) -> None:
    def reply(**fields: object) -> None:
        print(json.dumps(fields), file=replies, flush=True)

    line = sys.stdin.buffer.readline()
    if not line.endswith(b"\n"):
        return
    threading.Thread(target=_end_with_input, daemon=True).start()
    try:
        work = importlib.import_module(f"slotwise.ide.{job}_job").work
        reply(result=work(json.loads(line), lambda step: reply(step=step)))
    except SlotwiseError as error:
        reply(error=str(error))


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # Typing comes first.
    stdout, sys.stdout = sys.stdout, sys.stderr
    main(sys.argv[1], stdout)
