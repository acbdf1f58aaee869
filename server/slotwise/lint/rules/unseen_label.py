from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.evidence.census import HELD_OUT, TRAINING, Census
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.label_uses import KINDS, Remark, label_flags
from slotwise.lint.rule import rule
from slotwise.text.wording import counted, did_you_mean


@rule("unseen-label", "splits", Severity.WARNING)
def unseen_label(context: Context) -> Iterator[Flags]:
    """A slot label or an intent occurs in dev or test data, and never in training data.

    No model can predict it, so those samples are lost from the start. There is one finding for each
    name. Files of no split count as training data.

    Flagged, in `test.nlu`, if no training sample has a `MEAL`:

    ```nlu
    a { MEAL vegan } dinner -> order
    ```
    """
    census = context.evidence(Census)
    for kind, noun in KINDS.items() if census.samples[TRAINING].any() else ():
        trained = census.counts(kind, TRAINING)
        remarks = {
            name: Remark(
                f"No training sample has the {noun} `{name}`, but held-out data has {counted(uses, 'use')} of it."
                + did_you_mean(name, trained, likeness=85),
                Severity.WARNING,
            )
            for name, uses in census.counts(kind, HELD_OUT).items()
            if name not in trained
        }
        yield label_flags(context, kind, remarks, once=True)
