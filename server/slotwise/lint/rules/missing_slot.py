from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import Kind
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import Case, phrase_flags


@rule("missing-slot", "slots", Severity.WARNING)
def missing_slot(context: Context) -> Iterator[Flags]:
    """A phrase has no slot here, but nearly always has one elsewhere.

    A tagger learns from the gap that the phrase is sometimes no value, and starts to miss it.
    Samples with the same intent and the same neighbouring words weigh most, so a word that has
    another sense here is left alone.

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
    yield phrase_flags(context, Kind.MISSING, _words)


def _words(case: Case) -> tuple[str, str]:
    phrase, label = quoted(case.text), case.usual[0].label
    return f"{phrase} has no slot here, but is `{label}` {case.evidence}.", f"Label {phrase} as `{label}`"
