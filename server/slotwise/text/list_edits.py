"""Add an item to a list in brackets, or take one out, in the style of the rest. YAML and TOML write these alike."""

import re
from collections.abc import Sequence

from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit

_REST_OF_LINE = re.compile(r"\s*(,?)\s*(?:#.*)?")


def item_added(file: TextFile, whole: Range, items: Sequence[Range], text: str) -> list[TextEdit]:
    """Put `text` last in the list. `whole` includes the brackets."""
    if not items:
        return [insertion(file, Position(whole.start.line, whole.start.column + 1), text)]
    last = items[-1]
    if not _has_own_lines(file, last):
        is_tight = len(items) > 1 and file.slice(items[-2].end, last.start) == ","
        return [insertion(file, last.end, f",{text}" if is_tight else f", {text}")]
    indent = file.lines[last.start.line][: last.start.column]
    line_end = file.line_range(last.end.line).end
    if file.slice(last.end, line_end).lstrip().startswith(","):
        return [insertion(file, line_end, f"{file.newline}{indent}{text},")]
    if last.end == line_end:
        return [insertion(file, line_end, f",{file.newline}{indent}{text}")]
    return [insertion(file, last.end, ","), insertion(file, line_end, f"{file.newline}{indent}{text}")]


def item_removed(file: TextFile, items: Sequence[Range], number: int) -> TextEdit:
    item = items[number]
    if _has_own_lines(file, item):
        return TextEdit(file.whole_lines(item.start.line, item.end.line + 1), "")
    if number and items[number - 1].end.line == item.start.line:
        return TextEdit(item._replace(start=items[number - 1].end), "")
    comma = re.match(r"(?:\s*,\s*)?", file.lines[item.end.line][item.end.column :])
    assert comma
    return TextEdit(item._replace(end=Position(item.end.line, item.end.column + comma.end())), "")


def insertion(file: TextFile, position: Position, text: str) -> TextEdit:
    return TextEdit(Range(file.path, position, position), text)


def _has_own_lines(file: TextFile, item: Range) -> bool:
    before, after = file.lines[item.start.line][: item.start.column], file.lines[item.end.line][item.end.column :]
    return not before.strip() and bool(_REST_OF_LINE.fullmatch(after))
