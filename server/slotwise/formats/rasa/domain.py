"""A Rasa domain: the schema that it declares, and edits to its lists in their own style."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from slotwise.corpus.sample import LabelKind
from slotwise.corpus.schema import Schema
from slotwise.errors import SlotwiseError
from slotwise.formats.rasa.mentions import documents_in
from slotwise.formats.rasa.yaml_nodes import Node
from slotwise.formats.rasa.yaml_text import Excerpt, Patch, quoted, spelled
from slotwise.text.file import TextFile
from slotwise.text.list_edits import insertion, item_added, item_removed
from slotwise.text.ranges import Position, Range, TextEdit, shown_path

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
    edits = _element_added(file, document, key, name)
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


def _element_added(file: TextFile, document: Node, key: str, name: str) -> list[TextEdit]:
    """Put a name last in the list under a top-level key, which is added if the document lacks it."""
    listing = document.get(key)
    if listing and listing.kind == "list":
        model = listing.children[-1].style if listing.children else ""
        text = _spelled_like(name, model, in_flow=_has_brackets(listing))
        return _appended(file, listing, text)
    if document.children[0].in_flow:
        return []
    lists = (value for _, value in document.pairs() if value.kind == "list" and not _has_brackets(value))
    margin = " " * document.start.column
    lead = next((_lead(file, each.children[0]) for each in lists), f"{margin}- ")
    line = f"{file.newline}{lead}{spelled(name)}"
    if listing:
        return [insertion(file, file.line_range(listing.start.line).end, line)] if not listing.value else []
    # Before a key, as the end of a value is hard to tell from the comments that follow it.
    last_key = document.children[-2]
    if len(document.children) > 2 and last_key.value != "intents":
        above = last_key.start.line
        while above and file.lines[above - 1].startswith(f"{margin}#"):
            above -= 1
        return [insertion(file, Position(above, 0), f"{margin}{key}:{line}{file.newline}")]
    return [insertion(file, _line_end(file, document), f"{file.newline}{margin}{key}:{line}")]


def element_copied(file: TextFile, listing: Node, element: Node, name: Node, new: str) -> list[TextEdit]:
    """Declare a new name with the properties of an element. There are no edits if that cannot be copied."""
    if listing.kind != "list" or name not in element.children or any(node.anchor for node in element.descendants()):
        return []
    renamed = file.edited(Excerpt.of(file, name).edits([Patch(0, len(name.value), new)]))
    end = element.end if element.in_flow else _line_end(file, element)
    growth = len(renamed.lines[end.line]) - len(file.lines[end.line])
    return _appended(file, listing, renamed.slice(element.start, Position(end.line, end.column + growth)))


def element_removed(file: TextFile, key: Node, listing: Node, element: Node) -> TextEdit | None:
    siblings = listing.children
    if element.in_flow:
        return item_removed(file, _ranges(file, siblings), siblings.index(element))
    if _lead(file, element).strip() != "-":
        return None
    end = _line_end(file, element)
    if len(siblings) > 1:
        return TextEdit(file.whole_lines(element.start.line, end.line + 1), "")
    # A key with nothing under it is no list to Rasa.
    start = Position(key.end.line, file.lines[key.end.line].index(":", key.end.column) + 1)
    return TextEdit(Range(file.path, start, end), " []")


def _appended(file: TextFile, listing: Node, text: str) -> list[TextEdit]:
    if _has_brackets(listing):
        return item_added(file, Range(file.path, listing.start, listing.end), _ranges(file, listing.children), text)
    lead = _lead(file, listing.children[-1])
    return [insertion(file, _line_end(file, listing), file.newline + lead + text)] if lead.strip() == "-" else []


def _spelled_like(name: str, style: str, *, in_flow: bool) -> str:
    if style == "'" and name.isprintable():
        return "'" + name.replace("'", "''") + "'"
    return quoted(name) if style == '"' else spelled(name, in_flow=in_flow)


def _has_brackets(listing: Node) -> bool:
    return not listing.children or listing.children[0].in_flow


def _lead(file: TextFile, element: Node) -> str:
    """What stands before an element on its line: in most lists, some spaces and a dash."""
    return file.lines[element.start.line][: element.start.column]


def _line_end(file: TextFile, node: Node) -> Position:
    """The end of a node's last line. YAML itself ends a block only where the next thing starts."""
    ends = (
        each.end.line - (each.style in ("|", ">") and not each.end.column)
        for each in node.descendants()
        if not each.children or each.children[0].in_flow
    )
    return file.line_range(max(ends)).end


def _ranges(file: TextFile, nodes: list[Node]) -> list[Range]:
    return [Range(file.path, node.start, node.end) for node in nodes]
