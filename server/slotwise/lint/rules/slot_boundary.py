from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import Kind
from slotwise.lint.evidence.edges import WORD, Edges
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, quoted, share
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import Case, disputes_of, phrase_flags, severities

_CLEAR_MAJORITY = 0.9


@rule("slot-boundary", "slots", Severity.WARNING)
def slot_boundary(context: Context) -> Iterator[Flags]:
    """A word is inside a slot here, but just outside it in most samples, or the reverse.

    A tagger gets opposite targets for the same phrase, and is scored wrong whichever it learns.
    A warning needs the corrected value to occur elsewhere, so a title that ends in a common
    word is left alone.

    Flagged:

    ```nlu
    a { GENRE horror } movie -> find
    any good { GENRE horror } movie -> find
    a { GENRE comedy } movie tonight -> find
    show a { GENRE horror } movie please -> find
    the best { GENRE western } movie -> find
    find a { GENRE horror movie } -> find
    ```

    Preferred:

    ```nlu
    find a { GENRE horror } movie -> find
    ```
    """
    yield _one_word(context)
    yield phrase_flags(context, Kind.EXTENT, _several_words)


def _one_word(context: Context) -> Flags:
    index, edges, found = context.index, context.evidence(Edges), disputes_of(context, Kind.EDGE)

    def describe_edge(row: int, site: int, votes: int, others: int, narrow: int, model: int) -> Report:
        sample, slot_id, position = index.sample(row), int(edges.slots(site)), edges.tally.position.item(site)
        slot = sample.slots[slot_id - index.by_row.slot_bounds[row]]
        at_start, inside = position <= index.by_slot.start[slot_id], index.by_token.slot[position] == slot_id
        # The word, and the token that is at the slot's edge after the fix.
        word = index.tokens_between(position, position + 1)[0]
        edge_position = position + inside * (1 if at_start else -1)
        edge = index.tokens_between(edge_position, edge_position + 1)[0]
        moved = slot._replace(start=edge.start) if at_start else slot._replace(end=edge.end)
        without = sample.with_slots(other for other in sample.slots if other != slot)
        fixed = without.relabelled(moved.start, moved.end, [moved])
        text, model_position = quoted(sample.text[word.start : word.end]), edges.tally.position.item(model)
        model_row = index.by_token.row.item(model_position)
        here, usual = ("inside", "just outside") if inside else ("just outside", "inside")
        return Report(
            f"{text} is {here} `{slot.label}` here, but {usual} it in {share(votes, others)}"
            f"{' with the same words around it' * narrow}."
            f"{compare(index, model_row, model_position)}",
            Part("text", min(slot.start, moved.start), max(slot.end, moved.end)),
            (Related(model_row, f"{text} is {usual} `{slot.label}`"),),
            Fix(f"Move {text} {'out of' if inside else 'into'} `{slot.label}`", fixed),
            (slot.label, word.text, bool(at_start), bool(inside)),
        )

    def models(chosen: Ints) -> Ints:
        return edges.tally.examples(found.level[chosen], found.cell[chosen])

    # Quote the counts for the word as a whole, unless only its narrow context speaks against it.
    level = edges.tally.levels[WORD]
    cells = edges.tally.cells(WORD, found.site)
    others = level.total[level.group[cells]] - 1
    votes = others + 1 - level.count[cells]
    narrow = votes < _CLEAR_MAJORITY * others
    counts = np.where(narrow, [found.votes, found.others], [votes, others])
    evidence = np.column_stack([found.site, *counts, narrow & (found.level != WORD)])
    rows = index.by_token.row[found.start]
    return Flags(rows, severities(context, found.chance), evidence, describe_edge, found.label, models)


def _several_words(case: Case) -> tuple[str, str]:
    message = f"The slot's edges in {quoted(case.text)} are unusual: it is `{case.usual_markup}` {case.evidence}."
    return message, f"Change to `{case.usual_markup}`"
