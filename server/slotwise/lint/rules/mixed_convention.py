from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, ranges, run_starts
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence import edges, phrases
from slotwise.lint.evidence.backoff import CONVENTION_SHARE
from slotwise.lint.evidence.edges import Edges
from slotwise.lint.evidence.phrases import Phrases
from slotwise.lint.evidence.tally import Tally
from slotwise.lint.finding import Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, quoted, setting, text_range
from slotwise.lint.rule import rule
from slotwise.text.wording import counted

# Samples that contradict another in the very same context.
_CLASHES_TO_WARN, _CLASHES = 8, 3


class _Splits(NamedTuple):
    """For each pattern: a site of each convention from one narrow context, and how many samples follow each."""

    rarer: Ints
    commoner: Ints
    rarer_count: Ints
    commoner_count: Ints
    clashes: Ints


@rule("mixed-convention", "slots", Severity.WARNING)
def mixed_convention(context: Context) -> Iterator[Flags]:
    """Two conventions are both common for one word or phrase, even between the same neighbours.

    No majority can say which is right, so there is one finding for the pattern and no fix. Decide, and
    apply the decision with `slotwise rewrite`. A word that is annotated differently only in different
    contexts is ambiguous, and no finding.

    Flagged:

    ```nlu
    an { RATING r } rated film -> find
    any { RATING r } rated comedy -> find
    one { RATING r } rated drama -> find
    a good { RATING r } rated film -> find
    some { RATING r rated } horror -> find
    the best { RATING r rated } film -> find
    a new { RATING r rated } western -> find
    ```

    Preferred:

    ```nlu
    some { RATING r } rated horror -> find
    the best { RATING r } rated film -> find
    a new { RATING r } rated western -> find
    ```
    """
    index, by_edge, by_phrase = context.index, context.evidence(Edges), context.evidence(Phrases)

    def report(row: int, what: str, span: tuple[int, int], model: int) -> Report:
        model_row = index.by_token.row.item(model)
        message = f"Two conventions are mixed: {what}. Choose one.{compare(index, model_row, model)}"
        return Report(message, Part("text", *span), (Related(model_row, "the other convention"),))

    def describe_edge(row: int, site: int, model: int, count: int, other_count: int) -> Report:
        position, slot = by_edge.tally.position.item(site), int(by_edge.slots(site))
        span, label = text_range(index, position, position + 1), index.label_of(slot)
        sides = ("inside", "just outside") if index.by_token.slot[position] == slot else ("just outside", "inside")
        what = (
            f"{quoted(index.texts[row][slice(*span)])} is {sides[0]} `{label}` in {counted(count, 'sample')},"
            f" as here, and {sides[1]} it in {other_count:,}"
        )
        return report(row, what, span, by_edge.tally.position.item(model))

    def describe_phrase(row: int, site: int, model: int, count: int, other_count: int) -> Report:
        start = by_phrase.tally.position.item(site)
        end = start + by_phrase.length.item(site)
        span, labels = text_range(index, start, end), by_phrase.label[by_phrase.outcomes(np.array([site, model]))]
        here, there = ("has no slot" if label < 0 else f"is `{index.labels.by_id[label]}`" for label in labels)
        what = (
            f"{quoted(index.texts[row][slice(*span)])} {here} in {counted(count, 'sample')}"
            f"{setting(index, start, end, phrases.IN_INTENT)}, as here, and {there} in {other_count:,}"
        )
        return report(row, what, span, by_phrase.tally.position.item(model))

    def slot_or_none(one: Ints, other: Ints) -> Mask:
        """Two labels for one value are too often roles, and partial slots are the edges' matter."""
        return np.where(np.minimum(one, other) == phrases.PLAIN, by_phrase.label[np.maximum(one, other)] >= 0, False)

    edge_splits = _splits(context, by_edge.tally, edges.WORD, edges.INNER, np.not_equal)
    phrase_splits = _splits(context, by_phrase.tally, phrases.IN_INTENT, phrases.BOTH, slot_or_none)
    sides = phrase_splits.rarer, phrase_splits.commoner
    phrase_labels = (by_phrase.label[by_phrase.outcomes(sites)] for sites in sides)
    for tally, splits, labels, describe in (
        (by_edge.tally, edge_splits, index.by_slot.label[by_edge.slots(edge_splits.rarer)], describe_edge),
        (by_phrase.tally, phrase_splits, np.maximum(*phrase_labels), describe_phrase),
    ):
        sure = splits.clashes * context.sensitivity >= _CLASHES_TO_WARN
        severities = np.where(sure, Severity.WARNING, Severity.INFO)
        evidence = np.column_stack([splits.rarer, splits.commoner, splits.rarer_count, splits.commoner_count])
        yield Flags(tally.rows(splits.rarer), severities, evidence, describe, labels)


def _splits(context: Context, tally: Tally, wide: int, narrow: int, rivals: Callable[[Ints, Ints], Mask]) -> _Splits:
    """The patterns (groups on the `wide` level) in which samples clash within groups on the `narrow` level.

    The narrow level must imply the wide one.
    """
    outer, inner = tally.levels[wide], tally.levels[narrow]
    cells = inner.contested_cells()
    groups = inner.group[cells]
    firsts, lasts = groups.searchsorted(groups), groups.searchsorted(groups, "right")
    one, other = np.repeat(cells, lasts - firsts), cells[ranges(firsts, lasts)]
    rival = rivals(inner.outcome[one], inner.outcome[other])
    one, other = one[rival], other[rival]
    pattern, other_pattern = outer.cell[one], outer.cell[other]
    count, other_count = outer.count[pattern], outer.count[other_pattern]
    # In a tie, plain text (outcome 0) counts as the rarer convention.
    rarer = (count < other_count) | ((count == other_count) & (inner.outcome[one] == 0))
    rarer &= count >= CONVENTION_SHARE * (count + other_count)
    one, other, pattern, other_pattern = one[rarer], other[rarer], pattern[rarer], other_pattern[rarer]
    _, pair = np.unique((pattern.astype(np.int64) << 32) | other_pattern, return_inverse=True)
    clashes = np.bincount(pair, np.minimum(inner.count[one], inner.count[other])).astype(np.int64)[pair]
    # Much of the rarer convention must clash: where contexts explain the difference, it is no fault.
    kept = np.flatnonzero((clashes * context.sensitivity >= _CLASHES) & (3 * clashes >= outer.count[pattern]))
    sites = tally.examples(np.full(len(kept), narrow), one[kept])
    order = np.lexsort((sites, context.index.order(tally.rows(sites)), pair[kept]))
    chosen = order[run_starts(pair[kept][order])]
    kept = kept[chosen]
    models = tally.examples(np.full(len(kept), narrow), other[kept])
    return _Splits(sites[chosen], models, outer.count[pattern[kept]], outer.count[other_pattern[kept]], clashes[kept])
