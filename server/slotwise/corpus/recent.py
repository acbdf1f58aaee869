"""A cache that does not hold its owner, so that a dropped corpus is freed at once."""

from collections.abc import Callable, Hashable
from typing import TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")
_SIZE = 8


class Recent(dict[_Key, _Value]):
    """The last few results. A long sample has many findings, and each asks for the same things."""

    def of(self, key: _Key, compute: Callable[[_Key], _Value]) -> _Value:
        value = self[key] = self.pop(key) if key in self else compute(key)
        if len(self) > _SIZE:
            del self[next(iter(self))]
        return value
