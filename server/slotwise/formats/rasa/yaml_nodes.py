"""YAML as a tree that knows its places. libyaml parses; plain scalars are typed by the rules of YAML 1.2."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from slotwise.text.ranges import Position

MAX_DEPTH = 100

# What YAML forbids outside escapes, and what its parsers take for a line break though editors do not.
UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")

_NULLS = ("", "~", "null", "Null", "NULL")
_NOT_A_STRING = re.compile(
    r"true|True|TRUE|false|False|FALSE|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)|\d{4}-\d\d-\d\d"
    r"|[-+]?(0x[\da-fA-F_]+|0o[0-7_]+|0b[01_]+|(\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)([eE][-+]?\d+)?)",
    re.ASCII,
)

MAX_EXPANSION = 1_000_000  # Characters and nodes that all of a file's aliases may add to it.


@dataclass(slots=True)
class Node:
    """An alias is not expanded, so a file cannot grow in memory. Its `value` is its anchor's name."""

    kind: Literal["scalar", "list", "map", "alias"]
    start: Position
    end: Position
    value: str = ""
    style: str = ""  # A scalar's quote or block indicator.
    tagged: bool = False
    in_flow: bool = False  # Whether it stands inside `[ ]` or `{ }`.
    anchor: str | None = None
    children: list["Node"] = field(default_factory=list)  # A map's keys and values alternate.

    @property
    def is_null(self) -> bool:
        return self.kind == "scalar" and not (self.style or self.tagged) and self.value in _NULLS

    @property
    def is_string(self) -> bool:
        if self.kind != "scalar" or self.is_null:
            return False
        return bool(self.style or self.tagged) or not _NOT_A_STRING.fullmatch(self.value)

    @property
    def scalar(self) -> str | int | float | bool | None:
        """As a JSON value. What JSON has no form for, such as a date, stays as it is written."""
        if self.is_string or self.is_null:
            return None if self.is_null else self.value
        try:
            value: float = json.loads(self.value.lower())
        except ValueError:
            return self.value
        return self.value if value in (math.inf, -math.inf) else value

    def pairs(self) -> Iterator[tuple["Node", "Node"]]:
        children = self.children if self.kind == "map" else []
        return zip(children[::2], children[1::2], strict=False)

    def descendants(self) -> Iterator["Node"]:
        """The node, and all that it holds."""
        yield self
        for child in self.children:
            yield from child.descendants()

    def get(self, key: str) -> "Node | None":
        return next((value for name, value in self.pairs() if name.value == key), None)


class YamlFault(NamedTuple):
    message: str
    position: Position


def parse_yaml(lines: Sequence[str], numbers: Sequence[int]) -> tuple[list[Node], YamlFault | None]:
    """The documents on the lines with these numbers. After a fault, they hold what came before it."""
    import yaml

    def place(mark: Any) -> Position:
        if mark.line < len(numbers):
            return Position(numbers[mark.line], mark.column)
        return Position(numbers[-1], len(lines[numbers[-1]]))

    source = UNPRINTABLE.sub("\ufffd", "".join([lines[number] + "\n" for number in numbers]))
    parser = yaml.CBaseLoader(source.replace("\ufeff", "\ufffd"))
    documents: list[Node] = []
    open_nodes = [(documents, False)]
    try:
        while event := parser.get_event():
            siblings, in_flow = open_nodes[-1]
            if isinstance(event, yaml.ScalarEvent):
                start, end, style = place(event.start_mark), place(event.end_mark), event.style or ""
                siblings.append(Node("scalar", start, end, event.value, style, bool(event.tag), in_flow, event.anchor))
            elif isinstance(event, yaml.CollectionStartEvent):
                start = place(event.start_mark)
                if len(open_nodes) > MAX_DEPTH:
                    return documents, YamlFault(f"This YAML is nested deeper than the limit of {MAX_DEPTH}.", start)
                is_map = isinstance(event, yaml.MappingStartEvent)
                node = Node("map" if is_map else "list", start, start, in_flow=in_flow, anchor=event.anchor)
                siblings.append(node)
                open_nodes.append((node.children, bool(event.flow_style)))
            elif isinstance(event, yaml.CollectionEndEvent):
                open_nodes.pop()
                open_nodes[-1][0][-1].end = place(event.end_mark)
            elif isinstance(event, yaml.AliasEvent):
                start, end = place(event.start_mark), place(event.end_mark)
                siblings.append(Node("alias", start, end, event.anchor or "", in_flow=in_flow))
    except yaml.MarkedYAMLError as error:
        # For what is never closed, the place where it opens says more than the end of the text.
        at_end = error.problem_mark is not None and error.problem_mark.line >= len(numbers)
        mark = error.context_mark if at_end and error.context_mark else error.problem_mark
        cause = " ".join(filter(None, [error.problem, error.context]))
        line, column = position = place(mark)
        if lines[line].startswith("\t", column):
            cause = "it allows no tab here, only spaces"
        return documents, YamlFault(f"This is not valid YAML: {cause}.", position)
    return documents, None


def can_be_plain(text: str, *, in_flow: bool = False) -> bool:
    """Whether a string reads back as itself without quotes."""
    documents, fault = parse_yaml([f"[{text}]" if in_flow else f"- {text}"], [0]) if "\n" not in text else ([], None)
    nodes = documents[0].children if documents and not fault else []
    return len(nodes) == 1 and nodes[0].is_string and nodes[0].value == text


class Anchors:
    """What the aliases in a file stand for."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._targets: dict[Position, Node] = {}
        self._defined: dict[str, tuple[Node, int]] = {}
        self._expansion = 0
        for document in parse_yaml(lines, range(len(lines)))[0]:
            self._size(document)

    def target(self, alias: Node) -> Node | None:
        return self._targets.get(alias.start) if self._expansion <= MAX_EXPANSION else None

    def refusal(self, alias: Node) -> str:
        """Why an alias cannot be used where it stands."""
        if self._expansion > MAX_EXPANSION:
            return f"The aliases in this file expand past the limit of {MAX_EXPANSION:,} characters, so none is read."
        if alias.start not in self._targets:
            return f"No anchor `&{alias.value}` can be read before this alias."
        return "An alias can stand only for a name, a text, an example or a whole `examples`. Write this one out."

    def _size(self, node: Node) -> int:
        """How large a node would be with its aliases expanded. Anchors and aliases are noted on the way."""
        if node.kind == "alias":
            target, size = self._defined.get(node.value, (None, 0))
            if target:
                self._targets[node.start] = target
            self._expansion += size
            return size
        size = min(1 + len(node.value) + sum(map(self._size, node.children)), MAX_EXPANSION + 1)
        if node.anchor:
            self._defined[node.anchor] = node, size
        return size
