"""How Python's own housekeeping is tuned for corpora, which are millions of small objects with no cycles."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """For our own processes. A full collection walks the whole corpus, and by default a few keystrokes bring one on."""
    gc.set_threshold(100_000, 20, 100)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For loading, in any process. Collecting meanwhile costs a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def give_back_free_memory() -> None:
    """The GNU C library keeps what large temporary arrays once took, which comes to a tenth of a loaded corpus."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
