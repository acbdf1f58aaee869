"""What belongs at the cursor in a half-typed line or query.

A letter is put in at the cursor, and the grammar says what that letter is part of.
"""

from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from tree_sitter import Node

from slotwise.syntax.grammars import columns_in, nlu_root, nluq_root, unescape

Wanted: TypeAlias = Literal["label", "intent", "value", "attribute", "field", "sort key", "keyword"]

_IN_LINES: dict[str, Wanted] = {"label": "label", "intent": "intent", "text": "value", "attribute_name": "attribute"}
_IN_QUERIES: dict[str, Wanted] = {
    "label": "label",
    "intent": "intent",
    "quoted_name": "intent",
    "field_name": "field",
    "sort_key": "sort key",
}
_SLOTS = ("slot", "unclosed_slot")
# The ways to finish a query that stops at the cursor.
_ENDINGS = ["".join(parts) for parts in product(("", " * }", " }", '" }', '" ) }'), ("", '"'), ("", ")", "))", ")))"))]


class Blank(NamedTuple):
    """What is wanted between two columns, and what the rest of the line says."""

    wanted: Wanted
    start: int
    end: int
    label: str = ""  # Of the slot that the cursor is in.
    before: str = ""  # The text before that slot, or all of the text.
    value: str = ""
    after: str = ""
    intents: tuple[str, ...] = ()


def blank_in_line(line: str, column: int) -> Blank | None:
    source = line[:column] + "x" + line[column:]
    path = _nodes_at(nlu_root(source), column)
    node = next((node for node in path if node.type in _IN_LINES), None)
    slot = next((node for node in path if node.type in _SLOTS), None)
    if node is None or (node.type == "text" and slot is None):
        return None

    def text(part: Node | None) -> str:
        if part and part.type in _SLOTS:
            return text(part.child_by_field_name("value"))
        start, end = (edge - (edge > column) for edge in part.byte_range) if part else (0, 0)
        return unescape(line[start:end])

    parts = [part for part in path[0].children if part.type in ("text", *_SLOTS)]
    at = parts.index(slot) if slot else len(parts)
    arrows = (part for part in path[0].children if part.type == "intents")
    blank = Blank(
        _IN_LINES[node.type],
        node.start_byte,
        node.end_byte - 1,
        text(slot.child_by_field_name("label")) if slot else "",
        " ".join(map(text, parts[:at])),
        text(slot),
        " ".join(map(text, parts[at + 1 :])),
        tuple(text(name) for arrow in arrows for name in arrow.children if name.type == "intent" and name != node),
    )
    # With no closing brace, the rest of the line only looks like the value.
    return blank._replace(end=column) if blank.wanted == "value" and slot and slot.type != "slot" else blank


def blank_in_query(line: str, column: int) -> Blank | None:
    head = line[:column]
    for source in (line[:column] + "x" + line[column:], *(head + "x" + ending for ending in _ENDINGS)):
        root = nluq_root(source)
        if not root.has_error:
            return _in_valid_query(source, root, column)
    start = len(head) - len(head.rpartition(" ")[2])
    return Blank("keyword", start, column)


def _in_valid_query(source: str, root: Node, column: int) -> Blank | None:
    path = _nodes_at(root, len(source[:column].encode("utf-8", "replace")))
    if name := next((node for node in path if node.type in _IN_QUERIES), None):
        start, end = columns_in(source, name)
        return Blank(_IN_QUERIES[name.type], start, max(end - 1, column) if name.type != "quoted_name" else column)
    slot = next((node for node in reversed(path) if node.type == "slot"), None)
    if slot is None or path[-1].type != "word":
        return None
    label = source[slice(*columns_in(source, slot.named_children[0]))]
    return Blank("value", columns_in(source, path[-2].named_children[0])[0], column, unescape(label))


def _nodes_at(root: Node, offset: int) -> list[Node]:
    """The nodes that hold a byte, from the line's own inwards."""
    path = []
    node = root.descendant_for_byte_range(offset, offset + 1)
    while node and node.parent:
        path.append(node)
        node = node.parent
    return path[::-1]
