"""The headings in one section of a Rasa file, and what Rasa would refuse or skip in them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from slotwise.formats.base import Entry, Problem, ProblemRule, TextFix, error_entry
from slotwise.formats.languages import stated_scope
from slotwise.formats.rasa.outline import Outline, Section
from slotwise.formats.rasa.yaml_nodes import MAX_DEPTH, Node, YamlFault, parse_yaml
from slotwise.formats.rasa.yaml_text import Excerpt, quoted
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import did_you_mean, shortened

_TEXT, _LIST, _MAP = "a string", "a list of `key: value` items", "keys and values"
_RESPONSE_KEYS = {
    **dict.fromkeys(("id", "text", "image", "button_type", "channel"), _TEXT),
    **dict.fromkeys(("buttons", "quick_replies", "elements"), _LIST),
    **dict.fromkeys(("custom", "attachment", "translation"), _MAP),
    **dict.fromkeys(("metadata", "condition", "allow_interruptions", "<<"), None),
}

NEWEST_VERSION = "3.1"
KINDS = ("intent", "synonym", "regex", "lookup")
NOUNS = {"synonym": "synonym", "regex": "regular expression", "lookup": "lookup table"}

_ITEM_KEYS = (*KINDS, "examples", "metadata")


class Item(NamedTuple):
    """An element of the `nlu` list."""

    kind: str
    name: Excerpt
    node: Node
    section: Section
    metadata: dict[str, Any]

    @property
    def language(self) -> str:
        return stated_scope(self.metadata).language


class SectionHeadings:
    """A section, parsed without the lines of its body."""

    def __init__(self, file: TextFile, outline: Outline, section: Section) -> None:
        self.file, self.section, self._outline = file, section, outline
        self.items: list[Item] = []
        self.other_keys: list[str] = []
        self.faults: list[Entry] = []
        body = section.body_lines or range(section.end, section.end)
        numbers = [*range(section.start, body.start), *range(body.stop, section.end)]
        if section.item_indent is None:  # `%YAML 1.2` and `...` are valid only with their whole document.
            numbers = [number for number in numbers if not file.lines[number].startswith(("%", "..."))]
        documents, fault = parse_yaml(file.lines, numbers)
        for document in documents:
            (self._read_top if section.item_indent is None else self._read_items)(document)
        if fault:  # What else seems wrong in a broken section is mostly an echo of this.
            self.faults = [fault_entry(file, fault)]
        else:
            self._check_layout()
        self.faults.sort(key=lambda entry: entry.position)

    def excerpt(self, node: Node) -> Excerpt:
        return self.decoded(Excerpt.of(self.file, node))

    def resolved(self, node: Node | None) -> Node | None:
        """What an alias stands for, if it can be told. Any other node stands for itself."""
        return self._outline.anchors.target(node) or node if node and node.kind == "alias" else node

    def refusal(self, node: Node, message: str) -> str:
        return self._outline.anchors.refusal(node) if node.kind == "alias" else message

    def decoded(self, excerpt: Excerpt) -> Excerpt:
        return excerpt.with_escapes_decoded() if self._outline.decodes_escapes else excerpt

    def metadata_of(self, node: Node) -> dict[str, Any]:
        """The `metadata` of an item or an example. Rasa allows any value there."""
        value = self._value(metadata) if (metadata := node.get("metadata")) else None
        return value if isinstance(value, dict) else {} if value is None else {"metadata": value}

    def _value(self, written: Node, depth: int = 0) -> Any:
        node = self.resolved(written) or written
        if node.kind == "alias" or depth > MAX_DEPTH:
            return None
        if node.kind == "map":
            return {key.value: self._value(value, depth + 1) for key, value in node.pairs()}
        if node.kind == "list":
            return [self._value(child, depth + 1) for child in node.children]
        return self.excerpt(node).text if node.is_string and "\\" in node.value else node.scalar

    def has_label(self, label: str) -> bool:
        return self._outline.has_label(label)

    def _read_top(self, root: Node) -> None:
        if root.kind != "map" and not root.is_null:
            self._report(root.start, "Expected a key such as `nlu:` here.")
        for key, value in root.pairs():
            if key.value == "nlu":
                self._read_items(value)
            elif key.value == "version":
                self._check_version(value)
            elif hint := did_you_mean(key.value, ["nlu"]):
                self._report(key.start, f"Rasa ignores all that is under `{key.value}`.{hint}", "misread-markup")
            else:
                self.other_keys.append(key.value)
                for message, position in _response_faults(value) if key.value == "responses" else ():
                    self._report(position, message, harmless=True)

    def _read_items(self, items: Node) -> None:
        if items.kind != "list":
            if not items.is_null:
                self._refuse(items, "Expected a list of items such as `- intent: greet`.")
            return
        for node in items.children:
            kind = next((kind for kind in KINDS if node.get(kind)), None)
            self._check_keys(node, kind)
            if kind is None or (name := self.resolved(node.get(kind))) is None:
                self._refuse(node.get("<<") or node, "An item needs one of `intent`, `synonym`, `regex` and `lookup`.")
            elif name.kind != "scalar" or not name.value.strip():
                self._refuse(node.get(kind) or name, f"This {kind} needs a name.")
            else:
                written = self.excerpt(name)
                stripped = written.stripped(None) if kind == "intent" else written  # As Rasa does.
                self.items.append(Item(kind, stripped, node, self.section, self.metadata_of(node)))
                self._check_item(self.items[-1], name, (node.get(kind) or name).start)

    def _check_keys(self, node: Node, kind: str | None) -> None:
        seen = set()
        for key, _ in node.pairs():
            if key.value in seen:
                self._report(key.start, f"This item has `{key.value}` twice. Is a `- intent:` line missing?")
            elif key.value not in (*_ITEM_KEYS, "<<"):
                message = f"Rasa refuses the key `{shortened(key.value, 40)}`.{did_you_mean(key.value, _ITEM_KEYS)}"
                self._report(key.start, message, harmless=node.get("examples") is not None)
            elif kind and key.value in KINDS and key.value != kind:
                message = f"Rasa refuses an item with both `{kind}` and `{key.value}`. Is a `-` missing?"
                self._report(key.start, message, harmless=True)
            elif key.value == "metadata" and kind not in ("intent", None):
                self._report(key.start, "Rasa allows `metadata` only on an intent.", harmless=True)
            seen.add(key.value)

    def _check_item(self, item: Item, name: Node, position: Position) -> None:
        if not name.is_string:
            message = f"YAML does not read `{name.value}` as a string, and Rasa requires one."
            self._report(position, message, fix=_quoting(item.name), harmless=True)
        if item.kind == "intent" and name.value.count("/") > 1:
            self._report(position, "Rasa allows only one `/` in an intent.", harmless=True)
        examples = item.node.get("examples") or item.node.get("<<")
        body, found = item.section.body, self.resolved(examples)
        if examples and found and not body and not (found.kind == "list" or found.is_string or found.is_null):
            self._refuse(examples, "Expected `examples: |` and lines that start with `- `.")
        elif item.kind != "intent" and (body.is_list if body else found and found.kind == "list"):
            message = f"Rasa refuses a list of examples in a {NOUNS[item.kind]}. Write `examples: |` and `- ` lines."
            self._report(item.node.start, message, harmless=True)

    def _check_version(self, node: Node) -> None:
        if node.kind != "scalar" or node.is_null:
            return
        version = self.excerpt(node)
        if not node.is_string:
            self._report(node.start, "Rasa requires the version in quotes.", fix=_quoting(version), harmless=True)
        elif list(_numbers(node.value)) > list(_numbers(NEWEST_VERSION)):
            fix = TextFix(f"Declare version {NEWEST_VERSION}", (TextEdit(version.whole, NEWEST_VERSION),))
            message = f"Rasa skips this whole file: the newest version of the format is {NEWEST_VERSION}."
            self._report(node.start, message, "misread-markup", fix, harmless=True)

    def _check_layout(self) -> None:
        section, body, usual = self.section, self.section.body, self._outline.item_indent
        if section.repeated_key:
            message = f"Rasa refuses a file with a second `{shortened(section.repeated_key, 40)}` key."
            self._report(Position(section.start, 0), message, harmless=True)
        if section.item_indent not in (None, usual):
            message = f"This is not valid YAML: the other items are indented by {usual}."
            self._report(Position(section.start, section.item_indent or 0), message, harmless=True)
        if body and not body.has_bar and not body.is_list:
            line = section.body_lines.start - 1
            colon = self.file.lines[line].index(":") + 1
            edit = TextEdit(Range.on_line(self.file.path, line, colon, colon), " |")
            fix = TextFix("Add the `|`", (edit,)) if body.indent > body.key_column else None
            message = "Rasa refuses a list of bare strings: write `examples: |`."
            self._report(Position(line, body.key_column), message, fix=fix, harmless=True)

    def _refuse(self, node: Node, message: str) -> None:
        self._report(node.start, self.refusal(node, message))

    def _report(
        self,
        position: Position,
        message: str,
        rule: ProblemRule = "syntax-error",
        fix: TextFix | None = None,
        *,
        harmless: bool = False,
    ) -> None:
        problem = Problem(rule, message, rest_of_line(self.file, position), fix)
        self.faults.append(Entry(position, None, (problem,), harmless=harmless))


def fault_entry(file: TextFile, fault: YamlFault) -> Entry:
    return error_entry(fault.message, rest_of_line(file, fault.position))


def rest_of_line(file: TextFile, position: Position) -> Range:
    return Range(file.path, position, max(position, file.line_range(position.line).end))


def _quoting(excerpt: Excerpt) -> TextFix:
    return TextFix("Put it in quotes", (TextEdit(excerpt.whole, quoted(excerpt.text)),), safe=True)


def _numbers(version: str) -> Iterator[int]:
    """Without trailing zeros, so that `3.1.0` equals `3.1`."""
    return map(int, re.findall(r"\d{1,9}", re.sub(r"(\.0)+$", "", version[:40])))


def _response_faults(responses: Node) -> Iterator[YamlFault]:
    """What Rasa refuses under `responses:`. Rasa Pro's keys are allowed, and aliases are not checked."""
    if responses.kind not in ("map", "alias"):
        yield YamlFault("Rasa requires names such as `utter_greet:` under `responses`.", responses.start)
    yield from _repeated_keys(responses)
    for name, variations in responses.pairs():
        if variations.kind == "list":
            for variation in variations.children:
                yield from _variation_faults(variation)
        elif variations.kind != "alias" and name.value != "<<":
            message = f"Rasa requires a list under `{shortened(name.value, 40)}`, such as `- text: Hello`."
            yield YamlFault(message, name.start)


