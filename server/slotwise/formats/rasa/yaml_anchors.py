"""What the aliases in a YAML file stand for."""

from collections.abc import Sequence

from slotwise.formats.rasa.yaml_nodes import Node, parse_yaml
from slotwise.text.ranges import Position

MAX_EXPANSION = 1_000_000  # Characters and nodes that all of a file's aliases may add to it.


class Anchors:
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
