"""A Rasa domain as the schema of its project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from slotwise.corpus.sample import LabelKind
from slotwise.corpus.schema import Schema
from slotwise.errors import SlotwiseError
from slotwise.formats.rasa.declarations import element_added
from slotwise.formats.rasa.mentions import documents_in
from slotwise.formats.rasa.yaml_nodes import Node
from slotwise.text.file import TextFile
from slotwise.text.ranges import TextEdit, shown_path

SYSTEM_INTENTS = frozenset({"restart", "back", "session_start", "session_end", "silence_timeout", "nlu_fallback"})
_BUILT_IN_INTENTS = SYSTEM_INTENTS | {"out_of_scope"}
_KEYS: dict[LabelKind, str] = {"intent": "intents", "slot": "entities"}


def read_domain(path: Path, read: Callable[[Path], TextFile] = TextFile.read) -> Schema:
    """The intents and entities that a `domain.yml`, or all YAML files under a folder, declare.

    `use_entities` is left out: it steers the dialogue, and does not limit what examples may label.
    """
    documents = [document for file in domain_files(path) for document in documents_in(read(file))]
    intents, entities = _declared(documents, "intents"), _declared(documents, "entities")
    declare = partial(_declaration, path, read)
    if not intents:  # The domain is not yet written, or its assistant does without intents.
        return Schema(shown_path(path), slots=entities or None, declare=declare)
    return Schema(shown_path(path), intents | _BUILT_IN_INTENTS, entities, allows_subintents=True, declare=declare)


def domain_files(path: Path) -> list[Path]:
    return sorted(file for suffix in ("yml", "yaml") for file in path.rglob(f"*.{suffix}")) if path.is_dir() else [path]


def _declaration(path: Path, read: Callable[[Path], TextFile], kind: LabelKind, name: str) -> list[TextEdit]:
    """In a folder, the name goes to the file with the longest list of its kind."""
    key, name = _KEYS[kind], name.partition("/")[0] if kind == "intent" else name
    try:
        documents = [(file, document) for file in map(read, domain_files(path)) for document in documents_in(file)]
    except SlotwiseError:
        return []
    declared = _declared([document for _, document in documents], key)
    maps = [(file, document) for file, document in documents if document.kind == "map"]
    if declared is None or name in declared or not maps:
        return []

    def fitness(document: Node) -> list[int]:
        return [len(node.children) if (node := document.get(each)) else -1 for each in (key, "intents")]

    file, document = max(maps, key=lambda pair: fitness(pair[1]))
    edits = element_added(file, document, key, name)
    try:
        before, after = (_declared(documents_in(each), key) or frozenset[str]() for each in (file, file.edited(edits)))
    except SlotwiseError:
        return []
    return edits if after == {*before, name} else []


def _declared(documents: list[Node], key: str) -> frozenset[str] | None:
    """The names listed under a key, bare or with properties. `None` if an alias hides some."""
    lists = [node for document in documents if (node := document.get(key))]
    elements = [element for node in lists for element in (node.children if node.kind == "list" else [node])]
    names = [name for element in elements for name in ([key for key, _ in element.pairs()] or [element])]
    if any(name.kind == "alias" for name in names):
        return None
    return frozenset(name.value for name in names if name.kind == "scalar" and not name.is_null)
