import re

from slotwise.lint.evidence.labels import label_counts
from slotwise.lint.evidence.places import SlotPlace, matching_slots
from slotwise.lint.rule import Findings, Fix, Index, Part, Report, RuleContext, Sample, Severity, Slot, rule

_BLANK = re.compile(r"\A\s*\Z")


@rule("empty-slot", "hygiene", Severity.WARNING)
def empty_slot(context: RuleContext) -> Findings:
    """A slot holds no words.

    Its value was never filled in, or it is left over from an edit, or its label was meant to be its value. The fix
    removes the slot. Only the editor offers it, and only if the label has words in other samples and the slot has
    no `value` attribute.

    Flagged:

    ```nlu
    fly to Rome{ CITY } -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY Rome } -> book
    ```
    """
    for label, places in matching_slots(context, _BLANK, _label):
        has_words_elsewhere = label_counts(context, "slot")[label] > len(places)
        yield places.flag(Severity.WARNING, _describe, has_words_elsewhere)


def _label(_sample: Sample, slot: Slot) -> str:
    return slot.label


def _describe(index: Index, place: SlotPlace, has_words_elsewhere: bool) -> Report:
    sample, part = index.sample(place.row), Part("slot", place.slot)
    slot = sample.slots[place.slot]
    message = f"This `{slot.label}` slot holds no words."
    if not has_words_elsewhere:
        return Report(f"{message} A slot is a label, a space, and then its words.", part)
    without = sample.replace(slots=sample.slots[: place.slot] + sample.slots[place.slot + 1 :])
    fix = Fix("Remove the empty slot", without, is_guess=True) if slot.value is None else None
    return Report(message, part, fix=fix)
