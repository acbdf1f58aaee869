from collections.abc import Iterator
from itertools import product

import numpy as np

from slotwise.corpus.arrays import Ints, is_in, no_ints
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import HELD_OUT, Census
from slotwise.lint.evidence.leaks import DEV, LESS_ONE, TEST, TRAINED, Leaks
from slotwise.lint.finding import Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare
from slotwise.lint.rule import rule

# Each is for the flagged sample and for the one that it repeats. The closest likeness comes first.
_LIKENESSES = ((0, 0), (0, LESS_ONE), (LESS_ONE, 0))
_SPLIT_PAIRS = ((DEV, TRAINED), (TEST, TRAINED), (TEST, DEV))


@rule("leak", "splits", Severity.WARNING)
def leak(context: Context) -> Iterator[Flags]:
    """A dev or test sample repeats a training sample, or a test sample repeats a dev sample.

    A model that has seen the answer, or was tuned on it, scores better than it deserves. The same words, apart from
    case, spacing and punctuation, are a warning. One word more or less is `info`, if it stands beside at least three
    others or among at least six.
    `slotwise split` makes splits that have neither. Samples of different languages are not compared.

    Flagged, in `test.nlu`, if `train.nlu` has `dim the lamp`:

    ```nlu
    Dim the lamp. -> dim
    ```
    """
    index = context.index
    if not context.evidence(Census).samples[HELD_OUT].any() or index.by_row.split.min() == index.by_row.split.max():
        return
    tally = context.evidence(Leaks).tally
    level = tally.levels[0]
    shared = level.contested_cells()
    groups, outcomes = level.group[shared], level.outcome[shared]
    found = []
    for (own_change, their_change), (own_split, their_split) in product(_LIKENESSES, _SPLIT_PAIRS):
        theirs = shared[outcomes == their_split + their_change]
        own = shared[(outcomes == own_split + own_change) & is_in(groups, level.group[theirs], len(level.total))]
        sites = tally.live_sites_in(0, own) if len(own) else no_ints()
        cells = theirs[level.group[theirs].searchsorted(level.group[level.cell[sites]])]
        found.append([tally.rows(sites), np.full(len(sites), own_change + their_change), cells])
    table = np.concatenate(found, axis=1)
    rows, likenesses, cells = table[:, np.unique(table[0], return_index=True)[1]]
    has_text = index.token_counts(rows) > 0
    rows, likenesses, cells = rows[has_text], likenesses[has_text], cells[has_text]

    def describe(row: int, near: int, model: int) -> Report:
        exact = index.texts[row] == index.texts[model]
        how = " but for one word" if near else "" if exact else ", apart from case, spacing or punctuation"
        source = "dev" if index.split_of(model) == "dev" else "training"
        return Report(
            f"{source.capitalize()} data has this {index.split_of(row)} sample too{how}.{compare(index, model)}",
            related=(Related(model, f"the {source} sample"),),
        )

    def models(chosen: Ints) -> Ints:
        return tally.rows(tally.examples(np.zeros(len(chosen), int), cells[chosen]))

    yield Flags(
        rows, np.where(likenesses, Severity.INFO, Severity.WARNING), likenesses[:, None], describe, None, models
    )
