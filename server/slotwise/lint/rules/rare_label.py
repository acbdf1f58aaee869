from collections.abc import Iterator
from statistics import median_high

from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.twins import twins
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.label_uses import KINDS, Remark, label_flags
from slotwise.lint.rule import rule
from slotwise.text.wording import counted

_MOST_USES = 2
_BELOW_TYPICAL = 5  # The median label must have this many times as many uses.


@rule("rare-label", "labels", Severity.INFO)
def rare_label(context: Context) -> Iterator[Flags]:
    """A slot label or an intent has only one or two uses, while the others have many.

    It is a mistake, or it needs more samples: no model learns a class from two. There is one finding
    for each name.

    Flagged:

    ```nlu
    hi -> greet
    hello -> greet
    hey -> greet
    good morning -> greet
    good evening -> greet
    howdy -> salute
    ```

    Preferred:

    ```nlu
    howdy -> greet
    ```
    """
    census = context.evidence(Census)
    for kind, noun in KINDS.items():
        counts = census.counts(kind)
        typical, misspelt = median_high(counts.values() or [0]), twins(counts)
        remarks = {
            name: Remark(
                f"The {noun} `{name}` has only {counted(uses, 'use')}; the median {noun} has {typical:,}.",
                Severity.INFO,
            )
            for name, uses in counts.items()
            if uses <= _MOST_USES * context.sensitivity and typical >= _BELOW_TYPICAL * uses and name not in misspelt
        }
        yield label_flags(context, kind, remarks, once=True)
