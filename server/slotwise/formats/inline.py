"""What formats with inline markup share: finding text in the source, and editing only what differs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rapidfuzz.distance import Postfix, Prefix

from slotwise.text.ranges import Range, TextEdit


def text_locator(
    path: Path, line: int, starts: Sequence[int], ends: Sequence[int], fallback: int
) -> Callable[[int, int], Range]:
    """A `Layout.text` for a text whose characters stand between `starts[i]` and `ends[i]` on one line."""

    def locate(start: int, end: int) -> Range:
        if start < end:
            return Range.on_line(path, line, starts[start], ends[end - 1])
        column = ends[start - 1] if start else starts[0] if starts else fallback
        return Range.on_line(path, line, column, column)

    return locate


def narrowed_edit(path: Path, line: int, column: int, old: str, new: str) -> list[TextEdit]:
    """Replace `old`, which starts at `column`, leaving alone what `new` shares with it at either end."""
    if old == new:
        return []
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    where = Range.on_line(path, line, column + head, column + len(old) - tail)
    return [TextEdit(where, new[head : len(new) - tail])]
