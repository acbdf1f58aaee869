from slotwise.lint.phrasing import quoted
from slotwise.lint.reports import Mistake, PhraseSlots, flag_phrases
from slotwise.lint.rule import Findings, RuleContext, Severity, rule


@rule("joined-slots", "slots", Severity.WARNING)
def joined_slots(context: RuleContext) -> Findings:
    """A phrase is one slot here, but is nearly always several slots.

    Flagged:

    ```nlu
    wake me { DAY monday } { TIME morning } -> alarm
    wake me { DAY monday } { TIME morning } please -> alarm
    ring me { DAY monday } { TIME morning } -> alarm
    alarm for { DAY monday } { TIME morning } -> alarm
    remind me { DAY monday morning } -> alarm
    ```

    Preferred:

    ```nlu
    remind me { DAY monday } { TIME morning } -> alarm
    ```
    """
    yield flag_phrases(context, Mistake.JOINED, _words)


def _words(phrase: PhraseSlots) -> tuple[str, str]:
    message = f"{quoted(phrase.text)} is one slot here, but `{phrase.usual_markup}` {phrase.elsewhere}."
    return message, f"Split into `{phrase.usual_markup}`"
