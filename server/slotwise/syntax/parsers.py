"""The two compiled grammars. Each call has a parser of its own, so any thread may parse."""

import re

from tree_sitter import Language, Node, Parser

from slotwise.syntax import _grammars
from slotwise.syntax.escapes import SPACES

NLU = Language(_grammars.corpus())
NLUQ = Language(_grammars.query())
_SPACE = re.compile(f"(?! )[{SPACES}]")


def nlu_root(source: str) -> Node:
    """The tree of some `.nlu` lines. Its byte offsets are code points."""
    # All syntax is ASCII or a space, so `?` can stand for every other character.
    source = source if source.isascii() else _SPACE.sub(" ", source)
    return Parser(NLU).parse(source.encode("ascii", "replace").replace(b"\0", b"?")).root_node


def nluq_root(source: str) -> Node:
    """The tree of some queries. `columns_in` turns its byte offsets into code points."""
    return Parser(NLUQ).parse(source.encode("utf-8", "replace")).root_node


def columns_in(source: str, node: Node) -> tuple[int, int]:
    data = source.encode("utf-8", "replace")
    return len(data[: node.start_byte].decode()), len(data[: node.end_byte].decode())
