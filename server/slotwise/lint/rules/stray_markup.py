import re

from slotwise.lint.evidence.labels import label_counts
from slotwise.lint.evidence.places import SamplePlace, matching_samples
from slotwise.lint.finding import with_attributes
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import Findings, Fix, Index, Part, Report, RuleContext, Sample, Severity, Slot, rule

_MARKUP = re.compile(
    r"\[(?:(?P<text>[^][]+)\]\((?P<label>[\w.-]+)(?::(?P<value>[^()]+))?\)|(?P<first>[\w.-]+) : (?P<rest>[^][]+)\])"
)


@rule("stray-markup", "hygiene", Severity.WARNING)
def stray_markup(context: RuleContext) -> Findings:
    """The text holds a slot in another format's markup, with a label that this corpus uses.

    It was probably pasted from another file. A model would be trained on the brackets.

    Flagged:

    ```nlu
    fly to { city Rome } -> book
    fly to [Oslo](city) today -> book
    ```

    Preferred:

    ```nlu
    fly to { city Oslo } today -> book
    ```
    """
    for match in matching_samples(context, _MARKUP, _label):
        if match.found in label_counts(context, "slot"):
            yield match.places.flag(Severity.WARNING, _describe, match.found)


def _label(sample: Sample) -> str:
    found = next(_MARKUP.finditer(sample.text))
    return found["label"] or found["first"]


def _describe(index: Index, place: SamplePlace, label: str) -> Report:
    sample = index.sample(place.row)
    found = next(_MARKUP.finditer(sample.text))
    text, (start, end) = found["text"] or found["rest"], found.span()
    replaced = [old for old in sample.slots if old.start < end and start < old.end]
    slot = with_attributes([Slot(label, start, end, value=found["value"])], replaced)[0]
    slot = slot._replace(end=start + len(text))
    others = sample.relabelled(start, end).with_text(start, end, text)
    # The markup and a slot over it may disagree, and then nothing says which is right.
    is_guess = any(old.label != label or old.start < start or old.end > end for old in replaced)
    fix = Fix(f"Label {quoted(text)} as `{label}`", others.with_slots([*others.slots, slot]), is_guess=is_guess)
    message = f"{quoted(found[0])} is plain text in this format, not a `{label}` slot."
    return Report(message, Part("text", start, end), fix=fix, pattern="markup")
