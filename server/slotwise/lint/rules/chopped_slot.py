from slotwise.lint.phrasing import quoted
from slotwise.lint.reports import Mistake, PhraseSlots, flag_phrases
from slotwise.lint.rule import Findings, RuleContext, Severity, rule


@rule("chopped-slot", "slots", Severity.WARNING)
def chopped_slot(context: RuleContext) -> Findings:
    """A phrase is cut into several slots here, but is nearly always one slot.

    Flagged:

    ```nlu
    fly to { CITY new york } today -> book
    fly to { CITY new york } please -> book
    a seat to { CITY new york } today -> book
    get me to { CITY new york } -> book
    go to { CITY new } { CITY york } today -> book
    ```

    Preferred:

    ```nlu
    go to { CITY new york } today -> book
    ```
    """
    yield flag_phrases(context, Mistake.CHOPPED, _words)


def _words(phrase: PhraseSlots) -> tuple[str, str]:
    label = phrase.usual[0].label
    message = f"{quoted(phrase.text)} is {len(phrase.own)} slots here, but one `{label}` slot {phrase.elsewhere}."
    return message, f"Join into one `{label}` slot"
