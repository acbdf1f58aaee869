"""Slots whose label is rare in their sample's intent, and common in others."""

from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, distinct, offsets, run_starts
from slotwise.corpus.columns import NO_INTENTS
from slotwise.lint.candidates import Candidates
from slotwise.lint.context import RuleContext
from slotwise.lint.evidence.counts import NONE, AnnotationCounts, CountTable
from slotwise.lint.evidence.keys import run_sums
from slotwise.lint.evidence.keywords import Keywords
from slotwise.lint.evidence.labels import LabelCounts
from slotwise.lint.evidence.positions import slot_numbers

RARE_BELOW = 0.2  # A bound on `ForeignSlot.rate`.
WORDS_AGREE = 4  # The log odds by which a sample's words must favour another intent.
_UNSEEN_USES = 0.3  # Added to the other uses, so that none is not taken for never.
_MAX_USES = 0.01  # More of an intent's samples than this share are a habit, not a slip.


class ForeignSlot(NamedTuple):
    row: int
    slot: int
    rate: float  # The intent's uses of the label, as a share of those it would have if it were like the others.
    log_odds: float  # How much better the sample's words fit the intent that mostly uses the label.
    fits_other_intent: bool  # Whether those odds are above `WORDS_AGREE`.
    uses: int  # Of the label, in this intent.
    intent_size: int
    uses_elsewhere: int
    example: int  # A row with the label and with the intent that uses it most.


def foreign_slots(context: RuleContext) -> Candidates[ForeignSlot]:
    """For each sample that has such slots, the rarest. The others lower its rate."""
    index, counts = context.index, context.evidence(_IntentsByLabel)
    level, sizes = counts.levels[0], context.evidence(LabelCounts).samples.sum(axis=0)
    rates = _rates(level, sizes)
    slots = counts.live_places_in(0, np.flatnonzero(rates < RARE_BELOW))
    if not len(slots):
        return Candidates(ForeignSlot, row=slots)
    slots = slots[np.lexsort((slots, rates[level.cell[slots]], index.by_slot.row[slots]))]
    firsts = np.flatnonzero(run_starts(index.by_slot.row[slots]))
    sample_rates = np.multiply.reduceat(rates[level.cell[slots]], firsts)
    slots = slots[firsts]
    cells, log_odds = level.cell[slots], _odds_for_another_intent(context, level, sizes, slots)

    def examples(chosen: Ints) -> Ints:
        labels = level.group[cells[chosen]]
        rivals = level.cells_in(distinct(labels))
        rivals, rows = counts.ranked(0, rivals[(level.count[rivals] > 0) & (rates[rivals] >= RARE_BELOW)])
        return rows[level.group[rivals].searchsorted(labels)]

    return Candidates(
        ForeignSlot,
        row=index.by_slot.row[slots],
        slot=slot_numbers(index, slots),
        rate=sample_rates,
        log_odds=log_odds,
        fits_other_intent=log_odds > WORDS_AGREE,
        uses=level.count[cells],
        intent_size=sizes[level.annotation[cells]],
        uses_elsewhere=level.total[level.group[cells]] - level.count[cells],
        example=examples,
        label=index.by_slot.label[slots],
    )


class _IntentsByLabel(AnnotationCounts):
    """A place is a slot, its context is its label, and its annotation is its sample's intents."""

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        intents = index.by_row.intent_set[index.by_slot.row[slots]]
        self.add_places(index.by_slot.start[slots], [index.by_slot.label[slots]], intents)


def _rates(level: CountTable, sizes: Ints) -> Floats:
    """For each pair of a label and an intent: its uses, against those it would have if it were like the rest."""
    size = sizes[level.annotation]
    expected = (level.total[level.group] - level.count) * size / np.maximum(sizes.sum() - size, 1)
    may_be_slip = (level.count > 0) & (level.count <= 1 + _MAX_USES * size) & (level.annotation != NO_INTENTS)
    return np.where(may_be_slip, (level.count - 1 + _UNSEEN_USES) / np.maximum(expected, 1e-9), np.inf)


def _odds_for_another_intent(context: RuleContext, level: CountTable, sizes: Ints, slots: Ints) -> Floats:
    """How much better the words fit each label's main intent, if that intent uses all of the sample's slots."""
    index, rows = context.index, context.index.by_slot.row[slots]
    leaders = level.leaders(level.group[level.cell[slots]])
    homes = np.where(leaders == NONE, NO_INTENTS, level.annotation[leaders])
    counts = index.slot_counts(rows)
    at_home = level.counts_of(level.group[level.cell[index.slots_of(rows)]], np.repeat(homes, counts))
    misfits = run_sums((at_home < _MAX_USES * np.repeat(sizes[homes], counts)).astype(int), offsets(counts))
    fitting = np.flatnonzero((homes != NO_INTENTS) & (misfits == 0))
    odds = np.zeros(len(rows))
    odds[fitting] = context.evidence(Keywords).log_odds(rows[fitting], homes[fitting])
    return odds
