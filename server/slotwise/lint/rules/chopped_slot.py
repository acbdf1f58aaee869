from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import Kind
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import Case, phrase_flags


@rule("chopped-slot", "slots", Severity.WARNING)
def chopped_slot(context: Context) -> Iterator[Flags]:
    """A phrase is cut into several slots here, but is nearly always one.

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
    yield phrase_flags(context, Kind.CHOPPED, _words)


def _words(case: Case) -> tuple[str, str]:
    label = case.usual[0].label
    message = f"{quoted(case.text)} is {len(case.own)} slots here, but one `{label}` slot {case.evidence}."
    return message, f"Join into one `{label}` slot"
