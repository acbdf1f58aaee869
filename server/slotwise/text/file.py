"""A text file in memory, which can be edited and turned back into the same bytes."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import compress, count, pairwise
from operator import add, ne
from pathlib import Path
from typing import BinaryIO, NamedTuple

from slotwise.errors import SlotwiseError
from slotwise.text.parquet import as_json_lines
from slotwise.text.ranges import Position, Range, TextEdit, shown_path

STDIN = Path("/dev/stdin").absolute()  # What `-` stands for, also on a system that has no such file.
MAX_FILE_BYTES = 1 << 30
MAX_FILE_LINES = 50_000_000
ALL_LINES = range(sys.maxsize)

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_BOM = "\ufeff"
_ENDS = ("", "\n", "\r\n", "\r")
_NO_END, _LF, _CRLF, _CR = range(4)
_PIECE = 1 << 20  # Characters that are split into lines at once.


class LineChange(NamedTuple):
    """Lines `start` to `old_end` became lines `start` to `new_end`. Ends are exclusive."""

    start: int
    old_lines: Sequence[str]
    new_end: int

    @property
    def old_end(self) -> int:
        return self.start + len(self.old_lines)

    @property
    def shift(self) -> int:
        return self.new_end - self.old_end


@dataclass(eq=False, repr=False)
class TextFile:
    """Lines as editors count them: a final line end is followed by one empty line."""

    path: Path
    lines: list[str]
    line_ends: bytearray  # Places in `_ENDS`. A list would take eight times the room.
    encoding: str = "utf-8"
    has_bom: bool = False

    @classmethod
    def of(cls, path: Path, text: str) -> "TextFile":
        return cls._of_pieces(path, _pieces(text), "utf-8")

    @classmethod
    def _of_pieces(cls, path: Path, pieces: Iterable[str], encoding: str) -> "TextFile":
        lines, ends = _split(pieces)
        has_bom, lines[0] = lines[0].startswith(_BOM), lines[0].removeprefix(_BOM)
        return cls(path, lines, ends, encoding, has_bom)

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        return cls.decode(path, read_bytes(path))

    @classmethod
    def decode(cls, path: Path, data: bytes) -> "TextFile":
        if len(data) > MAX_FILE_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_FILE_LINES:
            raise SlotwiseError(f"{shown_path(path)}: longer than the limit of {MAX_FILE_LINES:,} lines for one file.")
        encoding = _UTF16_MARKS.get(data[:2], "utf-8")
        return cls._of_pieces(path, _decoded(path, data, encoding), encoding)

    @property
    def text(self) -> str:
        return self._joined(0, len(self.lines))

    @property
    def newline(self) -> str:
        """The line end that new lines should get."""
        return _ENDS[self.line_ends[0] or _LF]

    @property
    def line_count(self) -> int:
        """Without the empty line that follows a final line end."""
        return len(self.lines) - (not self.lines[-1])

    @property
    def end(self) -> Position:
        return Position(len(self.lines) - 1, len(self.lines[-1]))

    def ended_lines(self, start: int, end: int) -> list[str]:
        return list(map(add, self.lines[start:end], map(_ENDS.__getitem__, self.line_ends[start:end])))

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
        before, after = self.lines[first][: start.column], self.lines[last][end.column :]
        piece = f"{before}{text}{after}{_ENDS[self.line_ends[last]]}"
        if first and piece.startswith("\n") and self.line_ends[first - 1] == _CR:
            first -= 1  # The CR before the edit and this LF are now one line end.
            piece = self.lines[first] + "\r" + piece
        lines, ends = _split(_pieces(piece))
        if self.line_ends[last]:
            del lines[-1], ends[-1]
        return self.replace_lines(first, last + 1, lines, ends)

    def replace_lines(self, start: int, end: int, lines: list[str], ends: bytearray) -> LineChange:
        change = LineChange(start, self.lines[start:end], start + len(lines))
        self.lines[start:end], self.line_ends[start:end] = lines, ends
        return change

    def become(self, other: "TextFile") -> LineChange:
        """Take another file's content, and say which lines that changed."""
        most = min(len(self.lines), len(other.lines))
        head = _common_length(self.lines, other.lines, most)
        tail = _common_length(reversed(self.lines), reversed(other.lines), most - head)
        # As with `replace`, at least one line goes and one comes, so readers have one case to handle.
        if head + tail == most:
            head, tail = (head - 1, tail) if head else (0, tail - 1)
        change = LineChange(head, self.lines[head : len(self.lines) - tail], len(other.lines) - tail)
        self.lines, self.line_ends = other.lines.copy(), other.line_ends.copy()
        self.encoding, self.has_bom = other.encoding, other.has_bom
        return change

    def edited(self, edits: Iterable[TextEdit]) -> "TextFile":
        """A copy with the edits made. Insertions at one place keep their order."""
        ordered = sorted(edits, key=lambda edit: (edit.range.start, edit.range.end))
        for before, after in pairwise(ordered):
            if before.range.end > after.range.start:
                line = after.range.start.line + 1
                raise SlotwiseError(f"{shown_path(self.path)}:{line}: two changes overlap.")
        result = TextFile(self.path, [""], bytearray([_NO_END]), self.encoding, self.has_bom)
        pieces: list[str] = []
        done, end = Position(0, 0), self.end
        for where, text in [*ordered, TextEdit(Range(self.path, end, end), "")]:
            # Lines between edits are shared, but for the last: its CR could meet a new LF.
            first, last = done.line + 1, min(where.start.line, end.line) - 1
            if first < last:
                result._append("".join([*pieces, self.slice(done, Position(first, 0))]))
                result.lines[-1:-1], result.line_ends[-1:-1] = self.lines[first:last], self.line_ends[first:last]
                pieces, done = [], Position(last, 0)
            pieces += self.slice(done, where.start), text
            done = where.end
        result._append("".join(pieces))
        return result

    def _append(self, text: str) -> None:
        """To a file whose last line is empty."""
        self.lines[-1:], self.line_ends[-1:] = _split(_pieces(text))

    def slice(self, start: Position, end: Position) -> str:
        start, end = min(start, self.end), min(end, self.end)
        if start.line == end.line:
            return self.lines[start.line][start.column : end.column]
        return self._joined(start.line, end.line)[start.column :] + self.lines[end.line][: end.column]

    def _joined(self, start: int, end: int) -> str:
        ends = self.line_ends[start:end]
        if ends and ends.count(ends[0], 0, -1) == len(ends) - 1:
            return _ENDS[ends[0]].join(self.lines[start:end]) + _ENDS[ends[-1]]
        return "".join(self.ended_lines(start, end))


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """A file's bytes, or the first `limit` of them. A `.gz` or a `.parquet` file is unpacked."""
    try:
        with _opened(path, only_head=bool(limit)) as stream:
            data = io.BytesIO()
            while data.write(stream.read(limit or 1 << 24)) and not limit:
                if data.tell() > MAX_FILE_BYTES:
                    raise SlotwiseError(f"{shown_path(path)}: larger than the limit of 1 GiB for one file.")
    except (OSError, EOFError, zlib.error) as error:
        raise SlotwiseError(f"{shown_path(path)}: {getattr(error, 'strerror', None) or error}.") from None
    return data.getvalue()


