from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import Kind
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import Case, phrase_flags


@rule("spurious-slot", "slots", Severity.WARNING)
def spurious_slot(context: Context) -> Iterator[Flags]:
    """A phrase is in a slot here, but nearly never is elsewhere.

    It is left alone if the words around it commonly take that label, as they do for a title
    that happens to be an everyday phrase.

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
    yield phrase_flags(context, Kind.SPURIOUS, _words)


def _words(case: Case) -> tuple[str, str]:
    label = case.own[0].label
    return f"{quoted(case.text)} is `{label}` here, but has no slot {case.evidence}.", f"Remove the `{label}` slot"
