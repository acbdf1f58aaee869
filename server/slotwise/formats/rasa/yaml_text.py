"""The text of a YAML scalar, tied character by character to where it is written."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from slotwise.formats.editing import narrowed_edit
from slotwise.formats.rasa.yaml_nodes import UNPRINTABLE, Node, can_be_plain
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit

# What stands for one character, or for none, in each style.
_UNITS = {
    '"': re.compile(r"\\(?:x..|u....|U........|.|$)|."),
    "'": re.compile("''|."),
}
_ANY = re.compile(".")
_BLANK_ESCAPE = re.compile(r"\\(?:[ \ttn]|(?:x|u00|U000000)(?:20|09|0[aA]))")
_PROPERTIES = re.compile(r"(?:[&!]\S*\s*)*")
UNICODE_ESCAPE = re.compile(
    r"\\\\|\\u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}|\\u[\da-fA-F]{4}|\\U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}"
)

Bounds = tuple[Position, Position]


class Patch(NamedTuple):
    """`text` takes the place of characters `start` to `end` of a string."""

    start: int
    end: int
    text: str


def patched(text: str, patches: Sequence[Patch]) -> str:
    for patch in reversed(patches):
        text = text[: patch.start] + patch.text + text[patch.end :]
    return text


class Excerpt(NamedTuple):
    """A scalar's text, or a part of it."""

    text: str
    path: Path
    start: Position
    style: str = "|"
    in_flow: bool = False
    bounds: Sequence[Bounds] | None = None  # Of each character. `None` if the text stands as it is on one line.

    @classmethod
    def of(cls, file: TextFile, node: Node) -> "Excerpt":
        start = _content_start(file, node)
        verbatim = file.lines[start.line].startswith(node.value, start.column) and "\\" not in node.value
        bounds = None if verbatim and "'" not in node.value else list(_bounds(file, node, start))
        return cls(node.value, file.path, bounds[0][0] if bounds else start, node.style, node.in_flow, bounds)

    @property
    def whole(self) -> Range:
        return self.range(0, len(self.text))

    def range(self, start: int, end: int) -> Range:
        if not self.bounds:
            line, column = self.start
            return Range.on_line(self.path, line, column + start, column + end)
        if start < end:
            return Range(self.path, self.bounds[start][0], self.bounds[end - 1][1])
        point = self.bounds[start - 1][1] if start else self.start
        return Range(self.path, point, point)

    def part(self, start: int, end: int) -> "Excerpt":
        bounds = self.bounds and self.bounds[start:end]
        return self._replace(text=self.text[start:end], start=self.range(start, end).start, bounds=bounds)

    def stripped(self, characters: str | None) -> "Excerpt":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self.part(start, start + len(self.text.strip(characters)))

    def with_escapes_decoded(self) -> "Excerpt":
        """The excerpt with each `\\uXXXX` as the character that it stands for."""
        if self.style == '"' or "\\" not in self.text:
            return self
        bounds = [self.range(at, at + 1)[1:] for at in range(len(self.text))]
        escapes = [match for match in UNICODE_ESCAPE.finditer(self.text) if match[0] != "\\\\"]
        for match in reversed(escapes):
            bounds[match.start() : match.end()] = [self.range(*match.span())[1:]]
        patches = [Patch(*match.span(), _character(match[0])) for match in escapes]
        return self._replace(text=patched(self.text, patches), bounds=bounds)

    def edits(self, patches: Sequence[Patch]) -> list[TextEdit]:
        """Edits in the scalar's own style. It gets quotes only if the new text needs them."""
        if not self.style and not can_be_plain(text := patched(self.text, patches), in_flow=self.in_flow):
            return [TextEdit(self.whole, quoted(text))]
        return [
            TextEdit(self.range(where.start.column, where.end.column), self._escaped(text))
            for start, end, new in patches
            for where, text in narrowed_edit(self.path, 0, start, self.text[start:end], new)
        ]

    def _escaped(self, text: str) -> str:
        return quoted(text)[1:-1] if self.style == '"' else text.replace("'", "''") if self.style == "'" else text


def quoted(value: object) -> str:
    """A string in double quotes, or any other value as JSON, which is valid YAML too."""
    as_json = json.dumps(value, ensure_ascii=False).replace("\ufeff", "\\ufeff")
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", as_json)


def spelled(text: str, *, in_flow: bool = False) -> str:
    """A string as a scalar, with quotes only if it needs them."""
    return text if can_be_plain(text, in_flow=in_flow) else quoted(text)


def _character(escape: str) -> str:
    return chr(int(escape[2:], 16)) if escape[1] == "U" else str(json.loads(f'"{escape}"'))


def _content_start(file: TextFile, node: Node) -> Position:
    """Past any anchor, tag, opening quote or block header."""
    line, column = node.start
    if properties := _PROPERTIES.match(file.lines[line], column):
        column = properties.end()
    if node.style in ("|", ">"):
        return min(Position(line + 1, 0), file.end)
    return Position(line, column + len(node.style))


def _bounds(file: TextFile, node: Node, start: Position) -> Iterator[Bounds]:
    """Folding changes only white space, so all other characters pair off in order with the source's."""
    units = _units(file, node, start)
    past_end = (True, (node.end, node.end))
    blank, bounds = next(units, past_end)
    for character in node.value:
        if character not in " \t\n":
            while blank and bounds is not past_end[1]:
                blank, bounds = next(units, past_end)
        elif not blank:
            yield bounds[0], bounds[0]
            continue
        yield bounds
        blank, bounds = next(units, past_end)


def _units(file: TextFile, node: Node, start: Position) -> Iterator[tuple[bool, Bounds]]:
    """Whether each written character is white space, and where it stands."""
    pattern = _UNITS.get(node.style, _ANY)
    for number in range(start.line, node.end.line + 1):
        line = file.lines[number]
        column = start.column if number == start.line and start.column else len(line) - len(line.lstrip(" "))
        for match in pattern.finditer(line, column):
            unit = match[0]
            if unit == "\\" and node.style == '"':
                break  # An escaped line end stands for nothing.
            blank = unit in " \t" or bool(_BLANK_ESCAPE.fullmatch(unit))
            yield blank, (Position(number, match.start()), Position(number, match.end()))
        else:
            following = file.lines[number + 1] if number + 1 < len(file.lines) else ""
            indent = Position(number + 1, len(following) - len(following.lstrip(" ")))
            yield True, (Position(number, len(line)), min(indent, file.end))