def is_packed(path: Path) -> bool:
    """Whether a file can be read as text, but not changed as text."""
    return path.suffix in (".gz", ".parquet")


def _opened(path: Path, *, only_head: bool) -> AbstractContextManager[BinaryIO | gzip.GzipFile]:
    if path.suffix == ".parquet":
        return as_json_lines(path, MAX_FILE_BYTES, only_head=only_head)
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def read_head(path: Path) -> str:
    """The start of a file, decoded leniently: enough to tell its format."""
    data = read_bytes(path, 1 << 16)
    return data.decode(_UTF16_MARKS.get(data[:2], "utf-8"), "replace").removeprefix(_BOM)


def split_lines(text: str) -> list[str]:
    """Only LF, CRLF and CR end a line, unlike in `str.splitlines`."""
    return _split([text])[0]


def _common_length(left: Iterable[str], right: Iterable[str], most: int) -> int:
    return min(most, next(compress(count(), map(ne, left, right)), most))


def _decoded(path: Path, data: bytes, encoding: str) -> Iterator[str]:
    """In pieces of whole lines: as one string, a file with a single emoji takes four bytes for each character."""
    # Some exporters write an emoji as two surrogates; passing them keeps the bytes.
    stream = io.TextIOWrapper(buffer := io.BytesIO(data), encoding, "surrogatepass", newline="")
    try:
        while piece := stream.read(_PIECE) + stream.readline():
            if "\0" in piece:
                raise SlotwiseError(
                    f"{shown_path(path)}: holds NUL bytes, so it is binary, or UTF-16 with no byte-order mark."
                    " Save the file as UTF-8."
                )
            yield piece
    except UnicodeDecodeError as error:
        at = buffer.tell() - len(error.object) + error.start
        line = data.count(b"\n", 0, at) + 1
        raise SlotwiseError(
            f"{shown_path(path)}:{line}: byte 0x{data[at]:02X} is not {encoding.upper()}. Save the file as UTF-8."
        ) from None


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _split(pieces: Iterable[str]) -> tuple[list[str], bytearray]:
    """Each piece but the last ends a line. Equal lines, which are most of a BIO file, become one string."""
    lines, ends, seen = [""], bytearray(), dict[str, str]()
    for piece in pieces:
        if "\r" in piece:
            parts = _LINE_END.split(piece)
            found = parts[::2]
            ends.extend(map(_ENDS.index, parts[1::2]))
        else:
            found = piece.split("\n")
            ends += bytes([_LF]) * (len(found) - 1)
        lines[-1:] = map(seen.setdefault, found, found)
    ends.append(_NO_END)
    return lines, ends
