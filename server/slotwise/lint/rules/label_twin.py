from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.twins import is_slip, twins
from slotwise.lint.finding import Flags, Severity
from slotwise.lint.label_uses import KINDS, Remark, label_flags
from slotwise.lint.rule import rule
from slotwise.text.wording import counted


@rule("label-twin", "labels", Severity.WARNING)
def label_twin(context: Context) -> Iterator[Flags]:
    """A slot label or an intent is another one with a different case, different separators, or a typo.

    To a model the two are different classes. A typo is one edit away from its twin, and much rarer.
    Names that the schema lists are left alone.

    `--unsafe-fixes` merges two names only if they differ in case or separators, or if the typo has at most two uses
    and is not in the first letter. For other pairs the editor offers the fix, and `slotwise rename` merges them.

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
    census, schema = context.evidence(Census), context.schema
    for kind, noun in KINDS.items():
        counts = census.counts(kind)
        listed = (schema and schema.names(kind)) or ()
        remarks = {
            name: Remark(
                f"The {noun} `{name}` ({counted(counts[name], 'use')}) looks like another spelling of"
                f" `{twin}` ({counted(counts[twin], 'use')}).",
                Severity.WARNING,
                twin,
                compare=True,
                is_guess=not is_slip(name, counts[name], twin),
            )
            for name, twin in twins(counts, context.sensitivity).items()
            if name not in listed
        }
        yield label_flags(context, kind, remarks)
