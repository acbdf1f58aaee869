from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.markup import markup_findings
from slotwise.lint.rule import rule


@rule("syntax-error", "files", Severity.ERROR)
def syntax_error(context: Context) -> Iterator[Finding]:
    """A line or a record cannot be read.

    It gives no sample, so it is missing from queries, statistics and training. Other lines are not affected.

    Flagged:

    ```nlu
    fly to { CITY rome -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY rome } -> book
    ```
    """
    return markup_findings(context, "syntax-error", Severity.ERROR)
