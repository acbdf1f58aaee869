from slotwise.lint.evidence.leaks import Leak, leaks
from slotwise.lint.phrasing import compare
from slotwise.lint.rule import Findings, Index, Related, Report, RuleContext, Severity, rule


@rule("leak", "splits", Severity.WARNING)
def leak(context: RuleContext) -> Findings:
    """A dev or test sample repeats a training sample, or a test sample repeats a dev sample.

    A model that was trained or tuned on a sample gets it right too easily, so its score is too high. The same words
    are a warning, whatever their case, spacing and punctuation. One word more or less is `info`, if the samples
    share at least three words and the extra word is at one end, or if they share at least six. Samples of different
    languages are not compared.

    `slotwise split` makes splits without leaks.

    Flagged, in `test.nlu`, if `train.nlu` has `dim the lamp`:

    ```nlu
    Dim the lamp. -> dim
    ```
    """
    yield leaks(context, exact=True).flag(Severity.WARNING, _describe, ", apart from case, spacing or punctuation")
    yield leaks(context, exact=False).flag(Severity.INFO, _describe, ", apart from one word")


def _describe(index: Index, found: Leak, difference: str) -> Report:
    apart = "" if index.texts[found.row] == index.texts[found.original] else difference
    source = "dev" if index.split_of(found.original) == "dev" else "training"
    message = f"{source.capitalize()} data has this {index.split_of(found.row)} sample too{apart}."
    return Report(message + compare(index, found.original), related=(Related(found.original, f"the {source} sample"),))
