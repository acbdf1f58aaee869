from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask, no_ints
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


class _Conflicts(NamedTuple):
    row: Ints
    model: Ints  # A row with the rival intent.
    votes: Ints
    others: Ints
    odds: Floats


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
    index = context.index

    def describe(row: int, level: int, votes: int, others: int, majority: int, favoured: int, model: int) -> Report:
        sample, usual = index.sample(row), index.sample(model).intents
        same = "This text" if level == TEXT else "With other values in its slots, this text"
        verdict = f" Its words are commoner in {named(sample.intents)}, so the other has the warning." * favoured
        return Report(
            f"{same} is {named(usual)} in {share(votes, others)}, but {named(sample.intents)} here."
            f"{verdict}{compare(index, model)}",
            Part("intent"),
            (Related(model, f"the same under {named(usual)}"),),
            Fix(f"Change the intent to {named(usual)}", sample._replace(intents=usual)) if majority else None,
            (sample.intents, usual),
        )

    def flags(level: int, found: _Conflicts, sure: Mask) -> Flags:
        majority = 2 * found.votes > found.others + 1
        levels, favoured = np.full(len(sure), level), ~sure & (level == TEXT)
        evidence = np.column_stack([levels, found.votes, found.others, majority, favoured, found.model])
        return Flags(found.row, np.where(sure, Severity.WARNING, Severity.INFO), evidence, describe)

    texts = _conflicts(context, TEXT, 1, no_ints())
    yield flags(TEXT, texts, ~_wins_its_tie(context, texts))
    templates = _conflicts(context, TEMPLATE, _TEMPLATE_VOTES / context.sensitivity, texts.row)
    yield flags(TEMPLATE, templates, templates.odds * context.sensitivity >= _TEMPLATE_VOTES_TO_WARN)


def _conflicts(context: Context, number: int, least_odds: float, skipped: Ints) -> _Conflicts:
    """The samples whose wording has another intent at least `least_odds` times as often as their own."""
    index, tally = context.index, context.evidence(IntentsByWording).tally
    level = tally.levels[number]
    cells = level.contested_cells()
    cells, models = tally.ranked(number, cells[level.outcome[cells] != NO_INTENTS])
    groups, counts, places = level.group[cells], level.count[cells], np.arange(len(cells))
    # A cell's rival is the first of its group, or for that one the second.
    firsts, ends = groups.searchsorted(groups), groups.searchsorted(groups, "right")
    rivals = np.minimum(firsts + (firsts == places), ends - 1)
    losing = np.flatnonzero((rivals != places) & (counts[rivals] >= least_odds * counts))
    losing = losing[np.argsort(cells[losing])]

    rows = tally.live_sites_in(number, cells[losing])
    rows = rows[~np.isin(rows, skipped) & index.has_tokens(rows)]
    own = losing[cells[losing].searchsorted(level.cell[rows])]
    votes = counts[rivals[own]]
    return _Conflicts(rows, models[rivals[own]], votes, level.total[groups[own]] - 1, votes / counts[own])


def _wins_its_tie(context: Context, found: _Conflicts) -> Mask:
    """In a tie, the side whose intent clearly fits the words better is only told of the conflict."""
    wins = found.odds == 1
    if wins.any():
        keywords, intents = context.evidence(Keywords), context.index.intent_set
        one, other = found.row[wins], found.model[wins]
        wins[wins] = keywords.log_odds(other, intents[one]) - keywords.log_odds(one, intents[other]) >= _CLEARLY_BETTER
    return np.asarray(wins)
