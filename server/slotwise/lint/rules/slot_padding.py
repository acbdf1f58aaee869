import re
from collections.abc import Iterator

from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.finding import Fix, Flags, Report, Severity
from slotwise.lint.marked import MarkedSlots, slot_flags
from slotwise.lint.markup import problems
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule


class _Slots(MarkedSlots):
    pattern = re.compile(r"\A\s+\S|\S\s+\Z")


@rule("slot-padding", "hygiene", Severity.WARNING)
def slot_padding(context: Context) -> Iterator[Flags]:
    """A slot's value starts or ends with white space.

    Its edge then falls between tokens, and trainers that align slots with tokens drop it. The fix is
    safe: it moves the space out of the slot and leaves the text as it was.

    Flagged:

    ```yaml
    nlu:
    - intent: book
      examples: |
        - fly to [Oslo ](city)now
    ```

    Preferred:

    ```yaml
    nlu:
    - intent: book
      examples: |
        - fly to [Oslo](city) now
    ```
    """

    def describe(row: int, number: int) -> Report:
        sample = context.index.sample(row)
        slot = sample.slots[number]
        value = sample.slot_text(slot)
        trimmed = slot._replace(start=slot.end - len(value.lstrip()), end=slot.start + len(value.rstrip()))
        fix = Fix("Move the space out of the slot", sample.relabelled(slot.start, slot.end, [trimmed]), safe=True)
        message = f"The `{slot.label}` slot {quoted(value)} has white space at its edge."
        return Report(message, Part("slot", number), (), fix, "padding")

    index, slots = context.index, context.evidence(_Slots).slots()
    # Where the offsets are known to be off, trimming would settle on the wrong words.
    if shifted := {(p.range.path, p.range.start.line) for p in context.shared(problems) if p.rule == "offset-mismatch"}:
        places = (context.corpus.locate(row, Part()) for row in index.by_slot.row[slots].tolist())
        lines = (((path, line) for line in range(start.line, end.line + 1)) for path, start, end in places)
        slots = slots[[shifted.isdisjoint(its_lines) for its_lines in lines]]
    yield slot_flags(index, slots, Severity.WARNING, describe)
