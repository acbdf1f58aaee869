from slotwise.lint.evidence.repeats import Conflict, intent_conflicts, template_conflicts
from slotwise.lint.phrasing import compare, named, share
from slotwise.lint.rule import Findings, Fix, Index, Part, Related, Report, RuleContext, Severity, rule

# The values may be what decides the intent. So with other values, the usual intent must be this many times as common.
_RATIO_TO_WARN, _RATIO_FOR_INFO = 5, 3


@rule("conflicting-intents", "intents", Severity.WARNING)
def conflicting_intents(context: RuleContext) -> Findings:
    """The same text, or nearly the same, has different intents in different samples.

    No model can get both samples right. Case, spacing and sentence punctuation are ignored. Samples that differ
    only in the values of their slots are compared too, but then one intent must have a clear majority. Samples of
    different languages or dialogue states are not compared.

    Two samples that conflict get one warning, which names both places. It is on the sample whose words fit its
    intent less well. There is a fix only if one intent has a majority.

    Flagged:

    ```nlu
    What is my balance? -> balance
    what is my balance -> balance
    what is my balance! -> transfer
    ```

    Preferred:

    ```nlu
    what is my balance! -> balance
    ```
    """
    yield intent_conflicts(context).flag(Severity.WARNING, _describe, "This text")
    with_other_values = template_conflicts(context, _RATIO_FOR_INFO / context.sensitivity)
    yield with_other_values.flag(_severity, _describe, "With other values in its slots, this text")


def _severity(conflict: Conflict, sensitivity: float) -> Severity:
    return Severity.WARNING if conflict.votes / conflict.copies * sensitivity >= _RATIO_TO_WARN else Severity.INFO


def _describe(index: Index, conflict: Conflict, subject: str) -> Report:
    sample, usual = index.sample(conflict.row), index.intents_of(conflict.example)
    has_majority = 2 * conflict.votes > conflict.others + 1
    return Report(
        f"{subject} is {named(usual)} in {share(conflict.votes, conflict.others)}, but {named(sample.intents)} here."
        + compare(index, conflict.example),
        Part("intent"),
        (Related(conflict.example, f"the same under {named(usual)}"),),
        Fix(f"Change the intent to {named(usual)}", sample.replace(intents=usual)) if has_majority else None,
        pattern=(sample.intents, usual),
    )
