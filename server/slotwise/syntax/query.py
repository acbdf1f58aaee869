"""Read a query from its syntax tree."""

import re
from collections.abc import Callable
from typing import TypeVar

from tree_sitter import Node

from slotwise.corpus.tokens import fold, tokenize
from slotwise.syntax import query_tree as tree
from slotwise.syntax.grammars import columns_in, nluq_root, unescape
from slotwise.syntax.query_errors import QueryError, first_error

MAX_QUERY_LENGTH = 20_000
MAX_NESTING = 100
QUOTES = ('"', "“", "”")

_AFTER_STAR = re.compile(r"\*((?:\\.|[^*])*)")
_Leaf = TypeVar("_Leaf")


def parse_query(source: str) -> tree.Query:
    """Raises `QueryError` for anything but one valid query."""
    query = parse_query_line(source.replace("\r", " ").replace("\n", " "))
    if query is None:
        raise QueryError(source, "The query is empty. Write `*` to find every sample.", (0, 0))
    return query


def parse_query_line(line: str) -> tree.Query | None:
    """The query on one line of a `.nluq` file, or `None` for a comment or a blank line."""
    if len(line) > MAX_QUERY_LENGTH:
        raise QueryError(line, f"The query is longer than the limit of {MAX_QUERY_LENGTH:,} characters.", (0, 1))
    root = nluq_root(line)
    if root.has_error:
        raise first_error(line)
    nodes = [node for node in root.named_children if node.type == "query"]
    return _Builder(line).query(nodes[0]) if nodes else None


def parse_field_name(written: str) -> str:
    """The name in `@id` or `@"Created by"`."""
    return unescape(_unquoted(written.removeprefix("@")))


def _unquoted(written: str) -> str:
    return written[1:-1] if written.startswith(QUOTES) else written


def _cut_at_stars(written: str) -> list[str]:
    return _AFTER_STAR.findall("*" + written)


