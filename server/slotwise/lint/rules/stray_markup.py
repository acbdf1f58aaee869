import re
from collections.abc import Iterator

import numpy as np

from slotwise.corpus.sample import Slot
from slotwise.formats.base import Part
from slotwise.lint.attributes import with_attributes
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.finding import Fix, Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule

_MARKUP = re.compile(
    r"\[(?:(?P<text>[^][]+)\]\((?P<label>[\w.-]+)(?::(?P<value>[^()]+))?\)|(?P<first>[\w.-]+) : (?P<rest>[^][]+)\])"
)


class _Rows(MarkedRows):
    pattern = _MARKUP


def _parts(text: str) -> tuple[re.Match[str], str, str]:
    found = next(_MARKUP.finditer(text))
    return found, found["label"] or found["first"], found["text"] or found["rest"]


@rule("stray-markup", "hygiene", Severity.WARNING)
def stray_markup(context: Context) -> Iterator[Flags]:
    """The text holds a slot in another format's markup, with a label that this corpus uses.

    It was pasted from another file, and a model would be trained on the brackets.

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
    index, rows = context.index, context.evidence(_Rows).rows()
    labels = context.evidence(Census).counts("slot")
    rows = rows[np.array([_parts(index.texts[row])[1] in labels for row in rows.tolist()], bool)]

    def describe(row: int) -> Report:
        sample = index.sample(row)
        found, label, text = _parts(sample.text)
        start, end = found.span()
        replaced = [old for old in sample.slots if old.start < end and start < old.end]
        slot = with_attributes([Slot(label, start, end, value=found["value"])], replaced)[0]
        slot = slot._replace(end=start + len(text))
        others = sample.relabelled(start, end).with_text(start, end, text)
        # The markup and a slot over it may disagree, and then nothing says which is right.
        is_guess = any(old.label != label or old.start < start or old.end > end for old in replaced)
        fix = Fix(f"Label {quoted(text)} as `{label}`", others.with_slots([*others.slots, slot]), is_guess=is_guess)
        message = f"{quoted(found[0])} is plain text in this format, not a `{label}` slot."
        return Report(message, Part("text", start, end), (), fix, "markup")

    yield Flags(rows, Severity.WARNING, no_evidence(rows), describe)
