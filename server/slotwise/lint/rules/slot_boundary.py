from slotwise.lint.evidence.positions import row_at
from slotwise.lint.evidence.unusual_slots import UnusualEdge, unusual_edges
from slotwise.lint.phrasing import compare, quoted, share, text_range
from slotwise.lint.reports import Mistake, PhraseSlots, flag_phrases, severity_by_score
from slotwise.lint.rule import Findings, Fix, Index, Part, Related, Report, RuleContext, Severity, Slot, rule


@rule("slot-boundary", "slots", Severity.WARNING)
def slot_boundary(context: RuleContext) -> Findings:
    """A word is inside a slot here, but just outside it in most samples, or the other way round.

    A model is taught two answers for the same phrase, so one of them always counts as wrong. A warning needs the
    corrected value to occur in another sample, so a title that ends in a common word gets none.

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
    yield unusual_edges(context).flag(severity_by_score, _one_word)
    yield flag_phrases(context, Mistake.EXTENT, _several_words)


def _one_word(index: Index, edge: UnusualEdge) -> Report:
    sample, example_row = index.sample(edge.row), row_at(index, edge.example)
    slot, word = sample.slots[edge.slot], index.tokens_between(edge.word, edge.word + 1)[0]
    moved = _with_usual_edge(index, edge, slot)
    without = sample.with_slots(other for other in sample.slots if other != slot)
    text = quoted(sample.text[word.start : word.end])
    here, usual = ("inside", "just outside") if edge.is_inside else ("just outside", "inside")
    direction = "out of" if edge.is_inside else "into"
    where = " with the same words around it" if edge.same_neighbours else ""
    return Report(
        f"{text} is {here} `{slot.label}` here, but {usual} it in {share(edge.votes, edge.others)}{where}."
        + compare(index, example_row, edge.example),
        Part("text", min(slot.start, moved.start), max(slot.end, moved.end)),
        (Related(example_row, f"{text} is {usual} `{slot.label}`"),),
        Fix(f"Move {text} {direction} `{slot.label}`", without.relabelled(moved.start, moved.end, [moved])),
        pattern=(slot.label, word.text, edge.is_at_start, edge.is_inside),
    )


def _with_usual_edge(index: Index, edge: UnusualEdge, slot: Slot) -> Slot:
    inwards = 1 if edge.is_at_start else -1
    outermost = edge.word + inwards if edge.is_inside else edge.word
    start, end = text_range(index, outermost, outermost + 1)
    return slot._replace(start=start) if edge.is_at_start else slot._replace(end=end)


def _several_words(phrase: PhraseSlots) -> tuple[str, str]:
    usual = f"`{phrase.usual_markup}`"
    message = f"The slot's edges in {quoted(phrase.text)} are unusual: it is {usual} {phrase.elsewhere}."
    return message, f"Change to {usual}"
