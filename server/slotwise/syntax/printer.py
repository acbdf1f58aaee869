"""Write samples in the `.nlu` format, and names and words in queries, so that they read back unchanged."""

import re

from slotwise.corpus.sample import Sample, Slot
from slotwise.syntax.grammars import SPACES, escape
from slotwise.syntax.line import LineColumns, MarkupColumns, line_columns, parse_line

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

# In queries.
_IN_NAME = re.compile(r'[\\{}("“”*\s\0]')
_IN_WORDS = re.compile(r'[\\{}"“”*^$\n\r\0]')
_IN_QUOTES = re.compile(r'[\\"“”\n\r\0]')
_PLAIN_FIELD = re.compile(r"[\w./-]*\w")
_PLAIN_INTENT = re.compile(r"(?!(not|and|or)\Z)\w[\w./-]*", re.IGNORECASE)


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


def reprint_line(line: str, old: Sample, new: Sample) -> str:
    """Change `line` from `old` to `new`. The parts that stay the same keep their spacing and spelling."""
    if old.text == new.text:
        columns = line_columns(line)
        patched = line[: columns.body[0]] + _body(line, columns, old, new) + _arrow(line, columns, old, new)
        # A moved edge can turn text into syntax, as when it leaves `-` next to `>`.
        if parse_line(patched) == new:
            return patched
    return print_line(new)


def _body(line: str, columns: LineColumns, old: Sample, new: Sample) -> str:
    def is_inner_space(at: int) -> bool:
        """It needs no backslash once it is out of a slot."""
        return old.text[at] == " " and 0 < at < len(old.text) - 1

    def written(start: int, end: int) -> str:
        return "".join(
            " " if is_inner_space(at) else line[columns.starts[at] : columns.ends[at]] for at in range(start, end)
        )

    old_slots = {slot._replace(label=""): (slot, where) for slot, where in zip(old.slots, columns.slots, strict=True)}
    parts, done = [], 0
    for slot in new.slots:
        kept = old_slots.get(slot._replace(label=""))
        parts.append(written(done, slot.start))
        parts.append(_relabelled(line, *kept, slot.label) if kept else print_slot(slot, new.slot_text(slot)))
        done = slot.end
    return "".join(parts) + written(done, len(new.text))


def _relabelled(line: str, slot: Slot, where: MarkupColumns, label: str) -> str:
    spelled = line[slice(*where.label)] if label == slot.label else print_label(label)
    return line[where.whole[0] : where.label[0]] + spelled + line[where.label[1] : where.whole[1]]


def _arrow(line: str, columns: LineColumns, old: Sample, new: Sample) -> str:
    """All that follows the text."""
    if not new.intents:
        return line[columns.whole[1] :]
    if len(old.intents) != len(new.intents):
        lead = line[columns.body[1] : columns.intents[0][0]] if old.intents else " -> "
        return lead + print_intents(new.intents) + line[columns.whole[1] :]
    parts: list[str] = []
    done = columns.body[1]
    for (start, end), before, after in zip(columns.intents, old.intents, new.intents, strict=True):
        parts += line[done:start], line[start:end] if before == after else print_intents((after,))
        done = end
    return "".join(parts) + line[done:]


def query_label(label: str) -> str:
    return escape(label, _IN_NAME)


def query_intent(intent: str) -> str:
    return intent if _PLAIN_INTENT.fullmatch(intent) else f'"{escape(intent, _IN_QUOTES)}"'


def query_field(field: str) -> str:
    return f"@{field}" if _PLAIN_FIELD.fullmatch(field) else f'@"{escape(field, _IN_QUOTES)}"'


def query_words(text: str) -> str:
    """For use between double quotes."""
    return escape(text, _IN_WORDS)


def slot_query(label: str) -> str:
    return f"{{ {query_label(label)} * }}"


def intent_query(intent: str) -> str:
    return f"* -> {query_intent(intent)}"
