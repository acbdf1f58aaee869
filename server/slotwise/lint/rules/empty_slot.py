import re
from collections.abc import Iterator

import numpy as np

from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.finding import Fix, Flags, Report, Severity
from slotwise.lint.marked import MarkedSlots, slot_flags
from slotwise.lint.rule import rule


class _Slots(MarkedSlots):
    pattern = re.compile(r"\A\s*\Z")


@rule("empty-slot", "hygiene", Severity.WARNING)
def empty_slot(context: Context) -> Iterator[Flags]:
    """A slot holds no words.

    Its value was never filled in, or it is left over from an edit, or what stands as its label was meant as
    its value. So the fix, which removes it, is offered only in the editor, and only for a label that has words
    elsewhere and a slot that has no `value`.

    Flagged:

    ```nlu
    fly to Rome{ CITY } -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY Rome } -> book
    ```
    """

    index, slots = context.index, context.evidence(_Slots).slots()

    def describe(row: int, number: int, is_label: int) -> Report:
        sample = index.sample(row)
        message = f"This `{sample.slots[number].label}` slot holds no words."
        if not is_label:
            return Report(f"{message} A slot is a label, a space, and then its words.", Part("slot", number))
        without = sample.replace(slots=sample.slots[:number] + sample.slots[number + 1 :])
        fix = Fix("Remove the empty slot", without, is_guess=True) if sample.slots[number].value is None else None
        return Report(message, Part("slot", number), (), fix)

    labels = index.by_slot.label[slots]
    has_words = context.evidence(Census).slots.sum(axis=0)[labels] > np.bincount(labels)[labels]
    yield slot_flags(index, slots, Severity.WARNING, describe, has_words)
