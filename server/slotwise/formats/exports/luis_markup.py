"""The labels in a LUIS utterance: `a {@tea=chai} to {city:to=Oslo}`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from slotwise.corpus.sample import Slot
from slotwise.syntax.line import Fault

_PART = re.compile(r"\\([{}\[\]()|?\\])|\{\s*+@?([^{}=]*+)(=[ \t]*+)?|([ \t]*+\})|([^\\{} \t]++|[ \t]++|.)")
# Optional text and alternatives, which only patterns have.
_PATTERN_SYNTAX = re.compile(r"(?<!\\)(?:\[[^\[\]]*+(?<!\\)\]|\([^()|]*+\|[^()]*+\))")


class Utterance(NamedTuple):
    text: str
    slots: list[Slot]
    columns: list[int]  # Of each character of the text.
    slot_columns: list[tuple[int, int]]
    outer_labels: int  # Slots are flat, so of nested labels only the innermost are kept.


class _Label(NamedTuple):
    name: str
    start: int
    column: int
    slots_before: int


def read_utterance(line: str, start: int, entities_by_role: Mapping[str, str]) -> Utterance | Fault | None:
    """The utterance from a column on. `None` for a pattern, which is no example of what people say."""
    characters: list[str] = []
    columns: list[int] = []
    slots: list[Slot] = []
    slot_columns = []
    opened: list[_Label] = []
    labels, placeholder = 0, None
    for part in _PART.finditer(line, start, len(line.rstrip())):
        escaped, name, equals, closing, _ = part.groups()
        if name is not None:
            if not name.strip():
                return Fault("This label has no name. Write `\\{` for a brace in the text.", *part.span())
            labels += bool(equals)
            placeholder = placeholder if equals else part
            opened.append(_Label(name, len(characters), part.start(), len(slots)))
        elif closing is None:
            characters += escaped or part[0]
            columns += range(part.start() + bool(escaped), part.end())
        elif not opened:
            return Fault("This `}` closes no label. Write `\\}` for a brace in the text.", part.end() - 1, part.end())
        elif (label := opened.pop()).slots_before == len(slots):
            slots.append(_slot(label, len(characters), entities_by_role))
            slot_columns.append((label.column, part.end()))
    if opened:
        return Fault("This label is not closed: expected `}`.", opened[-1].column, len(line))
    if placeholder and labels:
        return Fault("A line cannot have both labelled words and a placeholder with no `=`.", *placeholder.span())
    if placeholder or (not labels and _PATTERN_SYNTAX.search(line, start)):
        return None
    return Utterance("".join(characters), slots, columns, slot_columns, labels - len(slots))


def unquoted(name: str) -> str:
    return name.strip().strip("\"'")


def _slot(label: _Label, end: int, entities_by_role: Mapping[str, str]) -> Slot:
    if "::" in label.name:  # The child of a hierarchical entity.
        return Slot(unquoted(label.name), label.start, end)
    name, _, role = map(unquoted, label.name.partition(":"))
    if not role and name in entities_by_role:
        name, role = entities_by_role[name], name
    return Slot(name or label.name, label.start, end, role or None)
