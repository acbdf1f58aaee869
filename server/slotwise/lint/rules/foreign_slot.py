from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, distinct, offsets, run_starts
from slotwise.corpus.columns import NO_INTENTS
from slotwise.corpus.index import Index
from slotwise.formats.base import Part
from slotwise.lint.context import Context, Evidence
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.keys import run_sums
from slotwise.lint.evidence.keywords import Keywords
from slotwise.lint.evidence.level import NONE, Level
from slotwise.lint.evidence.tally import Tally
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, named
from slotwise.lint.rule import rule
from slotwise.text.wording import counted

# Bounds on how often an intent uses a label, against how often it would if it were like the rest.
_WARNING_BELOW, _ODD_BELOW = 0.01, 0.2
_WORDS_AGREE = 4  # Log odds by which the words must favour the other intent.
_UNSEEN_USES = 0.3  # Added to the other uses, so that none is not taken for never.
_MAX_USES = 0.01  # More of an intent's samples than this share are a habit, not a slip.


class _IntentsByLabel(Evidence):
    """A site is a slot, its context is its label, and its outcome is its sample's intents."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Tally(index, 1)

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        self.tally.add(
            index.by_slot.start[slots], [index.by_slot.label[slots]], index.by_row.intent_set[index.by_slot.row[slots]]
        )

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)


@rule("foreign-slot", "slots", Severity.WARNING)
def foreign_slot(context: Context) -> Iterator[Flags]:
    """A sample has a slot that its intent does not otherwise use, although other intents use it a lot.

    Most often the intent is wrong. It is a warning, with a fix that moves the sample, if one other
    intent commonly uses all of its slots and its words point there too.

    Flagged, where dozens of `play` samples have an `ARTIST` and no other `weather` sample has:

    ```nlu
    play something by { ARTIST nina simone } -> weather
    ```

    Preferred:

    ```nlu
    play something by { ARTIST nina simone } -> play
    ```
    """
    index, tally = context.index, context.evidence(_IntentsByLabel).tally
    level, sizes = tally.levels[0], context.evidence(Census).samples.sum(axis=0)
    surprise = _surprise(level, sizes)
    slots = tally.live_sites_in(0, np.flatnonzero(surprise < _ODD_BELOW))
    if not len(slots):
        return

    # One finding for a sample, on its oddest slot. Its other odd slots add to the evidence.
    slots = slots[np.lexsort((slots, surprise[level.cell[slots]], index.by_slot.row[slots]))]
    firsts = np.flatnonzero(run_starts(index.by_slot.row[slots]))
    chance = np.multiply.reduceat(surprise[level.cell[slots]], firsts) / context.sensitivity
    odds = _odds_for_another_intent(context, level, sizes, slots[firsts])
    misfiled = odds > _WORDS_AGREE
    sure = misfiled & (chance * np.exp(-odds / _WORDS_AGREE) < _WARNING_BELOW)
    kept = sure | (chance < np.where(misfiled, _ODD_BELOW, _WARNING_BELOW))
    slots = slots[firsts][kept]
    cells = level.cell[slots]

    def describe(row: int, slot: int, uses: int, size: int, elsewhere: int, move: int, model: int) -> Report:
        sample, number = index.sample(row), slot - index.by_row.slot_bounds.item(row)
        label, usual = sample.slots[number].label, index.sample(model).intents
        rest = f"only {counted(uses - 1, 'other')}" if uses > 1 else "no other"
        return Report(
            f"Intent {named(sample.intents)} hardly ever has a `{label}` slot:"
            f" {rest} in its {counted(size, 'sample')}, while other intents use it"
            f" {counted(elsewhere, 'time')}.{compare(index, model)}",
            Part("slot", number),
            (Related(model, f"`{label}` under {named(usual)}"),),
            Fix(f"Change the intent to {named(usual)}", sample.replace(intents=usual)) if move else None,
            (sample.intents, usual),
        )

    def models(chosen: Ints) -> Ints:
        labels = level.group[cells[chosen]]
        rivals = level.cells_in(distinct(labels))
        rivals, rows = tally.ranked(0, rivals[(level.count[rivals] > 0) & (surprise[rivals] >= _ODD_BELOW)])
        return rows[level.group[rivals].searchsorted(labels)]

    uses, size = level.count[cells], sizes[level.outcome[cells]]
    evidence = np.column_stack([slots, uses, size, level.total[level.group[cells]] - uses, misfiled[kept]])
    severities = np.where(sure[kept], Severity.WARNING, Severity.INFO)
    yield Flags(index.by_slot.row[slots], severities, evidence, describe, index.by_slot.label[slots], models)


def _surprise(level: Level, sizes: Ints) -> Floats:
    """For each pair of a label and an intent: its uses, against those it would have if it were like the rest."""
    size = sizes[level.outcome]
    expected = (level.total[level.group] - level.count) * size / np.maximum(sizes.sum() - size, 1)
    may_be_slip = (level.count > 0) & (level.count <= 1 + _MAX_USES * size) & (level.outcome != NO_INTENTS)
    return np.where(may_be_slip, (level.count - 1 + _UNSEEN_USES) / np.maximum(expected, 1e-9), np.inf)


def _odds_for_another_intent(context: Context, level: Level, sizes: Ints, slots: Ints) -> Floats:
    """How much better the words fit each label's main intent, if that intent uses all of the sample's slots."""
    index, rows = context.index, context.index.by_slot.row[slots]
    leaders = level.leaders(level.group[level.cell[slots]])
    homes = np.where(leaders == NONE, NO_INTENTS, level.outcome[leaders])
    counts = index.slot_counts(rows)
    at_home = level.counts_of(level.group[level.cell[index.slots_of(rows)]], np.repeat(homes, counts))
    misfits = run_sums((at_home < _MAX_USES * np.repeat(sizes[homes], counts)).astype(int), offsets(counts))
    fitting = np.flatnonzero((homes != NO_INTENTS) & (misfits == 0))
    odds = np.zeros(len(rows))
    odds[fitting] = context.evidence(Keywords).log_odds(rows[fitting], homes[fitting])
    return odds
