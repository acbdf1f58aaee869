"""Walk down through a JSON document to its records, noting where each stands. `json` parses the records."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_decode = json.JSONDecoder().raw_decode
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*+:)?')


class Found(NamedTuple):
    """A value and its offsets in the source. `under` names what holds it, such as an intent or a split."""

    value: Any
    start: int
    end: int
    under: str = ""


class Cursor:
    """Raises `JSONDecodeError` on reaching a fault. A value that the caller does not take is skipped."""

    def __init__(self, source: str, start: int = 0) -> None:
        self._source, self._at = source, start
        self._advance(start)

    @property
    def opens(self) -> str:
        """The first character of the next value."""
        return self._source[self._at : self._at + 1]

    def take(self, under: str = "") -> Found:
        start = self._at
        try:
            value, end = _decode(self._source, start)
        except json.JSONDecodeError:
            raise
        except (RecursionError, ValueError):
            raise self._fault("Nested too deeply, or too long a number") from None
        self._advance(end)
        return Found(value, start, end, under)

    def each_key(self) -> Iterator[str]:
        """Stops at each value of an object. Any other value has no keys."""
        for _ in self._members("{", "}"):
            if self.opens != '"':
                raise self._fault("Expecting a key in double quotes")
            key = self.take().value
            self._expect(":")
            start = self._at
            yield key
            if self._at == start:
                self.take()

    def elements(self, under: str = "") -> Iterator[Found]:
        """The elements of an array. Any other value has none."""
        return (self.take(under) for _ in self._members("[", "]"))

    def finish(self) -> None:
        if self.opens:
            raise self._fault("Extra data")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        if self.opens != opening:
            self.take()
            return
        self._expect(opening)
        if self.opens != closing:
            yield
        while self.opens != closing:
            self._expect(",")
            yield
        self._expect(closing)

    def _expect(self, sign: str) -> None:
        if self.opens != sign:
            raise self._fault(f"Expecting '{sign}'" if self.opens else "The file ends too early")
        self._advance(self._at + 1)

    def _advance(self, to: int) -> None:
        self._at = space.end() if (space := _SPACE.match(self._source, to)) else to

    def _fault(self, message: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(message, self._source, self._at)


def find_string(source: str, text: str, start: int, end: int) -> tuple[int, int] | None:
    """Where a string value with this text is first written, inside its quotes. `start` is outside any string."""
    for match in _STRING.finditer(source, start, end):
        written = match[1]
        if not match[2] and (json.loads(f'"{written}"') if "\\" in written else written) == text:
            return match.span(1)
    return None
