"""A list of strings that only grows, in half the memory of a `list`."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import overload


class Texts(Sequence[str]):
    """Text `i` is `data[bounds[i] : bounds[i + 1]]`, in UTF-8."""

    def __init__(self, data: bytearray | None = None, bounds: bytes = bytes(8)) -> None:
        self.data = bytearray() if data is None else data
        self.bounds = array("q", bounds)
        self._latest = -1, ""  # A long text is asked for once for each of its slots.

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @overload
    def __getitem__(self, number: int) -> str: ...
    @overload
    def __getitem__(self, number: slice) -> list[str]: ...
    def __getitem__(self, number: int | slice) -> str | list[str]:
        """Numbers count from the start only, and slices have no step."""
        data, bounds = self.data, self.bounds
        if isinstance(number, slice):
            start, stop, _ = number.indices(len(self))
            return [data[a:b].decode("utf-8", "surrogatepass") for a, b in pairwise(bounds[start : stop + 1])]
        latest, text = self._latest
        if number != latest:
            text = data[bounds[number] : bounds[number + 1]].decode("utf-8", "surrogatepass")
            self._latest = number, text
        return text

    def extend(self, texts: Iterable[str]) -> None:
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        self.data += b"".join(encoded)
        self.bounds.extend(accumulate(map(len, encoded), initial=self.bounds.pop()))

    def frozen(self) -> "Texts":
        """The texts so far, to be read while these go on growing."""
        return Texts(self.data, self.bounds.tobytes())
