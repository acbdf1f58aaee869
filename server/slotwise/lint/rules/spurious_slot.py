from slotwise.lint.phrasing import quoted
from slotwise.lint.reports import Mistake, PhraseSlots, flag_phrases
from slotwise.lint.rule import Findings, RuleContext, Severity, rule


@rule("spurious-slot", "slots", Severity.WARNING)
def spurious_slot(context: RuleContext) -> Findings:
    """A phrase is in a slot here, but is almost never in one elsewhere.

    It is not flagged if that label is common after the same word. For example, a title can be an everyday phrase.

    Flagged:

    ```nlu
    book a table please -> book
    book a table for two -> book
    i need a table for lunch -> book
    find a table for me -> book
    get a { PLACE table } for us -> book
    ```

    Preferred:

    ```nlu
    get a table for us -> book
    ```
    """
    yield flag_phrases(context, Mistake.SPURIOUS, _words)


def _words(phrase: PhraseSlots) -> tuple[str, str]:
    label = phrase.own[0].label
    return f"{quoted(phrase.text)} is `{label}` here, but has no slot {phrase.elsewhere}.", f"Remove the `{label}` slot"
