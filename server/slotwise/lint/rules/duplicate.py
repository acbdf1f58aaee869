from slotwise.lint.evidence.repeats import Duplicate, duplicates
from slotwise.lint.rule import Findings, Fix, Index, Related, Report, RuleContext, Severity, rule


@rule("duplicate", "hygiene", Severity.INFO)
def duplicate(context: RuleContext) -> Findings:
    """A sample is an exact copy of an earlier one in the same split.

    Copies give a sample more weight, but teach a model nothing new. They may also show how often people really say
    this, so the finding is only `info`. Samples are not copies if they differ in language, dialogue state, earlier
    turns (`context`) or `calls`.

    `--unsafe-fixes` removes copies only together with `--select duplicate`. It removes a copy of a sample in
    another file only if the settings or a Rasa project say that both files form one corpus.

    Flagged:

    ```nlu
    hello -> greet
    hello -> greet
    ```

    Preferred:

    ```nlu
    hello -> greet
    ```
    """
    yield duplicates(context).flag(Severity.INFO, _describe)


def _describe(_index: Index, copy: Duplicate) -> Report:
    times = "twice" if copy.copies == 2 else f"{copy.copies:,} times"
    return Report(
        f"This sample repeats an earlier one: it is there {times}.",
        related=(Related(copy.first, "the first copy"),),
        fix=Fix("Remove this copy", None),
        pattern=copy.first,
    )
