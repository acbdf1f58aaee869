from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import NO_INTENTS
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.keywords import Keywords
from slotwise.lint.evidence.wordings import TEMPLATE, TEXT, IntentsByWording
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, named, share
from slotwise.lint.rule import rule

# The values may be what decides the intent, so the same words around them need this many votes for each dissenter.
_TEMPLATE_VOTES_TO_WARN, _TEMPLATE_VOTES = 5, 3
_CLEARLY_BETTER = 4  # In log odds.


@rule("conflicting-intents", "intents", Severity.WARNING)
def conflicting_intents(context: Context) -> Iterator[Flags]:
    """The same text, or nearly the same, stands under different intents.

    No model can get both right. Case, spacing and sentence punctuation are set aside. Samples that differ only in their
    slots' values are compared too, but there a clear majority is needed. The fix is offered only
    where one intent has a majority.

    Flagged:

    ```nlu
    What is my balance? -> balance
    what is my balance -> balance
    what is my balance! -> transfer
    ```

    Preferred:

    ```nlu
    what is my balance! -> balance
    ```
    """
    index, tally = context.index, context.evidence(IntentsByWording).tally

    def describe(row: int, level: int, votes: int, others: int, majority: int, model: int) -> Report:
        sample, usual = index.sample(row), index.sample(model).intents
        same = "This text" if level == TEXT else "With other values in its slots, this text"
        return Report(
            f"{same} is {named(usual)} in {share(votes, others)}, but {named(sample.intents)} here."
            f"{compare(index, model)}",
            Part("intent"),
            (Related(model, f"the same under {named(usual)}"),),
            Fix(f"Change the intent to {named(usual)}", sample._replace(intents=usual)) if majority else None,
            (sample.intents, usual),
        )

    flagged = np.zeros(0, np.int64)
    for number in (TEXT, TEMPLATE):
        level = tally.levels[number]
        cells = level.contested_cells()
        cells = cells[level.outcome[cells] != NO_INTENTS]
        if not len(cells):
            continue
        # Each cell's rival is the largest other one in its group; among equals, the first in the files.
        first_rows = tally.examples(np.full(len(cells), number), cells)
        cells = cells[np.lexsort((index.order(first_rows), -level.count[cells], level.group[cells]))]
        groups, counts = level.group[cells], level.count[cells]
        tops = groups.searchsorted(groups)
        rivals = np.minimum(tops + (tops == np.arange(len(cells))), len(cells) - 1)
        odds = counts[rivals] / counts * (context.sensitivity if number == TEMPLATE else 1)
        losing = (groups[rivals] == groups) & (rivals != np.arange(len(cells)))
        losing &= odds >= (1 if number == TEXT else _TEMPLATE_VOTES)
        by_cell = np.flatnonzero(losing)[np.argsort(cells[losing])]

        rows = tally.live_sites_in(number, cells[by_cell])
        rows = rows[~np.isin(rows, flagged) & (index.token_bounds[rows + 1] - index.token_bounds[rows] > 1)]
        flagged = rows
        own = by_cell[cells[by_cell].searchsorted(level.cell[rows])]
        votes, rival_cells = counts[rivals[own]], cells[rivals[own]]
        majority = 2 * votes > level.total[groups[own]]
        evidence = np.column_stack([np.full(len(rows), number), votes, level.total[groups[own]] - 1, majority])
        models: Ints = tally.examples(np.full(len(rows), number), rival_cells)
        sure = odds[own] >= (1 if number == TEXT else _TEMPLATE_VOTES_TO_WARN)
        # In a tie, the side whose intent clearly fits the words better is only told of the conflict.
        tied = np.flatnonzero(odds[own] == 1)
        if len(tied):
            keywords, one, other = context.evidence(Keywords), rows[tied], models[tied]
            doubt = keywords.log_odds(one, index.intent_set[other]) - keywords.log_odds(other, index.intent_set[one])
            sure[tied] = doubt > -_CLEARLY_BETTER
        severities = np.where(sure, Severity.WARNING, Severity.INFO)
        yield Flags(rows, severities, np.column_stack([evidence, models]), describe)
