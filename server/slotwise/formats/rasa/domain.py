"""A Rasa domain as the schema of its project."""

from collections.abc import Callable
from pathlib import Path

from slotwise.corpus.schema import Schema
from slotwise.formats.rasa.mentions import documents_in
from slotwise.formats.rasa.yaml_nodes import Node
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path

SYSTEM_INTENTS = frozenset({"restart", "back", "session_start", "nlu_fallback"})
_BUILT_IN_INTENTS = SYSTEM_INTENTS | {"out_of_scope"}


def read_domain(path: Path, read: Callable[[Path], TextFile] = TextFile.read) -> Schema:
    """The intents and entities that a `domain.yml`, or all YAML files under a folder, declare.

    `use_entities` is left out: it steers the dialogue, and does not limit what examples may label.
    """
    documents = [document for file in domain_files(path) for document in documents_in(read(file))]
    intents, entities = _declared(documents, "intents"), _declared(documents, "entities")
    if not intents:  # The domain is not yet written, or its assistant does without intents.
        return Schema(shown_path(path), slots=entities or None)
    return Schema(shown_path(path), intents | _BUILT_IN_INTENTS, entities, allows_subintents=True)


def domain_files(path: Path) -> list[Path]:
    return sorted(file for suffix in ("yml", "yaml") for file in path.rglob(f"*.{suffix}")) if path.is_dir() else [path]


def _declared(documents: list[Node], key: str) -> frozenset[str] | None:
    """The names listed under a key, bare or with properties. `None` if an alias hides some."""
    lists = [node for document in documents if (node := document.get(key))]
    elements = [element for node in lists for element in (node.children if node.kind == "list" else [node])]
    names = [name for element in elements for name in ([key for key, _ in element.pairs()] or [element])]
    if any(name.kind == "alias" for name in names):
        return None
    return frozenset(name.value for name in names if name.kind == "scalar" and not name.is_null)
