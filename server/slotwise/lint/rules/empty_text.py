import re
from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.finding import Fix, Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.rule import rule


class _Rows(MarkedRows):
    pattern = re.compile(r"\A\s*\Z")


@rule("empty-text", "hygiene", Severity.WARNING)
def empty_text(context: Context) -> Iterator[Flags]:
    """A sample has no text.

    The text may stand in a field that was not read. So the fix, which removes the sample, is offered in the editor for
    one sample at a time, and `--fix` never applies it.

    Flagged:

    ```nlu
    hello -> greet
    -> greet
    ```

    Preferred:

    ```nlu
    hello -> greet
    ```
    """

    def describe(_row: int) -> Report:
        return Report("This sample has no text.", fix=Fix("Remove the sample", None, is_guess=True))

    rows = context.evidence(_Rows).rows()
    yield Flags(rows, Severity.WARNING, no_evidence(rows), describe)
