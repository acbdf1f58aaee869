"""A list whose items are made when they are asked for: a million samples take a gigabyte."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar, overload

from slotwise.corpus.arrays import Ints

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Lazy(Sequence[_Item]):
    """Item `i` is `make(numbers[i])`."""

    make: Callable[[int], _Item]
    numbers: Ints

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
