from slotwise.lint.evidence.labels import label_counts
from slotwise.lint.evidence.places import first_of, uses_of
from slotwise.lint.evidence.twins import is_slip, twins
from slotwise.lint.phrasing import NOUNS
from slotwise.lint.reports import BetterName, flag_name
from slotwise.lint.rule import Findings, RuleContext, Severity, rule
from slotwise.text.wording import counted


@rule("label-twin", "labels", Severity.WARNING)
def label_twin(context: RuleContext) -> Findings:
    """A slot label or an intent looks like another one, with a different case, different separators, or a typo.

    A model treats the two as different classes. A name counts as a typo if it differs by one letter and is much
    rarer. Names that the schema lists are not flagged.

    `--unsafe-fixes` merges two names only if they differ in case or separators, or if the typo has at most two uses
    and is not in the first letter. For other pairs, use the fix in the editor or `slotwise rename`.

    Flagged:

    ```nlu
    fly to { city Rome } -> book_flight
    fly to { city Oslo } -> book_flight
    get me to { City Lima } -> BookFlight
    ```

    Preferred:

    ```nlu
    get me to { city Lima } -> book_flight
    ```
    """
    for kind, noun in NOUNS.items():
        counts = label_counts(context, kind)
        listed = (context.schema and context.schema.names(kind)) or ()
        for name, twin in twins(counts, context.sensitivity).items():
            if name in listed:
                continue
            message = (
                f"The {noun} `{name}` ({counted(counts[name], 'use')}) looks like another spelling of"
                f" `{twin}` ({counted(counts[twin], 'use')})."
            )
            example = first_of(context.index, uses_of(context, kind, twin)).record(0)
            fix = BetterName(twin, is_guess=not is_slip(name, counts[name], twin), example=example.row)
            yield flag_name(context, kind, name, Severity.WARNING, message, fix, at_every_use=True)
