from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.markup import markup_findings
from slotwise.lint.rule import rule


@rule("offset-mismatch", "files", Severity.WARNING)
def offset_mismatch(context: Context) -> Iterator[Finding]:
    """A slot's offsets do not hold the text that the record says they hold.

    The usual causes are an inclusive end, offsets in bytes or UTF-16 units, and a text that was edited later.

    Flagged:

    ```jsonl
    {"text": "fly to Oslo now", "spans": [{"start": 6, "end": 10, "label": "city", "text": "Oslo"}]}
    ```

    Preferred:

    ```jsonl
    {"text": "fly to Oslo now", "spans": [{"start": 7, "end": 11, "label": "city", "text": "Oslo"}]}
    ```
    """
    return markup_findings(context, "offset-mismatch", Severity.WARNING)
