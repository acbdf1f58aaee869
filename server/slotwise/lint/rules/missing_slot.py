from slotwise.lint.phrasing import quoted
from slotwise.lint.reports import Mistake, PhraseSlots, flag_phrases
from slotwise.lint.rule import Findings, RuleContext, Severity, rule


@rule("missing-slot", "slots", Severity.WARNING)
def missing_slot(context: RuleContext) -> Findings:
    """A phrase has no slot here, but nearly always has one elsewhere.

    A model learns from this sample that the phrase is sometimes not a value, and starts to miss it. Samples with
    the same intent and the same words around the phrase count most, so a word with another meaning here is not
    flagged.

    Flagged:

    ```nlu
    a table in { CITY rome } tonight -> book
    a table in { CITY rome } for two -> book
    any room in { CITY rome } tonight -> book
    lunch in { CITY rome } please -> book
    dinner in rome tonight -> book
    ```

    Preferred:

    ```nlu
    dinner in { CITY rome } tonight -> book
    ```
    """
    yield flag_phrases(context, Mistake.MISSING, _words)


def _words(phrase: PhraseSlots) -> tuple[str, str]:
    text, label = quoted(phrase.text), phrase.usual[0].label
    return f"{text} has no slot here, but is `{label}` {phrase.elsewhere}.", f"Label {text} as `{label}`"
