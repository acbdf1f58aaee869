"""What each piece of a line is, for an editor to colour. Broken lines have pieces too."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, TypeAlias

from tree_sitter import Node

from slotwise.syntax.grammars import columns_in, nlu_root, nluq_root
from slotwise.syntax.line import MAX_LINE_LENGTH
from slotwise.syntax.query import MAX_QUERY_LENGTH

Role: TypeAlias = Literal["label", "intent", "value", "attribute", "mark", "comment", "keyword", "number", "regex"]

_SHARED: dict[str, Role] = {
    "label": "label",
    "intent": "intent",
    "comment": "comment",
    **dict.fromkeys(("{", "}", "->", ","), "mark"),
}
_IN_LINES: dict[str, Role] = _SHARED | {"attributes": "attribute", "unclosed_attributes": "attribute"}
_IN_QUERIES: dict[str, Role] = _SHARED | {
    "quoted_name": "intent",
    "word": "value",
    "field_name": "attribute",
    "field_value": "value",
    "number": "number",
    "regex": "regex",
    "sort_key": "attribute",
    "direction": "attribute",
    **dict.fromkeys(("wildcard", "similar", "comparison", '"', "(", ")"), "mark"),
    **dict.fromkeys(("not", "and", "or", "sortby:", "limit:"), "keyword"),
}
_BOOLEANS = ("not", "and", "or")


class Piece(NamedTuple):
    role: Role
    start: int
    end: int


def line_pieces(line: str) -> list[Piece]:
    """The markup of a `.nlu` line, in order. Plain text is left out."""
    nodes = _leaves(nlu_root(line), _IN_LINES) if len(line) <= MAX_LINE_LENGTH else ()
    return [Piece(role, *node.byte_range) for role, node in nodes]


def query_pieces(line: str) -> list[Piece]:
    nodes = _leaves(nluq_root(line), _IN_QUERIES) if len(line) <= MAX_QUERY_LENGTH else ()
    pieces = (Piece(role, *columns_in(line, node)) for role, node in nodes)
    return [p._replace(role="mark") if line[p.start : p.end] in ("*", "^", "$") else p for p in pieces]


def _leaves(root: Node, roles: Mapping[str, Role]) -> Iterator[tuple[Role, Node]]:
    pending = [root]
    while pending:
        node = pending.pop()
        kind = node.type
        # A whole `a and b` has the type of its keyword.
        if kind in roles and not (kind in _BOOLEANS and node.is_named):
            if node.end_byte > node.start_byte:
                yield roles[kind], node
        elif kind != "text":
            pending += reversed(node.children)
        elif node.parent and node.parent.type == "slot":
            yield "value", node
