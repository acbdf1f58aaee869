"""A text file in memory, which can be edited and turned back into the same bytes."""

import codecs
import gzip
import re
import sys
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain, compress, count, pairwise
from operator import ne
from pathlib import Path
from typing import BinaryIO, NamedTuple

from slotwise.errors import SlotwiseError
from slotwise.text.ranges import Position, Range, TextEdit, shown_path

STDIN = Path("/dev/stdin").absolute()  # What `-` stands for, also on a system that has no such file.
MAX_FILE_BYTES = 1 << 30
MAX_FILE_LINES = 50_000_000
ALL_LINES = range(sys.maxsize)

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_BOM = "\ufeff"


class LineChange(NamedTuple):
    """Lines `start` to `old_end` became lines `start` to `new_end`. Ends are exclusive."""

    start: int
    old_end: int
    new_end: int

    @property
    def shift(self) -> int:
        return self.new_end - self.old_end


@dataclass(eq=False, repr=False)
class TextFile:
    """Lines as editors count them: a final line end is followed by one empty line."""

    path: Path
    lines: list[str]
    line_ends: list[str]
    encoding: str = "utf-8"
    has_bom: bool = False

    @classmethod
    def of(cls, path: Path, text: str, encoding: str = "utf-8") -> "TextFile":
        return cls(path, *_split(text.removeprefix(_BOM)), encoding, text.startswith(_BOM))

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        return cls.decode(path, read_bytes(path))

    @classmethod
    def decode(cls, path: Path, data: bytes) -> "TextFile":
        if len(data) > MAX_FILE_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_FILE_LINES:
            raise SlotwiseError(f"{shown_path(path)}: longer than the limit of {MAX_FILE_LINES:,} lines for one file.")
        encoding = _UTF16_MARKS.get(data[:2], "utf-8")
        try:
            # Some exporters write an emoji as two surrogates; passing them keeps the bytes.
            text = data.decode(encoding, "surrogatepass")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise SlotwiseError(
                f"{shown_path(path)}:{line}: byte 0x{data[error.start]:02X} is not {encoding.upper()}."
                " Save the file as UTF-8."
            ) from None
        if "\0" in text:
            raise SlotwiseError(
                f"{shown_path(path)}: holds NUL bytes, so it is binary, or UTF-16 with no byte-order mark."
                " Save the file as UTF-8."
            )
        return cls.of(path, text, encoding)

    @property
    def text(self) -> str:
        return "".join(chain.from_iterable(zip(self.lines, self.line_ends, strict=True)))

    @property
    def newline(self) -> str:
        """The line end that new lines should get."""
        return self.line_ends[0] or "\n"

    @property
    def end(self) -> Position:
        return Position(len(self.lines) - 1, len(self.lines[-1]))

    def to_bytes(self) -> bytes:
        return (_BOM * self.has_bom + self.text).encode(self.encoding, "surrogatepass")

    def copy(self) -> "TextFile":
        return TextFile(self.path, self.lines.copy(), self.line_ends.copy(), self.encoding, self.has_bom)

    def share_lines(self, other: "TextFile") -> bool:
        """Whether another file has the same text. If so, the two then hold it only once."""
        lines = other.lines.copy()  # Another thread may be editing it.
        if same := (self.lines, self.line_ends) == (lines, other.line_ends):
            self.lines[:] = lines
        return same

    def line_range(self, line: int) -> Range:
        """One line, without its line end."""
        return Range.on_line(self.path, line, 0, len(self.lines[line]))

    def whole_lines(self, start: int, end: int) -> Range:
        """Lines `start` to `end` with their line ends: what to delete to remove them."""
        return Range(self.path, Position(start, 0), min(Position(end, 0), self.end))

    def replace(self, start: Position, end: Position, text: str) -> LineChange:
        """Make one edit. Positions past the end of a line or of the file mean that end."""
        start, end = min(start, self.end), min(max(start, end), self.end)
        first, last = start.line, end.line
        piece = self.lines[first][: start.column] + text + self.lines[last][end.column :] + self.line_ends[last]
        if first and piece.startswith("\n") and self.line_ends[first - 1] == "\r":
            first -= 1  # The CR before the edit and this LF are now one line end.
            piece = self.lines[first] + "\r" + piece
        lines, ends = _split(piece)
        if self.line_ends[last]:
            del lines[-1], ends[-1]
        self.lines[first : last + 1] = lines
        self.line_ends[first : last + 1] = ends
        return LineChange(first, last + 1, first + len(lines))

    def become(self, other: "TextFile") -> LineChange:
        """Take another file's content, and say which lines that changed."""
        most = min(len(self.lines), len(other.lines))
        head = _common_length(self.lines, other.lines, most)
        tail = _common_length(reversed(self.lines), reversed(other.lines), most - head)
        change = LineChange(head, len(self.lines) - tail, len(other.lines) - tail)
        self.lines, self.line_ends = other.lines.copy(), other.line_ends.copy()
        self.encoding, self.has_bom = other.encoding, other.has_bom
        # As with `replace`, at least one line goes and one comes, so readers have one case to handle.
        if change.start in (change.old_end, change.new_end):
            return change._replace(start=head - 1) if head else LineChange(0, change.old_end + 1, change.new_end + 1)
        return change

    def changed_runs(self, other: "TextFile", gap: int) -> list[LineChange]:
        """The lines that differ in a file with as many. Runs that are less than `gap` apart are one."""
        runs: list[LineChange] = []
        for line in compress(count(), map(ne, self.lines, other.lines)):
            start = runs.pop().start if runs and line - runs[-1].old_end < gap else line
            runs.append(LineChange(start, line + 1, line + 1))
        return runs

    def edited(self, edits: Iterable[TextEdit]) -> "TextFile":
        """A copy with the edits made. Insertions at one place keep their order."""
        ordered = sorted(edits, key=lambda edit: (edit.range.start, edit.range.end))
        for before, after in pairwise(ordered):
            if before.range.end > after.range.start:
                line = after.range.start.line + 1
                raise SlotwiseError(f"{shown_path(self.path)}:{line}: two changes overlap.")
        pieces, done = [_BOM * self.has_bom], Position(0, 0)
        for edit in ordered:
            pieces += [self.slice(done, edit.range.start), edit.text]
            done = edit.range.end
        pieces.append(self.slice(done, self.end))
        return TextFile.of(self.path, "".join(pieces), self.encoding)

    def slice(self, start: Position, end: Position) -> str:
        start, end = min(start, self.end), min(end, self.end)
        if start.line == end.line:
            return self.lines[start.line][start.column : end.column]
        whole = zip(self.lines[start.line : end.line], self.line_ends[start.line : end.line], strict=True)
        return "".join(chain.from_iterable(whole))[start.column :] + self.lines[end.line][: end.column]


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """A file's bytes, or the first `limit` of them. A `.gz` file is unpacked."""
    try:
        with _opened(path) as stream:
            chunks = [stream.read(limit or 1 << 24)]
            while not limit and chunks[-1]:
                if sum(map(len, chunks)) > MAX_FILE_BYTES:
                    raise SlotwiseError(f"{shown_path(path)}: larger than the limit of 1 GiB for one file.")
                chunks.append(stream.read(1 << 24))
    except (OSError, EOFError, zlib.error) as error:
        raise SlotwiseError(f"{shown_path(path)}: {getattr(error, 'strerror', None) or error}.") from None
    return b"".join(chunks)


def _opened(path: Path) -> AbstractContextManager[BinaryIO | gzip.GzipFile]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def read_head(path: Path) -> str:
    """The start of a file, decoded leniently: enough to tell its format."""
    data = read_bytes(path, 1 << 16)
    return data.decode(_UTF16_MARKS.get(data[:2], "utf-8"), "replace").removeprefix(_BOM)


def split_lines(text: str) -> list[str]:
    """Only LF, CRLF and CR end a line, unlike in `str.splitlines`."""
    return _split(text)[0]


def _common_length(left: Iterable[str], right: Iterable[str], most: int) -> int:
    return min(most, next(compress(count(), map(ne, left, right)), most))


def _split(text: str) -> tuple[list[str], list[str]]:
    if "\r" not in text:
        lines = text.split("\n")
        return lines, ["\n"] * (len(lines) - 1) + [""]
    parts = _LINE_END.split(text)
    return parts[::2], [*map(sys.intern, parts[1::2]), ""]
