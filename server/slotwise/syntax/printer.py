"""Write samples in the `.nlu` format, so that they read back unchanged."""

import re

from slotwise.corpus.sample import Sample, Slot
from slotwise.syntax.escapes import SPACES, escape

_ALWAYS = r"[\\{}\n\r\0]"
_ARROW = r"-(?=>)"
_LEADING = rf"\A[{SPACES}]"
_TRAILING = rf"[{SPACES}]\Z"
_LINE_START = rf"\A[{SPACES}\ufeff]"

# Plain text, by whether it starts the line and whether it ends the text.
_PLAIN = {
    (first, last): re.compile("|".join([_ALWAYS, _ARROW, *[_LINE_START] * first, *[_TRAILING] * last]))
    for first in (False, True)
    for last in (False, True)
}
_VALUE = re.compile("|".join([_ALWAYS, _ARROW, _LEADING, _TRAILING]))
# In an intent, it looks like the start of a comment. `item #1` and `#general` do not.
COMMENT_HASH = re.compile(rf"(?<=[{SPACES}])#(?!\d)|\A#(?=[{SPACES}])")
_INTENT = re.compile("|".join([_ALWAYS, _ARROW, _LEADING, _TRAILING, ",", COMMENT_HASH.pattern]))
_LABEL = re.compile("|".join([_ALWAYS, f"[{SPACES}(]"]))
_QUOTED = re.compile(r'[\\"\n\r\0]')
_COMMENT = re.compile(rf"#([{SPACES}]|\Z)")
_BARE = re.compile(r"[\w./:-]+")


def print_line(sample: Sample) -> str:
    body = print_body(sample)
    if not sample.intents:
        return body or "->"
    return f"{body} -> {print_intents(sample.intents)}" if body else f"-> {print_intents(sample.intents)}"


def print_body(sample: Sample) -> str:
    """The text and its slots."""
    parts: list[str] = []
    done = 0
    for slot in sample.slots:
        parts.append(escape(sample.text[done : slot.start], _PLAIN[not parts, False]))
        parts.append(print_slot(slot, sample.slot_text(slot)))
        done = slot.end
    parts.append(escape(sample.text[done:], _PLAIN[not parts, True]))
    body = "".join(parts)
    return "\\" + body if _COMMENT.match(body) else body


def print_slot(slot: Slot, text: str) -> str:
    head = print_label(slot.label)
    if attributes := slot.attributes:
        head += "(" + ", ".join(_attribute(name, value) for name, value in attributes.items()) + ")"
    return f"{{ {head} {print_value(text)} }}" if text else f"{{ {head} }}"


def print_value(text: str) -> str:
    return escape(text, _VALUE)


def print_label(label: str) -> str:
    return escape(label, _LABEL)


def print_intents(intents: tuple[str, ...]) -> str:
    return ", ".join(escape(intent, _INTENT) for intent in intents)


def _attribute(name: str, value: str) -> str:
    bare = name != "value" and _BARE.fullmatch(value)
    return f"{name}={value}" if bare else f'{name}="{escape(value, _QUOTED)}"'
