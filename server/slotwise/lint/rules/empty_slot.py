import re
from collections.abc import Iterator

from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.finding import Fix, Flags, Report, Severity
from slotwise.lint.marked import MarkedSlots
from slotwise.lint.rule import rule


class _Slots(MarkedSlots):
    pattern = re.compile(r"\A\s*\Z")


@rule("empty-slot", "hygiene", Severity.WARNING)
def empty_slot(context: Context) -> Iterator[Flags]:
    """A slot holds no words.

    Either its value was never filled in, or it is left over from an edit. Removing the slot loses the
    only sign of a missing value, so that fix is not safe.

    Flagged:

    ```nlu
    fly to Rome{ CITY } -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY Rome } -> book
    ```
    """

    def describe(row: int, number: int) -> Report:
        sample = context.index.sample(row)
        fix = Fix("Remove the empty slot", sample._replace(slots=sample.slots[:number] + sample.slots[number + 1 :]))
        return Report(
            f"This `{sample.slots[number].label}` slot holds no words.", Part("slot", number), (), fix, "empty"
        )

    yield context.evidence(_Slots).flags(Severity.WARNING, describe)