class _Builder:
    def __init__(self, source: str) -> None:
        self.source = source
        self.remarks: list[tree.Remark] = []

    def query(self, node: Node) -> tree.Query:
        match, intents, sort, limit = map(node.child_by_field_name, ("match", "intents", "sort", "limit"))
        return tree.Query(
            self.source,
            self.boolean(match, self.condition) if match else tree.Leaf(tree.ANYTHING),
            self.boolean(intents, self.name) if intents else None,
            self.sort(sort) if sort else None,
            self.number(limit.named_children[0]) if limit else None,
            tuple(self.remarks),
        )

    def boolean(self, node: Node, leaf: Callable[[Node], _Leaf], depth: int = 0) -> tree.Boolean[_Leaf]:
        if depth > MAX_NESTING:
            raise self.error(f"The query has more than {MAX_NESTING} levels of parentheses and `not`.", node)
        kind = node.type
        if kind in ("group", "not"):
            operand = self.boolean(node.named_children[0], leaf, depth + 1)
            return tree.Not(operand) if kind == "not" else operand
        if kind not in ("and", "or"):
            is_negated = kind == "field_filter" and self.operator(node) == "!="
            return tree.Not(tree.Leaf(leaf(node))) if is_negated else tree.Leaf(leaf(node))
        chain = []
        while node.type == kind:  # A long list of alternatives is not nesting.
            node, right = node.named_children
            chain.append(right)
        operands = tuple(self.boolean(operand, leaf, depth + 1) for operand in [node, *reversed(chain)])
        return tree.And(operands) if kind == "and" else tree.Or(operands)

    def condition(self, node: Node) -> tree.Condition:
        if node.type == "field_filter":
            return self.field_filter(node)
        if node.type != "count":
            return self.pattern(node)
        pattern, _, number = node.named_children
        return tree.Count(self.pattern(pattern), self.operator(node), self.number(number))

    def field_filter(self, node: Node) -> tree.FieldFilter:
        name, value = node.named_children[0], node.child_by_field_name("value")
        field = parse_field_name(self.text(name))
        if not field:
            raise self.error("Write the name of a field after `@`, such as `@id`.", name)
        if value is None:
            return tree.FieldFilter(field, self.columns(name))
        operator = self.operator(node).replace("!=", "=")
        wanted = self.regex(value) if value.type == "regex" else self.name(value)
        if operator != "=" and (isinstance(wanted, tree.Regex) or len(wanted.parts) > 1):
            raise self.error(f"`{operator}` cannot compare with a pattern. Use `=` or `!=`.", value)
        return tree.FieldFilter(field, self.columns(name), operator, wanted, self.text(value).startswith(QUOTES))

    def operator(self, node: Node) -> str:
        operator = node.child_by_field_name("operator")
        return self.text(operator).replace("==", "=") if operator else ""

    def pattern(self, node: Node) -> tree.Pattern:
        if node.type == "slot":
            return self.slot(node)
        if node.type == "regex":
            return self.regex(node)
        return tree.ANYTHING if node.type == "wildcard" else self.phrase(node, in_slot=False, similar=False)

    def slot(self, node: Node, *, similar: bool = False) -> tree.SlotPattern:
        def value(leaf: Node) -> tree.Phrase | tree.Regex:
            return self.regex(leaf) if leaf.type == "regex" else self.phrase(leaf, in_slot=True, similar=similar)

        label, *lists, pattern = node.named_children
        pairs = (attribute.named_children for listed in lists for attribute in listed.named_children)
        attributes = tuple((self.text(name), self.name(wanted)) for name, wanted in pairs)
        values = self.boolean(pattern, value)
        if self.is_plain_value(pattern):
            values = tree.Leaf(tree.Phrase((tuple(self.words(pattern, similar)),)))
        return tree.SlotPattern(self.name(label), values, attributes)

    def is_plain_value(self, node: Node) -> bool:
        """`{ GENRE rock and roll }` means those three words, as no value is both `rock` and `roll`."""
        if node.type != "and" or len(_cut_at_stars(self.text(node))) > 1:
            return False
        while node.type == "and" and node.named_children[1].type == "bare_words":
            node = node.named_children[0]
        return node.type == "bare_words"

    def phrase(self, node: Node, *, in_slot: bool, similar: bool) -> tree.Phrase:
        parts = node.named_children
        if parts and parts[0].type == "similar":
            similar, parts = True, parts[1:]
        at_start = bool(parts) and self.text(parts[0]) == "^"
        at_end = bool(parts) and self.text(parts[-1]) == "$"
        runs: list[list[tree.Word | tree.SlotPattern]] = [[]] if at_start or in_slot else [[], []]
        for part in parts[at_start : len(parts) - at_end]:
            if part.type == "slot":
                if in_slot:
                    raise self.error("A slot cannot be inside another slot.", part)
                runs[-1].append(self.slot(part, similar=similar))
            elif self.text(part) == "*":
                runs.append([])
            else:
                runs[-1] += self.words(part, similar)
        if not (at_end or in_slot):
            runs.append([])
        return tree.Phrase(tuple(tuple(run) for at, run in enumerate(runs) if run or at in (0, len(runs) - 1)))

    def words(self, node: Node, similar: bool) -> list[tree.Word]:
        written = self.text(node)
        if written in ("^", "$"):
            end = "start" if written == "^" else "end"
            raise self.error(
                f"`{written}` can only stand at the {end}. Write `\\{written}` to find the character.", node
            )
        if len(_cut_at_stars(written)) > 1:
            message = "`*` is a wildcard only when it stands alone. To match part of a word, use r'...'."
            self.remarks.append(tree.Remark(message, self.columns(node)))
        return [tree.Word(token.text, similar) for token in tokenize(unescape(written))]

    def regex(self, node: Node) -> tree.Regex:
        return tree.Regex(self.text(node)[2:-1], self.columns(node))

    def name(self, node: Node) -> tree.NamePattern:
        written = _unquoted(self.text(node))
        parts = [written] if node.type == "quoted_name" else _cut_at_stars(written)
        return tree.NamePattern(unescape(written), tuple(fold(unescape(part)) for part in parts), self.columns(node))

    def sort(self, node: Node) -> tree.Sort:
        key, *direction = node.named_children
        return tree.Sort(self.name(key), self.text(direction[0]).lower() == ":desc" if direction else None)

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
