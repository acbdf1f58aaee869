"""A file in which Git has left conflict markers. It holds two versions, so no format's reader may read it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import methodcaller
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Entry, Fields, Problem, Reader
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, shown_path

MESSAGE = "This file has an unresolved Git merge conflict. Keep one version, and remove the marker lines."

_SEPARATOR = "=" * 7
_STARTS = ("<" * 7, ">" * 7, "|" * 7)
_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7}) (?P<name>[^\t]+)")
_MARKER_LINE = re.compile(r"^(?:[<>|]{7} .*|={7}\r?)\n", re.MULTILINE)
# A row of such signs can also be a word in a BIO file, or a text in a one-line sample.
_ANNOTATION = re.compile(r"(?:.* )?(?:O|[BIESLU]-\S+|->.*)")


class ConflictReader(Reader):
    """Stands in for a format's reader, and gives one error in place of all samples."""

    def __init__(self, files: Sequence[TextFile], fields: Fields, file: TextFile, line: int) -> None:
        super().__init__(files, fields)
        self.problem = Problem("syntax-error", MESSAGE, file.line_range(line))

    def entries(self) -> Iterator[Entry]:
        yield Entry(Position(0, 0), None, (self.problem,))


def open_reader(reader: type[Reader], files: Sequence[TextFile], fields: Fields) -> Reader:
    for file in files:
        if (line := conflict_line(file.lines)) is not None:
            return ConflictReader(files, fields, file, line)
    return reader(files, fields)


def read_without_conflict(path: Path) -> TextFile:
    """For a file that holds no samples, such as a Rasa domain."""
    file = TextFile.read(path)
    if (line := conflict_line(file.lines)) is not None:
        raise SlotwiseError(f"{shown_path(path)}:{line + 1}: {MESSAGE}")
    return file


def conflict_line(lines: Sequence[str]) -> int | None:
    """The number of the first marker line. One that was left behind counts too."""
    for line in filter(methodcaller("startswith", _STARTS), lines):
        if (marker := _MARKER.fullmatch(line)) and (not _ANNOTATION.fullmatch(marker["name"]) or _SEPARATOR in lines):
            return lines.index(line)
    return None


def without_markers(text: str) -> str:
    """For telling a file's format."""
    return _MARKER_LINE.sub("", text) if _SEPARATOR in text else text


def has_marker(lines: Iterable[str]) -> bool:
    """Whether adding these lines to a file could start a conflict."""
    return any(line.startswith((*_STARTS, _SEPARATOR)) for line in lines)
