"""What a reader found after each of many edits to one file, to be taken into the index at once."""

from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask
from slotwise.formats.base import Entry, Problem, Reread
from slotwise.text.ranges import Position, TextEdit


class _Stretch(NamedTuple):
    """Lines of the file as it now is."""

    start: int
    end: int
    entries: list[Entry]
    shift: int  # How far the lines after it have moved, through all edits so far.


class Rereads:
    """Edits come from the top of the file down."""

    def __init__(self) -> None:
        self._stretches: list[_Stretch] = []
        self.work = 0  # Lines read, and entries copied.

    @property
    def shift(self) -> int:
        return self._stretches[-1].shift if self._stretches else 0

    @property
    def entries(self) -> list[Entry]:
        return [entry for stretch in self._stretches for entry in stretch.entries]

    def add(self, reread: Reread, shift: int) -> None:
        """A reader may look into what it read for earlier edits. Its latest word counts."""
        start, end, entries, total = reread.start, reread.old_end, list(reread.entries), self.shift + shift
        self.work += end - start
        while self._stretches and self._stretches[-1].end > reread.start:
            earlier = self._stretches.pop()
            before = [entry for entry in earlier.entries if entry.position.line < reread.start]
            after = [moved_entry(entry, shift) for entry in earlier.entries if entry.position.line >= reread.old_end]
            start, end, entries = min(start, earlier.start), max(end, earlier.end), [*before, *entries, *after]
            self.work += len(entries)
        self._stretches.append(_Stretch(start, end + shift, entries, total))

    def fate_of(self, lines: Ints) -> tuple[Mask, Ints]:
        """For lines of the file as it was: whether each was read again, and if not, how far it has moved."""
        shifts = np.array([0, *(stretch.shift for stretch in self._stretches)], np.int32)
        starts, ends = np.array([(stretch.start, stretch.end) for stretch in self._stretches]).T
        passed = np.column_stack([starts - shifts[:-1], ends - shifts[1:]]).ravel().searchsorted(lines, "right")
        return passed % 2 == 1, shifts[passed // 2]


def moved_entry(entry: Entry, lines: int) -> Entry:
    position = Position(entry.position.line + lines, entry.position.column)
    return entry._replace(position=position, problems=tuple(_moved(problem, lines) for problem in entry.problems))


def _moved(problem: Problem, lines: int) -> Problem:
    fix = problem.fix
    if fix:
        fix = fix._replace(edits=tuple(TextEdit(edit.range.moved(lines), edit.text) for edit in fix.edits))
    return problem._replace(range=problem.range.moved(lines), fix=fix)
