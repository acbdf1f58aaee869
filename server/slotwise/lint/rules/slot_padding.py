from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import Fix, Report, Sample, Severity, Slot, slot_rule


@slot_rule("slot-padding", "hygiene", Severity.WARNING, pattern=r"\A\s+\S|\S\s+\Z")
def slot_padding(sample: Sample, slot: Slot) -> Report:
    """A slot's value starts or ends with white space.

    Its edge is then not at the edge of a token, and many trainers drop such a slot. The fix is safe: it moves the
    space out of the slot and does not change the text.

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
    value = sample.slot_text(slot)
    trimmed = slot._replace(start=slot.end - len(value.lstrip()), end=slot.start + len(value.rstrip()))
    fix = Fix("Move the space out of the slot", sample.relabelled(slot.start, slot.end, [trimmed]), safe=True)
    return Report(f"The `{slot.label}` slot {quoted(value)} has white space at its edge.", fix=fix, pattern="padding")
