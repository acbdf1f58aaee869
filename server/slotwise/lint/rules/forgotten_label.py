import re
from collections import defaultdict

from slotwise.lint.evidence.places import (
    RECURRING,
    WIDESPREAD,
    SamplePlace,
    SlotPlace,
    common_languages,
    matching_samples,
    slots_with_words,
)
from slotwise.lint.phrasing import compare, quoted
from slotwise.lint.rule import Findings, Fix, Index, Part, Related, Report, RuleContext, Sample, Severity, Slot, rule
from slotwise.lint.rules.placeholder import asks_for_a_value, label_names

# With a bracket after it, the markup is broken in another way, and the reader reports that.
_BRACKETED = re.compile(r"\[(?<![a-zA-Z0-9\]]\[)([^][\s](?:[^][]{0,80}[^][\s])?)\](?! ?[({\[])")


@rule("forgotten-label", "files", Severity.WARNING)
def forgotten_label(context: RuleContext) -> Findings:
    """In a Rasa file, words are in square brackets with no label after them.

    Rasa makes no entity of them, and trains on the brackets. If the same words have one label everywhere else, the
    editor offers that label. In a corpus where brackets are common, as with a transcriber's notes, only words that
    are a slot's value somewhere are flagged.

    Flagged:

    ```yaml
    nlu:
    - intent: order
      examples: |
        - a [large](size) cola
        - one [large] pizza
    ```

    Preferred:

    ```yaml
    nlu:
    - intent: order
      examples: |
        - a [large](size) cola
        - one [large](size) pizza
    ```
    """
    labels, matches = label_names(context), matching_samples(context, _BRACKETED, _unlabelled_words)
    matches = [match for match in matches if match.is_rasa and not asks_for_a_value(match.found, labels)]
    brackets_are_common = common_languages(context, matches, WIDESPREAD, RECURRING)
    # For each text, one slot for each label that it has in each language.
    index, labelled = context.index, defaultdict(list)
    for place in slots_with_words(index, {match.found for match in matches}):
        sample = index.sample(place.row)
        labelled[sample.slot_text(sample.slots[place.slot])].append(place)
    for match in matches:
        if labelled[match.found] or match.language not in brackets_are_common:
            examples = [each for each in labelled[match.found] if index.scope_of(each.row).language == match.language]
            yield match.places.flag(Severity.WARNING, _describe, examples[0] if len(examples) == 1 else None)


def _unlabelled_words(sample: Sample) -> str | None:
    found = next(_BRACKETED.finditer(sample.text))
    is_labelled = any(slot.start < found.end() and found.start() < slot.end for slot in sample.slots)
    return None if is_labelled else found[1]


def _describe(index: Index, place: SamplePlace, example: SlotPlace | None) -> Report:
    sample = index.sample(place.row)
    found = next(_BRACKETED.finditer(sample.text))
    message = f"{quoted(found[0])} has no label, so Rasa makes no entity and trains on the brackets."
    part = Part("text", *found.span())
    if example is None:
        return Report(f"{message} Write its label after it, as in `{found[0]}(label)`.", part)
    usual = index.sample(example.row).slots[example.slot]
    slot = Slot(usual.label, found.start(), found.start() + len(found[1]), value=usual.value)
    fixed = sample.with_text(*found.span(), found[1]).relabelled(slot.start, slot.end, [slot])
    fix = Fix(f"Label {quoted(found[1])} as `{slot.label}`", fixed, is_guess=True)
    return Report(message + compare(index, example.row), part, (Related(example.row, "the usual annotation"),), fix)
