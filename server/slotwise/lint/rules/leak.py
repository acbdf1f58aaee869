from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import SPLITS
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.leaks import HELD, HELD_LESS_ONE, TRAINED, TRAINED_LESS_ONE, Leaks
from slotwise.lint.finding import Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare
from slotwise.lint.rule import rule

# What a held-out key must meet in training data, from the closest likeness to the least.
_LIKENESSES = ((HELD, TRAINED), (HELD, TRAINED_LESS_ONE), (HELD_LESS_ONE, TRAINED))


@rule("leak", "splits", Severity.WARNING)
def leak(context: Context) -> Iterator[Flags]:
    """A dev or test sample repeats a training sample.

    A model that has seen the answer scores better than it deserves. The same words, apart from case,
    spacing and punctuation, are a warning. One word more or less is `info`, if it stands beside at least three
    others or among at least six.
    `slotwise split` makes splits that have neither.

    Flagged, in `test.nlu`, if `train.nlu` has `dim the lamp`:

    ```nlu
    Dim the lamp. -> dim
    ```
    """
    index = context.index
    if not context.evidence(Census).samples.any(axis=1).all():
        return
    tally = context.evidence(Leaks).tally
    level = tally.levels[0]
    trained = np.flatnonzero((level.outcome < HELD) & (level.count > 0))
    found = []
    for likeness, (held, theirs) in enumerate(_LIKENESSES):
        cells = trained[level.outcome[trained] == theirs]
        cell_of_group = np.full(len(level.total), -1)
        cell_of_group[level.group[cells]] = cells
        sites = tally.live_sites_in(0, np.flatnonzero((level.outcome == held) & (cell_of_group[level.group] >= 0)))
        found.append([tally.rows(sites), np.full(len(sites), likeness), cell_of_group[level.group[level.cell[sites]]]])
    table = np.concatenate(found, axis=1)
    rows, likenesses, cells = table[:, np.unique(table[0], return_index=True)[1]]
    has_text = index.has_tokens(rows)
    rows, likenesses, cells = rows[has_text], likenesses[has_text], cells[has_text]

    def describe(row: int, near: int, model: int) -> Report:
        exact = index.texts[row] == index.texts[model]
        how = " but for one word" if near else "" if exact else ", apart from case, spacing or punctuation"
        return Report(
            f"Training data has this {SPLITS[index.split[row]]} sample too{how}.{compare(index, model)}",
            related=(Related(model, "the training sample"),),
        )

    def models(chosen: Ints) -> Ints:
        return tally.rows(tally.examples(np.zeros(len(chosen), int), cells[chosen]))

    yield Flags(
        rows, np.where(likenesses, Severity.INFO, Severity.WARNING), likenesses[:, None], describe, None, models
    )
