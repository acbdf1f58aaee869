"""Places in files. Lines and columns count from 0, and columns are code points."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from slotwise.text.display import printable


class Position(NamedTuple):
    line: int
    column: int


class Range(NamedTuple):
    """A stretch of one file. The end is exclusive."""

    path: Path
    start: Position
    end: Position

    @classmethod
    def on_line(cls, path: Path, line: int, start: int, end: int) -> "Range":
        return cls(path, Position(line, start), Position(line, end))

    def contains(self, path: Path, position: Position) -> bool:
        """Whether a cursor is inside the range or at either edge."""
        return self.start <= position <= self.end and path == self.path

    def moved(self, lines: int) -> "Range":
        start, end = self.start, self.end
        return Range(self.path, Position(start.line + lines, start.column), Position(end.line + lines, end.column))


class TextEdit(NamedTuple):
    range: Range
    text: str


def shown_path(path: Path) -> str:
    """A path as messages give it. A file's name can hold anything, escape codes too."""
    return printable(relative_path(path))


def shown_place(where: Range) -> str:
    """`data/nlu.yml:12`."""
    return f"{shown_path(where.path)}:{where.start.line + 1}"


def relative_path(path: Path) -> str:
    """A path as programs get it: relative to the working folder when it is inside it."""
    return _relative(path, os.getcwd())  # noqa: PTH109 - A `Path` for each of many findings is slow.


@lru_cache(1024)
def _relative(path: Path, folder: str) -> str:
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
