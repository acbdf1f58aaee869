from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask, no_ints
from slotwise.corpus.columns import NO_INTENTS
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.keywords import Keywords
from slotwise.lint.evidence.wordings import TEMPLATE, TEXT, IntentsByWording
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, named, share
from slotwise.lint.rule import rule

# The values may be what decides the intent, so the same words around them need this many votes for each dissenter.
_TEMPLATE_VOTES_TO_WARN, _TEMPLATE_VOTES = 5, 3


class _Conflicts(NamedTuple):
    row: Ints
    model: Ints  # A row with the rival intent.
    votes: Ints
    others: Ints
    odds: Floats
    own_model: Ints  # The first row with the same wording and intent as `row`.

    def only(self, chosen: Mask) -> "_Conflicts":
        return _Conflicts._make(column[chosen] for column in self)


@rule("conflicting-intents", "intents", Severity.WARNING)
def conflicting_intents(context: Context) -> Iterator[Flags]:
    """The same text, or nearly the same, stands under different intents.

    No model can get both right. Case, spacing and sentence punctuation are set aside. Samples that differ only in their
    slots' values are compared too, but there a clear majority is needed. The fix is offered only
    where one intent has a majority. Samples of different languages or dialogue states are not compared.

    A pair has one warning, which names both places. It stands on the sample whose words fit its intent less.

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

    def describe(row: int, level: int, votes: int, others: int, majority: int, model: int) -> Report:
        sample, usual = index.sample(row), index.sample(model).intents
        same = "This text" if level == TEXT else "With other values in its slots, this text"
        return Report(
            f"{same} is {named(usual)} in {share(votes, others)}, but {named(sample.intents)} here."
            f"{compare(index, model)}",
            Part("intent"),
            (Related(model, f"the same under {named(usual)}"),),
            Fix(f"Change the intent to {named(usual)}", sample.replace(intents=usual)) if majority else None,
            (sample.intents, usual),
        )

    def flags(level: int, found: _Conflicts, sure: Mask) -> Flags:
        majority = 2 * found.votes > found.others + 1
        evidence = np.column_stack([np.full(len(sure), level), found.votes, found.others, majority, found.model])
        ties = np.where((found.odds == 1) & (level == TEXT), found.model, -1)
        return Flags(found.row, np.where(sure, Severity.WARNING, Severity.INFO), evidence, describe, tied_with=ties)

    texts = _conflicts(context, TEXT, 1, no_ints())
    losers = texts.only(~_wins_its_tie(context, texts))
    yield flags(TEXT, losers, np.ones(len(losers.row), bool))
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
    rows = rows[~np.isin(rows, skipped) & (index.token_counts(rows) > 0)]
    own = losing[cells[losing].searchsorted(level.cell[rows])]
    votes = counts[rivals[own]]
    return _Conflicts(rows, models[rivals[own]], votes, level.total[groups[own]] - 1, votes / counts[own], models[own])


def _wins_its_tie(context: Context, found: _Conflicts) -> Mask:
    """Of two sides that name each other, the one whose intent fits the words better wins, or else the first."""
    tied = np.flatnonzero(found.odds == 1)
    tied = tied[np.isin(found.own_model[tied], found.model[tied])]
    wins = np.zeros(len(found.row), bool)
    if len(tied):
        index = context.index
        one, other = found.own_model[tied], found.model[tied]
        sides, firsts = np.unique(one, return_index=True)
        odds = _odds_against(context, sides, other[firsts])
        lead = odds[sides.searchsorted(other)] - odds[sides.searchsorted(one)]
        is_first = (index.order(one) < index.order(other)) | ((index.order(one) == index.order(other)) & (one < other))
        wins[tied] = np.where(lead == 0, is_first, lead > 0)
    return wins


def _odds_against(context: Context, rows: Ints, rivals: Ints) -> Floats:
    """How well each row fits the intents of its rival, which has the same text. A larger intent is likelier."""
    keywords, intents = context.evidence(Keywords), context.index.by_row.intent_set
    by_words = keywords.log_odds(rows, intents[rivals], rivals_have_copy=True)
    return by_words + np.log(keywords.sizes(rows, intents[rivals]))
