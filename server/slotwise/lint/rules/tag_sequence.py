from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.markup import markup_findings
from slotwise.lint.rule import rule


@rule("tag-sequence", "files", Severity.WARNING)
def tag_sequence(context: Context) -> Iterator[Finding]:
    """A tag continues a slot that never began, or otherwise breaks the file's tagging scheme.

    Scorers disagree on whether such a tag starts a slot or is ignored.

    Flagged:

    ```bio
    from O
    new B-city
    york I-city
    to O
    oslo I-city
    ```

    Preferred:

    ```bio
    from O
    new B-city
    york I-city
    to O
    oslo B-city
    ```
    """
    return markup_findings(context, "tag-sequence", Severity.WARNING)
