"""Rules for the problems that the formats' readers find. Here they get their pages and their severities."""

from slotwise.formats.base import ProblemRule
from slotwise.lint.finding import Finding
from slotwise.lint.rule import Findings, RuleContext, Severity, rule


@rule("misread-markup", "files", Severity.WARNING)
def misread_markup(context: RuleContext) -> Findings:
    """The format's own tools would read something other than what you meant, and would not tell you.

    For example, Rasa reads broken entity markup as plain text and trains on the brackets.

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
    return _findings(context, "misread-markup", Severity.WARNING)


@rule("offset-mismatch", "files", Severity.WARNING)
def offset_mismatch(context: RuleContext) -> Findings:
    """A slot's offsets do not point at the text that its record gives.

    Usually the end offset is one too small, the offsets count bytes or UTF-16 units, or the text was edited later.

    Flagged:

    ```jsonl
    {"text": "fly to Oslo now", "spans": [{"start": 6, "end": 10, "label": "city", "text": "Oslo"}]}
    ```

    Preferred:

    ```jsonl
    {"text": "fly to Oslo now", "spans": [{"start": 7, "end": 11, "label": "city", "text": "Oslo"}]}
    ```
    """
    return _findings(context, "offset-mismatch", Severity.WARNING)


@rule("syntax-error", "files", Severity.ERROR)
def syntax_error(context: RuleContext) -> Findings:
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
    return _findings(context, "syntax-error", Severity.ERROR)


@rule("tag-count", "files", Severity.ERROR)
def tag_count(context: RuleContext) -> Findings:
    """A sample has more tokens than tags, or fewer.

    After the first missing tag, every label would be on the wrong word.

    Flagged:

    ```jsonl
    {"tokens": ["fly", "to", "oslo"], "tags": ["O", "B-city"]}
    ```

    Preferred:

    ```jsonl
    {"tokens": ["fly", "to", "oslo"], "tags": ["O", "O", "B-city"]}
    ```
    """
    return _findings(context, "tag-count", Severity.ERROR)


@rule("tag-sequence", "files", Severity.WARNING)
def tag_sequence(context: RuleContext) -> Findings:
    """A tag continues a slot that never began, or breaks the file's tagging scheme in another way.

    Some tools start a new slot at such a tag and others ignore it, so their scores differ.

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
    return _findings(context, "tag-sequence", Severity.WARNING)


def _findings(context: RuleContext, name: ProblemRule, severity: Severity) -> Findings:
    return [Finding(name, severity, each.range, each.message, fix=each.fix) for each in context.problems(name)]
