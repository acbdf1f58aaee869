from slotwise.corpus.tokens import tokenize
from slotwise.lint.evidence.labels import LabelCounts
from slotwise.lint.evidence.places import SlotPlace, slots_inside_words
from slotwise.lint.phrasing import quoted, share
from slotwise.lint.rule import Findings, Fix, Index, Part, Report, RuleContext, Severity, rule

# If a larger share of the slots cut a word, that is normal for the language.
_WARNING_BELOW, _INFO_BELOW = 0.002, 0.02
_FEW = 3  # In a small corpus, so many cuts are above those shares and are still mistakes.


@rule("cut-word", "slots", Severity.WARNING)
def cut_word(context: RuleContext) -> Findings:
    """A slot starts or ends in the middle of a word, although almost no other slot does.

    Usually the selection missed a letter, or the end offset is one too small. In languages where slots often hold
    part of a word, such as those with compounds or particles, nothing is flagged.

    Flagged:

    ```nlu
    fly to { CITY Oslo } -> book
    fly to { CITY Rom }e -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY Rome } -> book
    ```
    """
    for language, cuts in slots_inside_words(context):
        others = context.evidence(LabelCounts).slots_in(language) - 1
        rate = (len(cuts) - 1) / max(others, 1) / context.sensitivity
        are_few = len(cuts) <= min(_FEW, others / 4)
        if others and (rate <= _INFO_BELOW or are_few):
            severity = Severity.WARNING if rate <= _WARNING_BELOW else Severity.INFO
            yield cuts.flag(severity, _describe, share(others + 1 - len(cuts), others, "other slot"))


def _describe(index: Index, place: SlotPlace, whole_slots: str) -> Report:
    sample = index.sample(place.row)
    slot = sample.slots[place.slot]
    touched = [token for token in tokenize(sample.text) if token.end > slot.start and token.start < slot.end]
    start, end = min(touched[0].start, slot.start), max(touched[-1].end, slot.end)
    words = quoted(sample.text[start:end])
    grown = sample.with_slots(each._replace(start=start, end=end) if each is slot else each for each in sample.slots)
    return Report(
        f"This `{slot.label}` slot holds only part of {words}, unlike {whole_slots}.",
        Part("slot", place.slot),
        fix=Fix(f"Label all of {words}", grown) if grown.slots_are_flat() else None,
    )
