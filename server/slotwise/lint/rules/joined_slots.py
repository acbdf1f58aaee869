from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import Kind
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import Case, phrase_flags


@rule("joined-slots", "slots", Severity.WARNING)
def joined_slots(context: Context) -> Iterator[Flags]:
    """A phrase is one slot here, but is nearly always several.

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
    yield phrase_flags(context, Kind.JOINED, _words)


def _words(case: Case) -> tuple[str, str]:
    message = f"{quoted(case.text)} is one slot here, but `{case.usual_markup}` {case.evidence}."
    return message, f"Split into `{case.usual_markup}`"
