from slotwise.lint.rule import Fix, Report, Sample, Severity, sample_rule


@sample_rule("empty-text", "hygiene", Severity.WARNING, pattern=r"\A\s*\Z")
def empty_text(_sample: Sample) -> Report:
    """A sample has no text.

    The text may be in a field that Slotwise did not read. So only the editor offers the fix, which removes the
    sample, and `--fix` never applies it.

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
    return Report("This sample has no text.", fix=Fix("Remove the sample", None, is_guess=True))
