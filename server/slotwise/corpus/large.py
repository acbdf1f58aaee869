"""What keeps a corpus of a million lines quick and small. Outside the index, all such tuning goes through here."""

import ctypes
import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar, overload

if TYPE_CHECKING:
    from slotwise.corpus.arrays import Ints

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Lazy(Sequence[_Item]):
    """A list whose item `i` is `make(numbers[i])`, made when it is asked for. A million samples take a gigabyte."""

    make: Callable[[int], _Item]
    numbers: "Ints"

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[_Item]:
        return map(self.make, map(int, self.numbers))

    @overload
    def __getitem__(self, at: int) -> _Item: ...
    @overload
    def __getitem__(self, at: slice) -> "Lazy[_Item]": ...
    def __getitem__(self, at: int | slice) -> "_Item | Lazy[_Item]":
        return Lazy(self.make, self.numbers[at]) if isinstance(at, slice) else self.make(self.numbers.item(at))


def collect_rarely() -> None:
    """For our own processes. A full garbage collection walks the whole corpus, which has no cycles to find."""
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
