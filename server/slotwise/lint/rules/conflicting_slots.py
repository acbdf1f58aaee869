from slotwise.corpus.tokens import Token, sample_tokens
from slotwise.lint.evidence.repeats import Conflict, slot_conflicts
from slotwise.lint.evidence.words import is_word
from slotwise.lint.finding import with_attributes
from slotwise.lint.phrasing import compare, quoted, share
from slotwise.lint.rule import Findings, Fix, Index, Part, Related, Report, RuleContext, Sample, Severity, Slot, rule


@rule("conflicting-slots", "slots", Severity.WARNING)
def conflicting_slots(context: RuleContext) -> Findings:
    """The same text, with the same intent, has different slots in two samples.

    No model can get both samples right. Case, spacing and sentence punctuation are ignored. Samples of different
    languages or dialogue states are not compared.

    The two samples get one warning, which names both places. It is on the sample that agrees less with the rest of
    the corpus. `--unsafe-fixes` applies the fix only if one annotation has a majority. If another rule on slots
    already warns about a sample, this rule does not.

    Flagged:

    ```nlu
    fly to { city Oslo } -> book
    Fly to Oslo! -> book
    ```

    Preferred:

    ```nlu
    Fly to { city Oslo }! -> book
    ```
    """
    yield slot_conflicts(context).flag(Severity.WARNING, _describe)


def _describe(index: Index, conflict: Conflict) -> Report:
    sample, related = index.sample(conflict.row), (Related(conflict.example, "the same text with other slots"),)
    usual, where = _moved_slots(index.sample(conflict.example), sample), f"in {share(conflict.votes, conflict.others)}"
    if usual is None:
        return Report(f"This text has other slots {where}.{compare(index, conflict.example)}", related=related)
    own_places, usual_places = {slot.bare for slot in sample.slots}, {slot.bare for slot in usual}
    gone = [slot for slot in sample.slots if slot.bare not in usual_places]
    new = [slot for slot in usual if slot.bare not in own_places]
    fixed = sample.with_slots([*(slot for slot in sample.slots if slot not in gone), *with_attributes(new, gone)])
    first = min([*gone, *new], key=lambda slot: slot.start)
    words = quoted(sample.slot_text(first))
    match gone, new:
        case [], [slot]:
            claim = f"{words} has no slot here, but is `{slot.label}` {where} with the same text."
        case [slot], []:
            claim = f"{words} is `{slot.label}` here, but has no slot {where} with the same text."
        case [old], [slot] if (old.start, old.end) == (slot.start, slot.end):
            claim = f"{words} is `{old.label}` here, but `{slot.label}` {where} with the same text."
        case _:
            claim = f"This text has other slots {where}."
    fix = Fix("Use the slots of the other sample", fixed, is_guess=2 * conflict.votes <= conflict.others + 1)
    return Report(claim + compare(index, conflict.example), Part("text", first.start, first.end), related, fix)


def _moved_slots(example: Sample, sample: Sample) -> list[Slot] | None:
    """The example's slots on the same words of a sample, or `None` if one would end inside a token there."""
    if example.text == sample.text:
        return list(example.slots)
    own = _words_by_letters(sample)
    starts = {first: token.start for (first, _), token in own.items()}
    ends = {last: token.end for (_, last), token in own.items()}
    slots, words = [], _words_by_letters(example)
    for slot in example.slots:
        inside = [letters for letters, token in words.items() if slot.start <= token.start and token.end <= slot.end]
        if not inside:
            continue
        first, last = inside[0][0], inside[-1][1]
        if first not in starts or last not in ends:
            return None
        slots.append(slot._replace(start=starts[first], end=ends[last]))
    return slots


def _words_by_letters(sample: Sample) -> dict[tuple[int, int], Token]:
    """Each word by its range among the letters of the text, which spaces and punctuation do not shift."""
    words, letters = {}, 0
    for token in sample_tokens(sample):
        if is_word(token.text):
            words[letters, letters + len(token.text)] = token
            letters += len(token.text)
    return words
