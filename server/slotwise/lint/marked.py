"""For rules that judge a sample or a slot by its text alone."""

import re
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, no_ints
from slotwise.corpus.index import Index
from slotwise.lint.context import Evidence
from slotwise.lint.finding import Flags, Report, Severity


class MarkedRows(Evidence):
    """The rows whose text has `pattern`, and that `confirms` agrees with. Subclass it for each use."""

    pattern: ClassVar[re.Pattern[str]]

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self._rows = no_ints()

    def confirms(self, row: int) -> bool:
        return True

    def add(self, rows: Ints) -> None:
        found = np.fromiter(map(bool, map(self.pattern.search, self.index.texts[rows[0] : rows[-1] + 1])), bool)
        self._rows = appended(self._rows, [row for row in rows[found].tolist() if self.confirms(row)])

    def rows(self) -> Ints:
        return self._rows[self.index.by_row.alive[self._rows]]


class MarkedSlots(Evidence):
    """The slots whose value has `pattern`. Each distinct value is looked at once."""

    pattern: ClassVar[re.Pattern[str]]

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self._marked_values: Mask = np.zeros(0, bool)
        self._slots = no_ints()

    def add(self, rows: Ints) -> None:
        new_values = self.index.values.by_id[len(self._marked_values) :]
        self._marked_values = appended(self._marked_values, list(map(bool, map(self.pattern.search, new_values))))
        slots = self.index.slots_of(rows)
        self._slots = appended(self._slots, slots[self._marked_values[self.index.by_slot.value[slots]]])

    def slots(self) -> Ints:
        return self._slots[self.index.by_row.alive[self.index.by_slot.row[self._slots]]]


def slot_flags(index: Index, slots: Ints, severity: Severity, describe: Callable[..., Report], *more: Ints) -> Flags:
    """Findings about slots. `describe` gets a row, the number of a slot in it, and `more` evidence."""
    rows = index.by_slot.row[slots]
    evidence = np.column_stack([slots - index.by_row.slot_bounds[rows], *more])
    return Flags(rows, severity, evidence, describe, index.by_slot.label[slots])
