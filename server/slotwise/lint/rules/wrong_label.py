from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import Kind
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import Case, phrase_flags


@rule("wrong-label", "slots", Severity.WARNING)
def wrong_label(context: Context) -> Iterator[Flags]:
    """A value has another label here than it nearly always has in this context.

    Two labels that share many values, such as an origin and a destination, are taken to be roles.
    Between roles, a warning needs the words around the slot to be all but unanimous.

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
    yield phrase_flags(context, Kind.LABEL, _words)


def _words(case: Case) -> tuple[str, str]:
    own, usual = case.own[0].label, case.usual[0].label
    return f"{quoted(case.text)} is `{own}` here, but `{usual}` {case.evidence}.", f"Relabel as `{usual}`"
