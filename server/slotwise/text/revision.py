"""The edits that turn one version of a file into another."""

from slotwise.text.diff import EndedLines, changed_blocks
from slotwise.text.file import TextFile
from slotwise.text.ranges import TextEdit


def edits_between(old: TextFile, new: TextFile) -> list[TextEdit]:
    """Each replaces whole lines."""
    return [
        TextEdit(old.whole_lines(start, end), "".join(new.ended_lines(new_start, new_end)))
        for start, end, new_start, new_end in changed_blocks(EndedLines(old), EndedLines(new))
    ]
