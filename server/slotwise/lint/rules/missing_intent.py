from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.columns import NO_INTENTS
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.level import NONE
from slotwise.lint.evidence.wordings import TEMPLATE, IntentsByWording
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, named, share
from slotwise.lint.rule import rule


@rule("missing-intent", "intents", Severity.WARNING)
def missing_intent(context: Context) -> Iterator[Flags]:
    """A sample has no intent, although most samples have one.

    It is a warning if at least three samples in four have an intent, and `info` if at least half do.
    A fix is offered when samples with the same wording agree on one.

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
    index = context.index
    without = int(context.evidence(Census).samples[:, NO_INTENTS].sum())
    if not 0 < without <= len(index) / 2:
        return
    tally = context.evidence(IntentsByWording).tally
    rows, level = np.flatnonzero((index.by_row.intent_set == NO_INTENTS) & index.by_row.alive), tally.levels[TEMPLATE]

    def describe(row: int, votes: int, others: int, model: int) -> Report:
        message = f"This sample has no intent, unlike {share(votes, others)}."
        if model == NONE:
            return Report(message)
        usual = index.sample(model).intents
        return Report(
            f"{message}{compare(index, model)}",
            related=(Related(model, f"the same wording under {named(usual)}"),),
            fix=Fix(f"Set the intent to {named(usual)}", index.sample(row).replace(intents=usual)),
            pattern=usual,
        )

    def models(chosen: Ints) -> Ints:
        leaders = level.leaders(level.group[level.cell[rows[chosen]]])
        known = (leaders != NONE) & (level.outcome[leaders] != NO_INTENTS)
        found = np.full(len(chosen), NONE)
        found[known] = tally.examples(np.full(known.sum(), TEMPLATE), leaders[known])
        return found

    severity = Severity.WARNING if without <= len(index) / 4 * context.sensitivity else Severity.INFO
    yield Flags(rows, severity, np.tile([len(index) - without, len(index) - 1], (len(rows), 1)), describe, None, models)
