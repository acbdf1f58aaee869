"""The child process that trains a tagger.

It reads one line of JSON, and writes a line for each step. It ends as soon as its input closes, so it
cannot outlive the server, however that ends.
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import TextIO

import msgspec

from slotwise.corpus.sample import Sample, Slot
from slotwise.errors import SlotwiseError
from slotwise.model.options import ModelOptions
from slotwise.model.storage import save
from slotwise.model.training import TooFewSamplesError, train


def main(replies: TextIO) -> None:
    def reply(**fields: object) -> None:
        print(json.dumps(fields), file=replies, flush=True)

    line = sys.stdin.buffer.readline()
    if not line.endswith(b"\n"):
        return
    threading.Thread(target=_end_with_input, daemon=True).start()
    request = json.loads(line)
    samples, dev = (
        [Sample(text, tuple(intents), tuple(Slot(*slot) for slot in slots)) for text, intents, slots in request[part]]
        for part in ("samples", "dev")
    )
    try:
        options = msgspec.convert(request["options"], ModelOptions)
        tagger = train(samples, options, dev, lambda step: reply(stage="training", step=step))
        save(tagger, Path(request["folder"]))
        reply(stage="ready")
    except SlotwiseError as error:
        reply(stage="too-small" if isinstance(error, TooFewSamplesError) else "failed", message=str(error))


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # Typing comes first.
    stdout, sys.stdout = sys.stdout, sys.stderr
    main(stdout)
