from slotwise.lint.evidence.labels import HELD_OUT, TRAINING, LabelCounts, label_counts
from slotwise.lint.phrasing import NOUNS
from slotwise.lint.reports import flag_name
from slotwise.lint.rule import Findings, RuleContext, Severity, rule
from slotwise.text.wording import counted, did_you_mean


@rule("unseen-label", "splits", Severity.WARNING)
def unseen_label(context: RuleContext) -> Findings:
    """A slot label or an intent occurs in dev or test data, but never in training data.

    No model can predict it, so those samples always count as wrong. There is one finding for each name. Files that
    belong to no split count as training data.

    Flagged, in `test.nlu`, if no training sample has a `MEAL`:

    ```nlu
    a { MEAL vegan } dinner -> order
    ```
    """
    if not context.evidence(LabelCounts).samples_on(TRAINING):
        return
    for kind, noun in NOUNS.items():
        trained = label_counts(context, kind, TRAINING)
        for name, uses in label_counts(context, kind, HELD_OUT).items():
            if name not in trained:
                used, hint = counted(uses, "time"), did_you_mean(name, trained, likeness=85)
                message = f"No training sample has the {noun} `{name}`, but dev or test data uses it {used}.{hint}"
                yield flag_name(context, kind, name, Severity.WARNING, message)
