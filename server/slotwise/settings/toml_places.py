"""Where the keys and values of a TOML file stand. `tomllib` keeps no places, so tree-sitter finds them."""

import tomllib
from collections import Counter
from typing import NamedTuple, TypeAlias

import tree_sitter_toml
from tree_sitter import Language, Node, Parser, Point

from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range

Keys: TypeAlias = tuple[str | int, ...]


class TomlPlace(NamedTuple):
    name: Range  # The last part of its key. For an item of a list, the item.
    value: Range  # For a table that has no `{ }`, the same as `name`.
    whole: Range  # From the start of its key to the end of its value.


def toml_places(file: TextFile) -> dict[Keys, TomlPlace]:
    """For a file that `tomllib` can read."""
    places: dict[Keys, TomlPlace] = {}
    table_counts = Counter[Keys]()  # For each list of tables, how many have begun.

    def position(point: Point) -> Position:
        return Position(point.row, len(file.lines[point.row].encode()[: point.column].decode()))

    def range_of(node: Node) -> Range:
        return Range(file.path, position(node.start_point), position(node.end_point))

    def latest(keys: Keys) -> Keys:
        """The name of a list of tables stands for its latest table."""
        return (*keys, table_counts[keys] - 1) if keys in table_counts else keys

    def enter(key: Node, keys: Keys) -> tuple[Keys, Range]:
        if key.type == "dotted_key":
            return enter(key.children[-1], latest(enter(key.children[0], keys)[0]))
        name = range_of(key)
        keys = (*keys, *tomllib.loads(f"{file.slice(name.start, name.end)} = 0"))
        places.setdefault(keys, TomlPlace(name, name, name))
        return keys, name

    def visit(node: Node, keys: Keys) -> None:
        parts = [child for child in node.named_children if child.type != "comment"]
        if node.type in ("pair", "table", "table_array_element"):
            keys, name = enter(parts.pop(0), keys)
        if node.type == "pair":
            value = range_of(parts[0])
            places[keys] = TomlPlace(name, value, value._replace(start=position(node.start_point)))
        elif node.type == "table_array_element":
            table_counts[keys] += 1
            places[keys := latest(keys)] = TomlPlace(name, name, name)
        for number, part in enumerate(parts):
            if node.type == "array":
                places[*keys, number] = TomlPlace(*[range_of(part)] * 3)
            visit(part, (*keys, number) if node.type == "array" else keys)

    visit(Parser(Language(tree_sitter_toml.language())).parse("\n".join(file.lines).encode()).root_node, ())
    return places
