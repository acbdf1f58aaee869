"""Standard input and output, for a process that talks to its parent through them."""

import os
import sys
from pathlib import Path
from typing import BinaryIO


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
