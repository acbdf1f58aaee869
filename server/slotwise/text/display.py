"""Show users' text in a terminal: as text, and with markers in the right column."""

import re
import unicodedata

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_CI_COMMAND = re.compile(r"^\s*:(?=:[\w-]+(?: |::))|##(?=(?:vso)?\[)")  # A backslash goes after the match.
_MARGIN = 100  # How much of a very long line to show on each side of a marker.


def printable(text: str) -> str:
    """Text that cannot move the cursor, recolour the screen, start a line, or give a command to a CI service."""
    shown = _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text).replace("\t", "    ")
    return _CI_COMMAND.sub(r"\g<0>\\", shown) if "::" in shown or "##" in shown else shown


def width(text: str) -> int:
    """The terminal columns that printable text takes."""
    if text.isascii():
        return len(text)
    visible = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in visible)


def underlined(line: str, start: int, end: int) -> tuple[str, str]:
    """The line, and carets to print below it."""
    end = min(end, start + 2 * _MARGIN)
    before = "…" * (start > _MARGIN) + printable(line[max(start - _MARGIN, 0) : start])
    marked = printable(line[start:end])
    after = printable(line[end : end + _MARGIN]) + "…" * (len(line) > end + _MARGIN)
    return before + marked + after, " " * width(before) + "^" * max(width(marked), 1)
