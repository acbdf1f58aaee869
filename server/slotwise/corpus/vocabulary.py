"""Dense ids for hashable things."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

from slotwise.corpus.arrays import Ints

_Item = TypeVar("_Item", bound=Hashable)


class Vocabulary(dict[_Item, int]):
    """`vocabulary[item]` gives the item's id, a new one if need be; `get` and `in` only look.

    Ids are never taken back, so an id says nothing of whether a live sample still uses the item.
    """

    def __init__(self, reserved: Iterable[_Item] = ()) -> None:
        self.by_id: list[_Item] = list(reserved)
        super().__init__(zip(self.by_id, range(len(self.by_id)), strict=True))

    def __missing__(self, item: _Item) -> int:
        self[item] = number = len(self.by_id)
        self.by_id.append(item)
        return number

    def copy(self) -> "Vocabulary[_Item]":
        other = Vocabulary[_Item]()
        other.update(self)
        other.by_id = self.by_id.copy()
        return other

    def ids(self, items: Iterable[_Item]) -> Ints:
        return np.fromiter(map(self.__getitem__, items), np.int32)
