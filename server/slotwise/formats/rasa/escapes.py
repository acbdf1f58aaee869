"""Backslashes that Rasa 3.6 fails on. In a file that is all ASCII, it decodes `\\uXXXX` even in comments."""

import re
from collections.abc import Iterable, Iterator

from slotwise.formats.base import Entry, Problem, TextFix
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit

_HEX = "[0-9a-fA-F]"
_SOUND = (
    rf"\\\\|\\u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"
    rf"|\\(?:u|U0000)(?![dD][89a-fA-F]){_HEX}{{4}}|\\U00(?:0[1-9a-fA-F]|10){_HEX}{{4}}"
)
_ESCAPE = re.compile(rf"{_SOUND}|(?P<broken>\\[uU])")


def broken_escapes(line: str) -> list[int]:
    """The column of each backslash."""
    return [match.start() for match in _ESCAPE.finditer(line) if match["broken"]] if "\\" in line else []


def with_escape_faults(entries: Iterable[Entry], file: TextFile, lines: range) -> list[Entry]:
    """The entries of some lines, and a problem for each of those lines that Rasa cannot decode."""
    by_position = {entry.position: entry for entry in entries}
    for problem in _problems(file, lines):
        position = Position(problem.range.start.line, 0)
        entry = by_position.get(position, Entry(position, None, harmless=True))
        by_position[position] = entry._replace(problems=(*entry.problems, problem))
    return [by_position[position] for position in sorted(by_position)]


def _problems(file: TextFile, lines: range) -> Iterator[Problem]:
    for number in lines:
        if columns := broken_escapes(file.lines[number]):
            escape = file.lines[number][columns[0] : columns[0] + 2]
            message = (
                f"Rasa 3.6 refuses this file: it takes `{escape}` for the start of a Unicode escape,"
                " because the file is all ASCII. Write this backslash as `\\u005C`."
            )
            edits = tuple(TextEdit(Range.on_line(file.path, number, at, at + 1), "\\u005C") for at in columns)
            where = Range.on_line(file.path, number, columns[0], columns[0] + 2)
            yield Problem("syntax-error", message, where, TextFix("Write the backslash as `\\u005C`", edits))
