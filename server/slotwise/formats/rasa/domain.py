"""A Rasa domain as the schema of its project."""

from pathlib import Path

from slotwise.corpus.schema import Schema
from slotwise.errors import SlotwiseError
from slotwise.formats.rasa.yaml_nodes import Node, parse_yaml
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path

_BUILT_IN_INTENTS = frozenset({"restart", "back", "out_of_scope", "session_start", "nlu_fallback"})


def read_domain(path: Path) -> Schema:
    """The intents and entities that a `domain.yml`, or all YAML files under a folder, declare.

    `use_entities` is left out: it steers the dialogue, and does not limit what examples may label.
    """
    paths = (
        sorted(file for suffix in ("yml", "yaml") for file in path.rglob(f"*.{suffix}")) if path.is_dir() else [path]
    )
    documents = [document for file in paths for document in _documents(file)]
    intents, entities = _declared(documents, "intents"), _declared(documents, "entities")
    if not intents:  # The domain is not yet written, or its assistant does without intents.
        return Schema(shown_path(path), slots=entities or None)
    return Schema(shown_path(path), intents | _BUILT_IN_INTENTS, entities, allows_subintents=True)


def _documents(path: Path) -> list[Node]:
    lines = TextFile.read(path).lines
    documents, fault = parse_yaml(lines, range(len(lines)))
    if fault:
        raise SlotwiseError(f"{shown_path(path)}:{fault.position.line + 1}: {fault.message}")
    return documents


def _declared(documents: list[Node], key: str) -> frozenset[str] | None:
    """The names listed under a key, bare or with properties. `None` if an alias hides some."""
    lists = [node for document in documents if (node := document.get(key))]
    elements = [element for node in lists for element in (node.children if node.kind == "list" else [node])]
    names = [name for element in elements for name in ([key for key, _ in element.pairs()] or [element])]
    if any(name.kind == "alias" for name in names):
        return None
    return frozenset(name.value for name in names if name.kind == "scalar" and not name.is_null)
