"""Where the keys and values of a TOML file stand.

`tomllib` keeps no places. Neither does tomlkit, which also moves `[[tables]]` together when it writes a file.
"""

import re
import tomllib
from bisect import bisect_right
from collections import Counter, deque
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range

Keys: TypeAlias = tuple[str | int, ...]

_TOKEN = re.compile(
    r"#[^\r\n]*"
    r'|"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'"
    r"|[\w+:-]+|\n|\S",
    re.DOTALL,
)


class Place(NamedTuple):
    name: Range  # The last part of its key. For an item of a list, the item.
    value: Range  # For a table that has no `{ }`, the same as `name`.
    whole: Range  # From the start of its key to the end of its value.


class _Token(NamedTuple):
    text: str
    range: Range


def toml_places(file: TextFile) -> dict[Keys, Place]:
    """For a file that `tomllib` can read."""
    return _Scanner(file).places()


class _Scanner:
    def __init__(self, file: TextFile) -> None:
        starts = list(accumulate(map(len, file.ended_lines(0, len(file.lines) - 1)), initial=0))

        def position(offset: int) -> Position:
            line = bisect_right(starts, offset) - 1
            return Position(line, offset - starts[line])

        self._tokens = deque(
            _Token(match[0], Range(file.path, position(match.start()), position(match.end())))
            for match in _TOKEN.finditer(file.text + "\n")
            if not match[0].startswith("#")
        )
        self._places: dict[Keys, Place] = {}
        self._table_counts = Counter[Keys]()  # For each list of tables, how many have begun.

    def places(self) -> dict[Keys, Place]:
        table: Keys = ()
        while self._tokens:
            if self._take("["):
                table = self._heading()
            elif not self._take("\n"):
                self._pair(table)
        return self._places

    def _heading(self) -> Keys:
        is_list = self._take("[")
        keys, name = self._key(())
        if is_list:
            self._table_counts[keys] += 1
            keys = self._latest(keys)
            self._places[keys] = Place(name, name, name)
        while self._take("]"):
            pass
        return keys

    def _pair(self, table: Keys) -> None:
        start = self._tokens[0].range.start
        keys, name = self._key(table)
        self._take("=")
        value = self._value(keys)
        self._places[keys] = Place(name, value, value._replace(start=start))

    def _key(self, keys: Keys) -> tuple[Keys, Range]:
        while True:
            text, name = self._tokens.popleft()
            keys = (*keys, *tomllib.loads(f"{text} = 0"))
            self._places.setdefault(keys, Place(name, name, name))
            if not self._take("."):
                return keys, name
            keys = self._latest(keys)

    def _latest(self, keys: Keys) -> Keys:
        """The name of a list of tables stands for its latest table."""
        return (*keys, self._table_counts[keys] - 1) if keys in self._table_counts else keys

    def _value(self, keys: Keys) -> Range:
        first = self._tokens.popleft()
        count = 0
        while first.text in ("[", "{") and self._tokens[0].text not in ("]", "}"):
            if self._take(",") or self._take("\n"):
                continue
            if first.text == "{":
                self._pair(keys)
            else:
                item = self._value((*keys, count))
                self._places[*keys, count] = Place(item, item, item)
                count += 1
        last = self._tokens.popleft() if first.text in ("[", "{") else first
        while self._tokens[0].text not in (",", "\n", "]", "}"):  # A number or a date has several parts.
            last = self._tokens.popleft()
        return first.range._replace(end=last.range.end)

    def _take(self, text: str) -> bool:
        if found := self._tokens[0].text == text:
            self._tokens.popleft()
        return found
