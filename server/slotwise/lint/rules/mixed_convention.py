from slotwise.lint.evidence.phrases import IN_INTENT
from slotwise.lint.evidence.positions import row_at
from slotwise.lint.evidence.unusual_slots import MixedConvention, mixed_edges, mixed_phrases
from slotwise.lint.phrasing import compare, quoted, surroundings, text_range
from slotwise.lint.rule import Findings, Index, Part, Related, Report, RuleContext, Severity, rule
from slotwise.text.wording import counted

_CLASHES_TO_WARN, _CLASHES_FOR_INFO = 8, 3


@rule("mixed-convention", "slots", Severity.WARNING)
def mixed_convention(context: RuleContext) -> Findings:
    """A word or phrase is often annotated in one way and often in another, even with the same words around it.

    Neither way is rare enough to be a mistake, so there is one finding for all these samples, and no fix. Choose
    one way, and apply it with `slotwise rewrite`. A word is not flagged if the words around it explain the
    difference.

    Flagged:

    ```nlu
    an { RATING r } rated film -> find
    any { RATING r } rated comedy -> find
    one { RATING r } rated drama -> find
    a good { RATING r } rated film -> find
    some { RATING r rated } horror -> find
    the best { RATING r rated } film -> find
    a new { RATING r rated } western -> find
    ```

    Preferred:

    ```nlu
    some { RATING r } rated horror -> find
    the best { RATING r } rated film -> find
    a new { RATING r } rated western -> find
    ```
    """
    least_clashes = _CLASHES_FOR_INFO / context.sensitivity
    yield mixed_edges(context, least_clashes).flag(_severity, _describe_edge)
    yield mixed_phrases(context, least_clashes).flag(_severity, _describe_phrase)


def _severity(found: MixedConvention, sensitivity: float) -> Severity:
    return Severity.WARNING if found.clashes * sensitivity >= _CLASHES_TO_WARN else Severity.INFO


def _describe_edge(index: Index, found: MixedConvention) -> Report:
    here, there = ("inside", "just outside") if found.is_labelled else ("just outside", "inside")
    label, samples = index.labels.by_id[found.label], counted(found.samples, "sample")
    return _report(index, found, f"is {here} `{label}` in {samples}, as here, and {there} it")


def _describe_phrase(index: Index, found: MixedConvention) -> Report:
    labelled = f"is `{index.labels.by_id[found.label]}`"
    here, there = (labelled, "has no slot") if found.is_labelled else ("has no slot", labelled)
    samples = counted(found.samples, "sample") + surroundings(index, found.start, found.end, IN_INTENT)
    return _report(index, found, f"{here} in {samples}, as here, and {there}")


def _report(index: Index, found: MixedConvention, both_ways: str) -> Report:
    (start, end), example_row = text_range(index, found.start, found.end), row_at(index, found.example)
    return Report(
        f"Two conventions are mixed: {quoted(index.texts[found.row][start:end])} {both_ways}"
        f" in {found.other_samples:,}. Choose one.{compare(index, example_row, found.example)}",
        Part("text", start, end),
        (Related(example_row, "the other convention"),),
    )
