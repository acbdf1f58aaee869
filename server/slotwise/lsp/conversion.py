"""Paths and code points on our side; URIs and the negotiated units on the editor's."""

import codecs
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias
from urllib.parse import quote

from msgspec import Struct
from pygls.uris import from_fs_path, to_fs_path

from slotwise.ide.workspace import UNTITLED, Workspace
from slotwise.loading.discovery import absolute
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit

Json: TypeAlias = dict[str, Any]


class TheirPosition(Protocol):
    line: int
    character: int


class LspPosition(Struct, gc=False):
    """Answers may have a hundred thousand of these, and a dictionary takes six times the room."""

    line: int
    character: int


class LspRange(Struct, gc=False):
    start: LspPosition
    end: LspPosition


class LspEdit(Struct, gc=False, rename="camel"):
    range: LspRange
    new_text: str


class ColumnUnits(NamedTuple):
    """How the editor counts columns."""

    codec: str
    size: int

    def count(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self.codec, "surrogatepass")) // self.size

    def column(self, line: str, units: int) -> int:
        """A count past the line's end means that end, and one inside a character means its start."""
        data = line.encode(self.codec, "surrogatepass")[: units * self.size]
        return len(codecs.getincrementaldecoder(self.codec)("surrogatepass").decode(data))


UNITS = {"utf-8": ColumnUnits("utf-8", 1), "utf-16": ColumnUnits("utf-16-le", 2), "utf-32": ColumnUnits("utf-32-le", 4)}


@dataclass
class Converter:
    workspace: Workspace
    units: ColumnUnits = UNITS["utf-16"]
    versioned_edits: bool = False
    # Open documents are answered under the very URI that they came with.
    uris: dict[Path, str] = field(default_factory=dict)

    def path(self, uri: str | None) -> Path | None:
        if uri and uri.startswith("untitled:"):
            return UNTITLED / (quote(uri.removeprefix("untitled:"), safe="")[-100:].lstrip(".") or "untitled")
        name = uri and to_fs_path(uri)
        return self._as_in_folders(absolute(name)) if name else None

    def uri(self, path: Path) -> str:
        return self.uris.get(path) or str(from_fs_path(str(path)))

    def is_alias(self, path: Path, uri: str) -> bool:
        """Whether the editor would take a URI for another file than the one that we have been naming."""
        return Path(to_fs_path(uri) or "") != Path(to_fs_path(self.uri(path)) or "")

    def position(self, path: Path, theirs: TheirPosition) -> Position:
        file = self.workspace.file(path) or TextFile.of(path, "")
        if theirs.line >= len(file.lines):
            return file.end
        mark = self.mark(path) if theirs.line == 0 else ""
        return Position(
            theirs.line, max(self.units.column(mark + file.lines[theirs.line], theirs.character) - len(mark), 0)
        )

    def range(self, path: Path, start: TheirPosition, end: TheirPosition) -> Range:
        return Range(path, *sorted([self.position(path, start), self.position(path, end)]))

    def encoder(self) -> "RangeEncoder":
        return RangeEncoder(self)

    def workspace_edit(self, edits: Iterable[TextEdit]) -> Json:
        encoder, by_path = RangeEncoder(self, reads_disk=True), defaultdict(list)
        for edit in edits:
            by_path[edit.range.path].append(encoder.edit(edit))
        if not self.versioned_edits:
            return {"changes": {self.uri(path): its_edits for path, its_edits in by_path.items()}}
        return {
            "documentChanges": [
                {"textDocument": {"uri": self.uri(path), "version": self.version(path)}, "edits": its_edits}
                for path, its_edits in by_path.items()
            ]
        }

    def version(self, path: Path) -> int | None:
        buffer = self.workspace.buffers.get(path)
        return buffer.version if buffer else None

    def mark(self, path: Path) -> str:
        """A byte-order mark takes up a column only if the editor sent it as text."""
        buffer = self.workspace.buffers.get(path)
        return "\ufeff" if buffer and buffer.file.has_bom else ""

    def _as_in_folders(self, path: Path) -> Path:
        """An editor may name a folder through a symbolic link and its files without, or the reverse."""
        folders = self.workspace.folders
        if path in self.workspace.buffers or any(map(path.is_relative_to, folders)):
            return path
        real = path.resolve()
        inside = (f / real.relative_to(f.resolve()) for f in folders if real.is_relative_to(f.resolve()))
        return next(inside, path)


class RangeEncoder:
    """Converts many ranges for one answer, looking each file up once. Edits may reach files that are not loaded."""

    def __init__(self, converter: Converter, *, reads_disk: bool = False) -> None:
        self._count = converter.units.count

        @cache
        def file(path: Path) -> tuple[str, list[str], int]:
            found = converter.workspace.file(path) or (TextFile.read(path) if reads_disk and path.is_file() else None)
            return converter.uri(path), found.lines if found else [], converter.units.count(converter.mark(path))

        self._file = file

    def location(self, where: Range) -> Json:
        return {"uri": self._file(where.path)[0], "range": self.range(where)}

    def whole_lines(self, path: Path, numbers: Iterable[int]) -> Iterator[Json]:
        uri, lines, mark = self._file(path)
        for line in numbers:
            end = self._point(lines, mark, line, len(lines[line]))
            yield {"uri": uri, "range": LspRange(LspPosition(line, 0), end)}

    def range(self, where: Range) -> LspRange:
        path, start, end = where
        _, lines, mark = self._file(path)
        return LspRange(self._point(lines, mark, *start), self._point(lines, mark, *end))

    def edit(self, edit: TextEdit) -> LspEdit:
        return LspEdit(self.range(edit.range), edit.text)

    def _point(self, lines: list[str], mark: int, line: int, column: int) -> LspPosition:
        if line < len(lines) and not lines[line].isascii():
            column = self._count(lines[line][:column])
        return LspPosition(line, column if line else column + mark)
