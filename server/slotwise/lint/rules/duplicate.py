from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints, first_in_groups
from slotwise.lint.context import Context
from slotwise.lint.evidence.wordings import Copies
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.rule import rule


@rule("duplicate", "hygiene", Severity.INFO)
def duplicate(context: Context) -> Iterator[Flags]:
    """A sample repeats an earlier one of the same split, to the letter.

    Repeats add weight and no variety. They may also be how often people really say this, so the finding
    is only `info`, and `--unsafe-fixes` removes them only with `--select duplicate`.

    Flagged:

    ```nlu
    hello -> greet
    hello -> greet
    ```

    Preferred:

    ```nlu
    hello -> greet
    ```
    """
    index, tally = context.index, context.evidence(Copies).tally
    level = tally.levels[0]
    rows = tally.live_sites_in(0, np.flatnonzero(level.count > 1))
    rows = rows[index.has_tokens(rows)]
    cells = level.cell.take(rows)
    is_first = first_in_groups(cells, index.order(rows), len(level.count))
    rows, cells = rows[~is_first], cells[~is_first]

    def describe(row: int, copies: int, first: int) -> Report:
        return Report(
            f"This sample repeats an earlier one: it is there {copies:,} times.",
            related=(Related(first, "the first copy"),),
            fix=Fix("Remove this copy", None),
            pattern=first,
        )

    def firsts(chosen: Ints) -> Ints:
        return tally.examples(np.zeros(len(chosen), int), cells[chosen])

    yield Flags(rows, Severity.INFO, level.count.take(cells)[:, None], describe, None, firsts)
