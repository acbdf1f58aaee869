from slotwise.lint.evidence.labels import LabelCounts
from slotwise.lint.evidence.repeats import WithoutIntent, samples_without_intent
from slotwise.lint.phrasing import compare, named, share
from slotwise.lint.rule import Findings, Fix, Index, Related, Report, RuleContext, Severity, rule


@rule("missing-intent", "intents", Severity.WARNING)
def missing_intent(context: RuleContext) -> Findings:
    """A sample has no intent, although most samples have one.

    It is a warning if at least three samples in four have an intent, and `info` if at least half do. There is a fix
    if most samples with the same wording have the same intent.

    Flagged:

    ```nlu
    fly to { CITY rome } -> book
    fly to { CITY oslo } -> book
    hello -> greet
    fly to { CITY lima }
    ```

    Preferred:

    ```nlu
    fly to { CITY lima } -> book
    ```
    """
    total, without = len(context.index), context.evidence(LabelCounts).samples_with(())
    if 0 < without <= total / 2:
        severity = Severity.WARNING if without <= total / 4 * context.sensitivity else Severity.INFO
        message = f"This sample has no intent, unlike {share(total - without, total - 1)}."
        yield samples_without_intent(context).flag(severity, _describe, message)


def _describe(index: Index, found: WithoutIntent, message: str) -> Report:
    if found.example < 0:
        return Report(message)
    usual = index.intents_of(found.example)
    return Report(
        message + compare(index, found.example),
        related=(Related(found.example, f"the same wording under {named(usual)}"),),
        fix=Fix(f"Set the intent to {named(usual)}", index.sample(found.row).replace(intents=usual)),
        pattern=usual,
    )
