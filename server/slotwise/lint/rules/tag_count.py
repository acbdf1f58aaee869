from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.markup import markup_findings
from slotwise.lint.rule import rule


@rule("tag-count", "files", Severity.ERROR)
def tag_count(context: Context) -> Iterator[Finding]:
    """A sample has more tokens than tags, or fewer.

    From the first missing tag on, every label would land on the wrong word.

    Flagged:

    ```jsonl
    {"tokens": ["fly", "to", "oslo"], "tags": ["O", "B-city"]}
    ```

    Preferred:

    ```jsonl
    {"tokens": ["fly", "to", "oslo"], "tags": ["O", "O", "B-city"]}
    ```
    """
    return markup_findings(context, "tag-count", Severity.ERROR)
