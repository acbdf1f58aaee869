from statistics import median_high

from slotwise.lint.evidence.labels import label_counts
from slotwise.lint.evidence.twins import twins
from slotwise.lint.phrasing import NOUNS
from slotwise.lint.reports import flag_name
from slotwise.lint.rule import Findings, RuleContext, Severity, rule
from slotwise.text.wording import counted

_MOST_USES = 2
_BELOW_TYPICAL = 5  # The median label must have this many times as many uses.


@rule("rare-label", "labels", Severity.INFO)
def rare_label(context: RuleContext) -> Findings:
    """A slot label or an intent has only one or two uses, while the others have many.

    Either it is a mistake, or it needs more samples: a model cannot learn a class from two. There is one finding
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
    for kind, noun in NOUNS.items():
        counts = label_counts(context, kind)
        typical, misspelt = median_high(counts.values() or [0]), twins(counts)
        for name, uses in counts.items():
            if uses <= _MOST_USES * context.sensitivity and typical >= _BELOW_TYPICAL * uses and name not in misspelt:
                message = f"The {noun} `{name}` has only {counted(uses, 'use')}; the median {noun} has {typical:,}."
                yield flag_name(context, kind, name, Severity.INFO, message)
