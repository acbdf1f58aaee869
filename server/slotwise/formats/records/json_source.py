"""JSON as it is written: walk through it, find its values, and change them while the rest stays."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from slotwise.formats.editing import respelled, source_part

_decode = json.JSONDecoder().raw_decode
_GAP = re.compile(r"[ \t\r\n,:]*")
_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE | re.DOTALL)
# Valid in JSON, but other tools end a line at the first three, and UTF-8 has no surrogates.
_FRAGILE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")

_PYTHON_PART = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|None|True|False|[()]""")
_PYTHON_ESCAPE = re.compile(r"\\(?:[\\'\"nrt]|x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8})")
_IN_JSON = {"None": "null", "True": "true", "False": "false", "(": "[", ")": "]"}
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*+:)?')


class _Member(NamedTuple):
    """A member of an object or an item of an array."""

    key: str | int
    value: Any
    first: int  # Where its key starts, if it has one.
    start: int
    end: int


def dumped(value: Any, separators: tuple[str, str] = (", ", ": ")) -> str:
    """JSON on one line that people can read in any script."""
    source = json.dumps(value, ensure_ascii=False, separators=separators)
    return source if source.isascii() else _FRAGILE.sub(lambda found: f"\\u{ord(found[0]):04x}", source)


def json_fault(error: json.JSONDecodeError) -> str:
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"Not valid JSON: {cause[0].lower()}{cause[1:]}."


def find_value(source: str, keys: Sequence[str | int], part: tuple[int, int] | None = None) -> tuple[int, int]:
    """Where the value under some keys stands, or a `part` of it if it is a string."""
    start, end = _skip(source, 0), len(source.rstrip())
    for key in keys:
        start, end = {member.key: (member.start, member.end) for member in _members(source, start)}[key]
    if part is None or source[start] != '"':
        return start, end
    has_escapes = source.find("\\", start, end) >= 0
    first, last = source_part(_CHARACTER.findall(source, start + 1, end - 1), *part) if has_escapes else part
    return start + 1 + first, start + 1 + last


def _skip(source: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(source, at)) else at


