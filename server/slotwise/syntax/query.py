"""Read a query from its syntax tree."""

import re
from collections.abc import Callable
from typing import TypeVar

from tree_sitter import Node

from slotwise.corpus.tokens import fold, tokenize
from slotwise.syntax.grammars import NLUQ, columns_in, nluq_root, unescape
from slotwise.syntax.query_errors import QueryError, first_error
from slotwise.syntax.query_tree import (
    ANYTHING,
    And,
    Boolean,
    Count,
    Leaf,
    NamePattern,
    Not,
    Or,
    Pattern,
    Phrase,
    Query,
    Regex,
    Remark,
    SlotPattern,
    Sort,
    Word,
)

MAX_QUERY_LENGTH = 20_000
MAX_NESTING = 100

_AFTER_STAR = re.compile(r"\*((?:\\.|[^*])*)")
_Leaf = TypeVar("_Leaf")


def parse_query(source: str) -> Query:
    """Raises `QueryError` for anything but one sound query."""
    query = parse_query_line(source.replace("\r", " ").replace("\n", " "))
    if query is None:
        raise QueryError(source, "The query is empty. `*` matches every sample.", (0, 0))
    return query


def parse_query_line(line: str) -> Query | None:
    """The query on one line of a `.nluq` file, or `None` for a comment or a blank line."""
    if len(line) > MAX_QUERY_LENGTH:
        raise QueryError(line, f"The query is longer than the limit of {MAX_QUERY_LENGTH:,} characters.", (0, 1))
    root = nluq_root(line)
    if root.has_error:
        raise first_error(NLUQ, line)
    nodes = [node for node in root.named_children if node.type == "query"]
    return _Builder(line).query(nodes[0]) if nodes else None


def _cut_at_stars(written: str) -> list[str]:
    return _AFTER_STAR.findall("*" + written)


class _Builder:
    def __init__(self, source: str) -> None:
        self.source = source
        self.remarks: list[Remark] = []

    def query(self, node: Node) -> Query:
        match, intents, sort, limit = map(node.child_by_field_name, ("match", "intents", "sort", "limit"))
        return Query(
            self.source,
            self.boolean(match, self.condition) if match else Leaf(ANYTHING),
            self.boolean(intents, self.name) if intents else None,
            self.sort(sort) if sort else None,
            self.number(limit.named_children[0]) if limit else None,
            tuple(self.remarks),
        )

    def boolean(self, node: Node, leaf: Callable[[Node], _Leaf], depth: int = 0) -> Boolean[_Leaf]:
        if depth > MAX_NESTING:
            raise self.error(f"The query nests deeper than the limit of {MAX_NESTING} levels.", node)
        kind = node.type
        if kind in ("group", "not"):
            operand = self.boolean(node.named_children[0], leaf, depth + 1)
            return Not(operand) if kind == "not" else operand
        if kind not in ("and", "or"):
            return Leaf(leaf(node))
        chain = []
        while node.type == kind:  # A long list of alternatives is not nesting.
            node, right = node.named_children
            chain.append(right)
        operands = tuple(self.boolean(operand, leaf, depth + 1) for operand in [node, *reversed(chain)])
        return And(operands) if kind == "and" else Or(operands)

    def condition(self, node: Node) -> Pattern | Count:
        if node.type != "count":
            return self.pattern(node)
        pattern, operator, number = node.named_children
        return Count(self.pattern(pattern), self.text(operator).replace("==", "="), self.number(number))

    def pattern(self, node: Node) -> Pattern:
        if node.type == "slot":
            return self.slot(node)
        if node.type == "regex":
            return self.regex(node)
        return ANYTHING if node.type == "wildcard" else self.phrase(node, in_slot=False, similar=False)

    def slot(self, node: Node, *, similar: bool = False) -> SlotPattern:
        def value(leaf: Node) -> Phrase | Regex:
            return self.regex(leaf) if leaf.type == "regex" else self.phrase(leaf, in_slot=True, similar=similar)

        label, *lists, pattern = node.named_children
        pairs = (attribute.named_children for listed in lists for attribute in listed.named_children)
        attributes = tuple((self.text(name), self.name(wanted)) for name, wanted in pairs)
        tree = self.boolean(pattern, value)
        if self.is_plain_value(pattern):
            tree = Leaf(Phrase((tuple(self.words(pattern, similar)),)))
        return SlotPattern(self.name(label), tree, attributes)

    def is_plain_value(self, node: Node) -> bool:
        """`{ GENRE rock and roll }` means those three words, as no value is both `rock` and `roll`."""
        if node.type != "and" or len(_cut_at_stars(self.text(node))) > 1:
            return False
        while node.type == "and" and node.named_children[1].type == "bare_words":
            node = node.named_children[0]
        return node.type == "bare_words"

    def phrase(self, node: Node, *, in_slot: bool, similar: bool) -> Phrase:
        parts = node.named_children
        if parts and parts[0].type == "similar":
            similar, parts = True, parts[1:]
        at_start = bool(parts) and self.text(parts[0]) == "^"
        at_end = bool(parts) and self.text(parts[-1]) == "$"
        runs: list[list[Word | SlotPattern]] = [[]] if at_start or in_slot else [[], []]
        for part in parts[at_start : len(parts) - at_end]:
            if part.type == "slot":
                if in_slot:
                    raise self.error("Slots cannot nest.", part)
                runs[-1].append(self.slot(part, similar=similar))
            elif self.text(part) == "*":
                runs.append([])
            else:
                runs[-1] += self.words(part, similar)
        if not (at_end or in_slot):
            runs.append([])
        return Phrase(tuple(tuple(run) for at, run in enumerate(runs) if run or at in (0, len(runs) - 1)))

    def words(self, node: Node, similar: bool) -> list[Word]:
        written = self.text(node)
        if written in ("^", "$"):
            end = "start" if written == "^" else "end"
            raise self.error(f"`{written}` anchors only at the {end}. Write `\\{written}` for the character.", node)
        if len(_cut_at_stars(written)) > 1:
            message = "`*` is a wildcard only when it stands alone. To match part of a word, use r'...'."
            self.remarks.append(Remark(message, self.columns(node)))
        return [Word(token.text, similar) for token in tokenize(unescape(written))]

    def regex(self, node: Node) -> Regex:
        return Regex(self.text(node)[2:-1], self.columns(node))

    def name(self, node: Node) -> NamePattern:
        written = self.text(node)
        if node.type == "quoted_name":
            return NamePattern(unescape(written[1:-1]), (fold(unescape(written[1:-1])),), self.columns(node))
        parts = _cut_at_stars(written)
        return NamePattern(unescape(written), tuple(fold(unescape(part)) for part in parts), self.columns(node))

    def sort(self, node: Node) -> Sort:
        key, *direction = node.named_children
        return Sort(self.name(key), self.text(direction[0]).lower() == ":desc" if direction else None)

    def number(self, node: Node) -> int:
        if len(self.text(node)) > 15:
            raise self.error("This number is too large.", node)
        return int(self.text(node))

    def text(self, node: Node) -> str:
        return self.source[slice(*self.columns(node))]

    def columns(self, node: Node) -> tuple[int, int]:
        return columns_in(self.source, node)

    def error(self, message: str, node: Node) -> QueryError:
        return QueryError(self.source, message, self.columns(node))
