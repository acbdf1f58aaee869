from slotwise.lint.phrasing import quoted
from slotwise.lint.reports import Mistake, PhraseSlots, flag_phrases
from slotwise.lint.rule import Findings, RuleContext, Severity, rule


@rule("wrong-label", "slots", Severity.WARNING)
def wrong_label(context: RuleContext) -> Findings:
    """A value has one label here, but nearly always has another in similar samples.

    Some labels share many values, such as an origin and a destination. For two such labels, the word before the slot
    decides. You get a warning only if almost all slots after that word have the other label.

    Flagged:

    ```nlu
    play some { GENRE jazz } now -> play
    play some { GENRE jazz } for me -> play
    i want some { GENRE jazz } now -> play
    put on some { GENRE jazz } -> play
    songs by { ARTIST nina simone } -> play
    music by { ARTIST miles davis } -> play
    queue some { ARTIST jazz } now -> play
    ```

    Preferred:

    ```nlu
    queue some { GENRE jazz } now -> play
    ```
    """
    yield flag_phrases(context, Mistake.LABEL, _words)


def _words(phrase: PhraseSlots) -> tuple[str, str]:
    own, usual = phrase.own[0].label, phrase.usual[0].label
    return f"{quoted(phrase.text)} is `{own}` here, but `{usual}` {phrase.elsewhere}.", f"Relabel as `{usual}`"