def _variation_faults(variation: Node) -> Iterator[YamlFault]:
    faults = list(_repeated_keys(variation))
    for key, value in variation.pairs():
        if key.value not in _RESPONSE_KEYS:
            message = f"Rasa refuses the key `{shortened(key.value, 40)}` in a response."
            faults.append(YamlFault(message + did_you_mean(key.value, _RESPONSE_KEYS), key.start))
        else:
            faults += _kind_faults(key, value, _RESPONSE_KEYS[key.value])
        if key.value in ("buttons", "quick_replies") and value.kind == "list":
            for name, its_value in (pair for button in value.children for pair in button.pairs()):
                faults += _kind_faults(name, its_value, _TEXT if name.value in ("title", "payload") else None)
    yield from faults
    text, custom = variation.get("text"), variation.get("custom")
    has_content = (text and not text.is_null) or (custom and (custom.children or custom.kind == "alias"))
    if not (faults or has_content or variation.kind == "alias" or variation.get("<<")):
        yield YamlFault("Rasa requires `text:` or `custom:` in each response.", variation.start)


def _kind_faults(key: Node, value: Node, kind: str | None) -> Iterator[YamlFault]:
    if kind is None or value.kind == "alias" or (value.is_null and kind != _MAP):
        return
    is_list = value.kind == "list" and all(item.kind in ("map", "alias") for item in value.children)
    if not {_TEXT: value.is_string, _LIST: is_list, _MAP: value.kind == "map"}[kind]:
        advice = " Put it in quotes." * (kind == _TEXT)
        yield YamlFault(f"Rasa requires {kind} for `{key.value}`.{advice}", key.start)


def _repeated_keys(node: Node) -> Iterator[YamlFault]:
    seen = set()
    for key, _ in node.pairs():
        if key.value in seen:
            yield YamlFault(f"Rasa refuses a second `{shortened(key.value, 40)}` here.", key.start)
        seen.add(key.value)