@lru_cache(maxsize=32)
def _members(source: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    at = _skip(source, opening + 1)
    while source[at] not in "]}":
        key, key_end = _decode(source, at) if source[opening] == "{" else (len(members), at)
        value, end = _decode(source, start := _skip(source, key_end))
        members.append(_Member(key, value, at, start, end))
        at = _skip(source, end)
    return members


@dataclass(frozen=True)
class JsonStyle:
    """How to write what is new."""

    is_compact: bool
    escapes_unicode: Callable[[], bool]  # Asked only when it matters, since the answer may be far into the file.
    escapes_slashes: bool

    @classmethod
    def of(cls, source: str, escapes_unicode: Callable[[], bool]) -> "JsonStyle":
        is_compact = "," in source and not re.search(r'": |["\d], ', source)
        return cls(is_compact, escapes_unicode, "\\/" in source.replace("\\\\", ""))

    def patched(self, source: str, new: Any) -> str:
        """`source` made to hold another value."""
        start, end = find_value(source, ())
        return source[:start] + self._patched(source[start:end], _decode(source, start)[0], new) + source[end:]

    def _dump(self, value: Any) -> str:
        separators = (",", ":") if self.is_compact else (", ", ": ")
        source = dumped(value, separators)
        if not source.isascii() and self.escapes_unicode():
            source = json.dumps(value, separators=separators)
        return source.replace("/", "\\/") if self.escapes_slashes else source

    def _patched(self, source: str, old: Any, new: Any) -> str:
        """`source`, which holds `old` and no space around it, made to hold `new`."""
        if type(old) is not type(new) or not isinstance(old, str | list | dict):
            return source if old is new or (type(old), old) == (type(new), new) else self._dump(new)
        if old == new:
            return source
        if isinstance(old, str):
            pieces = _CHARACTER.findall(source, 1, len(source) - 1)
            return '"' + respelled(pieces, old, new, lambda text: self._dump(text)[1:-1]) + '"'
        members = _members(source, 0)
        parts = (self._object if isinstance(old, dict) else self._array)(source, members, new)
        if not members or not parts:
            return self._dump(new)
        gaps = [source[before.end : after.first] for before, after in pairwise(members)]
        gaps += [gaps[0] if gaps else "," if self.is_compact else ", "] * len(parts)
        body = "".join(gap + part for gap, part in zip(["", *gaps], parts, strict=False))
        return source[: members[0].first] + body + source[members[-1].end :]

    def _object(self, source: str, members: Sequence[_Member], new: dict[str, Any]) -> list[str]:
        by_key = {member.key: member for member in members}
        if list(new)[: len(by_key)] == list(by_key):  # Of a key that is there twice, only the last is read.
            kept = [
                self._member(source, member, new[str(member.key)] if by_key[member.key] is member else member.value)
                for member in members
            ]
            return kept + [self._dump({key: new[key]})[1:-1] for key in new if key not in by_key]
        return [
            self._member(source, by_key[key], value) if key in by_key else self._dump({key: value})[1:-1]
            for key, value in new.items()
        ]

    def _array(self, source: str, members: Sequence[_Member], new: list[Any]) -> list[str]:
        parts: list[str] = []
        for block in Levenshtein.opcodes([repr(member.value) for member in members], list(map(repr, new))):
            olds, news = members[block.src_start : block.src_end], new[block.dest_start : block.dest_end]
            parts += (self._member(source, member, value) for member, value in zip(olds, news, strict=False))
            parts += map(self._dump, news[len(olds) :])
        return parts

    def _member(self, source: str, member: _Member, value: Any) -> str:
        return source[member.first : member.start] + self._patched(
            source[member.start : member.end], member.value, value
        )


def cell_value(cell: str) -> Any:
    """A list or an object in a cell, as JSON or as Python prints it, which is how pandas saves it.

    Raises `ValueError`. `ast.literal_eval` would not do: it reads NumPy's `['a' 'b']` as one word.
    """
    with suppress(ValueError):
        return json.loads(cell)
    return json.loads(_PYTHON_PART.sub(lambda part: _IN_JSON.get(part[0]) or json.dumps(_string(part[0])), cell))


def is_json(cell: str) -> bool:
    try:
        json.loads(cell)
    except ValueError:
        return False
    return True


def json_outline(cell: str) -> str:
    """JSON whose values stand where the cell's do, for finding them."""

    def outlined(part: re.Match[str]) -> str:
        return _IN_JSON.get(part[0]) or '"' + re.sub(r'["\\\0-\x1f]', "_", part[0][1:-1]) + '"'

    return cell if is_json(cell) else _PYTHON_PART.sub(outlined, cell)


def _string(written: str) -> str:
    return _PYTHON_ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), written[1:-1])


class JsonValue(NamedTuple):
    """A value and its offsets in the source. `under` names what holds it, such as an intent or a split."""

    value: Any
    start: int
    end: int
    under: str = ""


class Cursor:
    """Walks down to a document's records. It skips values that are not taken, and raises `JSONDecodeError`."""

    def __init__(self, source: str, start: int = 0) -> None:
        self._source, self._at = source, start
        self._advance(start)

    @property
    def opens(self) -> str:
        """The first character of the next value."""
        return self._source[self._at : self._at + 1]

    def take(self, under: str = "") -> JsonValue:
        start = self._at
        try:
            value, end = _decode(self._source, start)
        except json.JSONDecodeError:
            raise
        except (RecursionError, ValueError):
            raise self._fault("Nested too deeply, or too long a number") from None
        self._advance(end)
        return JsonValue(value, start, end, under)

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

    def elements(self, under: str = "") -> Iterator[JsonValue]:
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
