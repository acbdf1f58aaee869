"""The two compiled grammars, and the backslash escapes that they share.

Each call has a parser of its own, so any thread may parse.
"""

import re

from tree_sitter import Language, Node, Parser

from slotwise.syntax import _grammars

NLU = Language(_grammars.corpus())
NLUQ = Language(_grammars.query())

# What the grammars take for padding, as the inside of a character class.
SPACES = " \t\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000"

_SPACE = re.compile(f"(?! )[{SPACES}]")
_ESCAPE = re.compile(r"\\([nr0]|[^A-Za-z0-9])", re.DOTALL)
_CHARACTERS = {"n": "\n", "r": "\r", "0": "\0"}
_LETTERS = {character: letter for letter, character in _CHARACTERS.items()}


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


def unescape(source: str) -> str:
    """A backslash before any other letter or digit escapes nothing and stays, as in `C:\\temp`."""
    if "\\" not in source:
        return source
    return _ESCAPE.sub(lambda escape: _CHARACTERS.get(escape[1], escape[1]), source)


def escape(text: str, special: re.Pattern[str]) -> str:
    """Escape the single characters that `special` matches."""
    return special.sub(lambda found: "\\" + _LETTERS.get(found[0], found[0]), text)


def source_columns(source: str, first: int) -> list[int]:
    """The column at which each character of `unescape(source)` starts, if `source` starts at `first`."""
    escaped = {found.end() - 1 for found in _ESCAPE.finditer(source)}
    return [first + offset for offset in range(len(source)) if offset not in escaped]
