import math

from slotwise.lint.evidence.foreign_slots import RARE_BELOW, WORDS_AGREE, ForeignSlot, foreign_slots
from slotwise.lint.phrasing import compare, named
from slotwise.lint.rule import Findings, Fix, Index, Part, Related, Report, RuleContext, Severity, rule
from slotwise.text.wording import counted

_VERY_RARE_BELOW = 0.01


@rule("foreign-slot", "slots", Severity.WARNING)
def foreign_slot(context: RuleContext) -> Findings:
    """A sample has a slot that its intent almost never uses, although other intents use it often.

    Most often the intent is wrong. If one other intent often uses all of the sample's slots, and the sample's words
    fit that intent too, the finding is a warning and its fix changes the intent.

    Flagged, where dozens of `play` samples have an `ARTIST` and no other `weather` sample has:

    ```nlu
    play something by { ARTIST nina simone } -> weather
    ```

    Preferred:

    ```nlu
    play something by { ARTIST nina simone } -> play
    ```
    """
    yield foreign_slots(context).flag(_severity, _describe)


def _severity(found: ForeignSlot, sensitivity: float) -> Severity | None:
    rate = found.rate / sensitivity
    if not found.fits_other_intent:
        return Severity.INFO if rate < _VERY_RARE_BELOW else None
    # The better the words fit the other intent, the less rare the slot needs to be.
    if rate * math.exp(-found.log_odds / WORDS_AGREE) < _VERY_RARE_BELOW:
        return Severity.WARNING
    return Severity.INFO if rate < RARE_BELOW else None


def _describe(index: Index, found: ForeignSlot) -> Report:
    sample, usual = index.sample(found.row), index.intents_of(found.example)
    label = sample.slots[found.slot].label
    rest = f"only {counted(found.uses - 1, 'other')}" if found.uses > 1 else "no other"
    move = Fix(f"Change the intent to {named(usual)}", sample.replace(intents=usual))
    return Report(
        f"Intent {named(sample.intents)} almost never has a `{label}` slot:"
        f" it has {rest} in its {counted(found.intent_size, 'sample')}."
        f" Other intents use it {counted(found.uses_elsewhere, 'time')}.{compare(index, found.example)}",
        Part("slot", found.slot),
        (Related(found.example, f"`{label}` under {named(usual)}"),),
        move if found.fits_other_intent else None,
        pattern=(sample.intents, usual),
    )
