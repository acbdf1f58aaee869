"""What editable formats share: finding a text in its source, and changing only what differs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from slotwise.formats.base import CannotEditError
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range, TextEdit, shown_path


def source_span(starts: Sequence[int], ends: Sequence[int], start: int, end: int, fallback: int = 0) -> tuple[int, int]:
    """Where a range of a text is written, if each character stands between `starts[i]` and `ends[i]`."""
    if start < end:
        return starts[start], ends[end - 1]
    point = ends[start - 1] if start else starts[0] if starts else fallback
    return point, point


def text_locator(
    path: Path, line: int, starts: Sequence[int], ends: Sequence[int], fallback: int
) -> Callable[[int, int], Range]:
    """A `Layout.text` for a text on one line."""
    return lambda start, end: Range.on_line(path, line, *source_span(starts, ends, start, end, fallback))


def narrowed_edit(path: Path, line: int, column: int, old: str, new: str) -> list[TextEdit]:
    """Replace `old`, which starts at `column`, leaving alone what `new` shares with it at either end."""
    if old == new:
        return []
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    where = Range.on_line(path, line, column + head, column + len(old) - tail)
    return [TextEdit(where, new[head : len(new) - tail])]


def source_part(pieces: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """Where a range of a string is written, given the source of each of its characters, escapes included."""
    before = len("".join(pieces[:start]))
    return before, before + len("".join(pieces[start:end]))


def respelled(pieces: Sequence[str], old: str, new: str, spell: Callable[[str], str]) -> str:
    """The source of `new`, in which all that it shares with `old` is spelled as it was."""
    return "".join(
        "".join(pieces[run.src_start : run.src_end])
        if run.tag == "equal"
        else spell(new[run.dest_start : run.dest_end])
        for run in Levenshtein.opcodes(old, new, score_hint=32)
    )


@contextmanager
def refusals_at(file: TextFile, line: int) -> Iterator[None]:
    """Give a place to the bare reasons for which a change is refused."""
    try:
        yield
    except CannotEditError as reason:
        raise CannotEditError(f"{shown_path(file.path)}:{line + 1}: cannot make this change here: {reason}.") from None
