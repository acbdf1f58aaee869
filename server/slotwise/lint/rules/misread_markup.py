from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.markup import markup_findings
from slotwise.lint.rule import rule


@rule("misread-markup", "files", Severity.WARNING)
def misread_markup(context: Context) -> Iterator[Finding]:
    """The format's own tools would silently read something other than what was meant.

    Rasa, for one, takes broken entity markup as plain text and trains on the brackets.

    Flagged:

    ```yaml
    nlu:
    - intent: book
      examples: |
        - fly to [Oslo] (city)
    ```

    Preferred:

    ```yaml
    nlu:
    - intent: book
      examples: |
        - fly to [Oslo](city)
    ```
    """
    return markup_findings(context, "misread-markup", Severity.WARNING)
