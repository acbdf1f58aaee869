from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints, ranges, run_starts
from slotwise.corpus.index import NO_INTENTS, Index
from slotwise.formats.base import Part
from slotwise.lint.context import Context, Evidence
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.keys import run_sums
from slotwise.lint.evidence.keywords import Keywords
from slotwise.lint.evidence.level import NONE
from slotwise.lint.evidence.tally import Tally
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, named
from slotwise.lint.rule import rule
from slotwise.text.wording import counted

# Bounds on how often an intent uses a label, against how often it would if it were like the rest.
_WARNING_BELOW, _ODD_BELOW = 0.01, 0.2
_WORDS_AGREE = 4  # Log odds by which the words must favour the other intent.
_MAX_USES = 0.01  # More of an intent's samples than this share are a habit, not a slip.


class _IntentsByLabel(Evidence):
    """A site is a slot, its context is its label, and its outcome is its sample's intents."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.tally = Tally(index, 1)

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        self.tally.add(index.slot_row[slots], [index.slot_label[slots]], index.intent_set[index.slot_row[slots]])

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
    own_size = sizes[level.outcome]
    expected = (level.total[level.group] - level.count) * own_size / np.maximum(len(index) - own_size, 1)
    # The slot itself does not count as a use.
    surprise = (level.count - 0.7) / np.maximum(expected, 1e-9)
    odd = (level.count > 0) & (surprise < _ODD_BELOW) & (level.outcome != NO_INTENTS)
    odd &= level.count <= 1 + _MAX_USES * own_size
    slots = tally.live_sites_in(0, np.flatnonzero(odd))
    slots = slots[np.lexsort((slots, surprise[level.cell[slots]], index.slot_row[slots]))]
    firsts = np.flatnonzero(run_starts(index.slot_row[slots]))
    # One finding for a sample, on its oddest slot. Its other odd slots add to the evidence.
    chance = (
        np.multiply.reduceat(surprise[level.cell[slots]], firsts) / context.sensitivity if len(slots) else surprise[:0]
    )
    slots = slots[firsts]
    if not len(slots):
        return
    rows, cells = index.slot_row[slots], level.cell[slots]

    # The label's main intent is a better home if it has more use for the sample's slots than this one, for each.
    leaders = level.leader[level.group[cells]]
    homes = np.where(leaders == NONE, NO_INTENTS, level.outcome[leaders])
    slot_counts = index.slot_bounds[rows + 1] - index.slot_bounds[rows]
    all_slots = ranges(index.slot_bounds[rows], index.slot_bounds[rows + 1])
    at_home = level.counts_of(level.group[level.cell[all_slots]], np.repeat(homes, slot_counts))
    misfit = at_home < _MAX_USES * sizes[np.repeat(homes, slot_counts)]
    fits = (homes != NO_INTENTS) & (run_sums(misfit.astype(int), np.append(0, np.cumsum(slot_counts))) == 0)

    odds = np.where(fits, context.evidence(Keywords).log_odds(rows, homes), 0)
    misfiled = odds > _WORDS_AGREE
    sure = misfiled & (chance * np.exp(-odds / 4) < _WARNING_BELOW)
    kept = sure | (chance < np.where(misfiled, _ODD_BELOW, _WARNING_BELOW))
    slots, rows, cells, misfiled, sure = slots[kept], rows[kept], cells[kept], misfiled[kept], sure[kept]

    def describe(row: int, slot: int, uses: int, size: int, elsewhere: int, move: int, model: int) -> Report:
        sample, number = index.sample(row), slot - index.slot_bounds.item(row)
        label, usual = sample.slots[number].label, index.sample(model).intents
        rest = f"only {uses - 1:,} of its {size - 1:,} other samples do" if uses > 1 else ""
        return Report(
            f"Intent {named(sample.intents)} hardly ever has a `{label}` slot:"
            f" {rest or f'none of its {size - 1:,} other samples does'}, while other intents use it"
            f" {counted(elsewhere, 'time')}.{compare(index, model)}",
            Part("slot", number),
            (Related(model, f"`{label}` under {named(usual)}"),),
            Fix(f"Change the intent to {named(usual)}", sample._replace(intents=usual)) if move else None,
            (sample.intents, usual),
        )

    def models(chosen: Ints) -> Ints:
        rivals = level.cells_in(np.unique(level.group[cells[chosen]]))
        rivals = rivals[(level.count[rivals] > 0) & ~odd[rivals]]
        model_rows = tally.row[tally.examples(np.zeros(len(rivals), int), rivals)]
        order = np.lexsort((index.order(model_rows), -level.count[rivals], level.group[rivals]))
        best: Ints = order[level.group[rivals][order].searchsorted(level.group[cells[chosen]])]
        return model_rows[best]

    uses = level.count[cells]
    evidence = np.column_stack([slots, uses, own_size[cells], level.total[level.group[cells]] - uses, misfiled])
    severities = np.where(sure, Severity.WARNING, Severity.INFO)
    yield Flags(rows, severities, evidence, describe, index.slot_label[slots], models)
