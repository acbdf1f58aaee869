from collections.abc import Iterator

import numpy as np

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
    rows = np.flatnonzero((level.count > 1).take(level.cell) & index.alive)
    rows = rows[index.token_bounds[rows + 1] - index.token_bounds[rows] > 1]
    cells = level.cell[rows]
    earliest = np.full(len(level.count), np.iinfo(np.int64).max)
    np.minimum.at(earliest, cells, index.order(rows))
    firsts = np.full(len(level.count), len(index.texts))
    is_first = index.order(rows) == earliest[cells]
    np.minimum.at(firsts, cells[is_first], rows[is_first])
    rows = rows[rows != firsts[cells]]

    def describe(row: int, copies: int, first: int) -> Report:
        return Report(
            f"This sample repeats an earlier one: it is there {copies:,} times.",
            related=(Related(first, "the first copy"),),
            fix=Fix("Remove this copy", None),
            pattern=first,
        )

    cells = level.cell[rows]
    yield Flags(rows, Severity.INFO, np.column_stack([level.count[cells], firsts[cells]]), describe)
