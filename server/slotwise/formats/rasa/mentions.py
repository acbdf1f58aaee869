"""Where a Rasa project names intents and entities outside its examples: domain, stories, flows, tests and the like."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from slotwise.errors import SlotwiseError
from slotwise.formats.rasa.yaml_nodes import Anchors, Node, parse_yaml
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path

Kind: TypeAlias = Literal[
    "intent",
    "slot",  # An entity. What Rasa calls a slot is memory for the dialogue, and has a name of its own.
    "action",  # For a retrieval intent `faq`, it is `utter_faq`.
    "response",  # A key under `responses`, such as `utter_faq/hours`.
    "message",  # What a user says or a button sends: `to [Oslo](city)`, `/book{"city": "Oslo"}`.
    "extracted",  # An entity that a pretrained extractor names.
    "autofilled",  # A Rasa slot with no mappings, which Rasa 2 fills from the entity of its name.
]

_KEYS = (
    "intents|entities|slots|forms|actions|responses|stories|rules|pipeline|policies|regex|lookup|flows|test_cases"
    "|stub_custom_actions"
)
_MAY_MENTION = re.compile(rf"""(?:[ -]*+|.*[{{,] *)["']?(?:{_KEYS})["']? *:""")
_PROPERTIES: dict[str, Kind] = {
    "intent": "intent",
    "not_intent": "intent",
    "ignored_intents": "intent",
    "ignore_intents_list": "intent",
    "retrieval_intent": "intent",
    "deny_suggestion_intent_name": "intent",
    "entity": "slot",
    "use_entities": "slot",
    "ignore_entities": "slot",
    "dimensions": "extracted",
    "action": "action",
    "triggers": "action",
    "utter": "action",
    "utter_name": "action",
    "action_executed": "action",
    "followup_action": "action",
}
_USERS_OWN = ("metadata", "value", "values", "initial_value")


class Mention(NamedTuple):
    kind: Kind
    node: Node  # The scalar that holds the name.
    # For a declaration in the domain: the top-level key, its list, and the element that declares the name.
    declaration: tuple[Node, Node, Node] | None = None


def mentions_in(file: TextFile) -> list[Mention]:
    has_keys = any(":" in line and _MAY_MENTION.match(line) for line in file.lines)
    if not (has_keys or _holds_markers(file)):
        return []
    finder = _Finder(file)
    return [mention for document in documents_in(file) for mention in finder.in_document(document)]


def _holds_markers(file: TextFile) -> bool:
    """Markers have names of the user's choice, in a file that Rasa is told of only on its command line."""
    return any(re.search("(?<![a-z])marker", part.lower()) for part in file.path.parts[-2:])


def documents_in(file: TextFile) -> list[Node]:
    documents, fault = parse_yaml(file.lines, range(len(file.lines)))
    if fault:
        raise SlotwiseError(f"{shown_path(file.path)}:{fault.position.line + 1}: {fault.message}")
    return documents


class _Finder:
    def __init__(self, file: TextFile) -> None:
        self._file = file

    def in_document(self, document: Node) -> Iterator[Mention]:
        for key, value in document.pairs():
            match key.value:
                case "intents" | "entities":
                    yield from self._declarations("intent" if key.value == "intents" else "slot", key, value)
                case "actions":
                    yield from self._declarations("action", key, value)
                case "slots" | "forms":
                    for name, details in value.pairs():
                        yield from self._properties(details)
                        if key.value == "slots" and not details.get("mappings"):
                            yield Mention("autofilled", name)
                case "pipeline" | "policies":
                    yield from self._properties(value)
                case "flows":
                    for _, flow in value.pairs():
                        yield from self._properties(flow)
                        yield from self._triggers(flow.get("nlu_trigger"))
                case "test_cases" | "stub_custom_actions":
                    yield from self._properties(value)
                    yield from self._payloads(value)
                    for node in value.descendants():
                        yield from self._named("message", [node.get("user")])
                case "responses":
                    yield from (Mention("response", name) for name, _ in value.pairs())
                    yield from self._payloads(value)
                case "stories" | "rules":
                    for story in value.children:
                        yield from self._steps(story.get("steps"))
                case "nlu":  # A regular expression or a lookup table finds the entity of its name.
                    for item in value.children:
                        yield from self._named("slot", [item.get("regex"), item.get("lookup")])
                case _ if _holds_markers(self._file):
                    yield from self._properties(value)

    def _triggers(self, triggers: Node | None) -> Iterator[Mention]:
        """`intent: book` is found as any other property. Here it is `intent: {name: book}`."""
        for trigger in self._elements(triggers):
            if intent := self._resolved(trigger.get("intent")):
                yield from self._named("intent", [intent.get("name")])

    def _declarations(self, kind: Kind, key: Node, listing: Node) -> Iterator[Mention]:
        for element in self._elements(listing):
            for mention in self._named(kind, [_name_of(element)]):
                yield mention._replace(declaration=(key, listing, element))
            for _, details in element.pairs():
                yield from self._properties(details)

    def _properties(self, node: Node) -> Iterator[Mention]:
        """At any depth, as Rasa 2 and 3 keep slot mappings in different places."""
        for element in node.children if node.kind == "list" else ():
            yield from self._properties(element)
        for key, value in node.pairs():
            if key.value in _PROPERTIES:
                yield from self._named(_PROPERTIES[key.value], self._elements(value))
            if key.value not in _USERS_OWN:
                yield from self._properties(value)

    def _payloads(self, node: Node) -> Iterator[Mention]:
        yield from (found for found in self._named("message", [node.get("payload")]) if found.node.value[:1] == "/")
        for child in node.children:
            yield from self._payloads(child)

    def _steps(self, steps: Node | None) -> Iterator[Mention]:
        for step in steps.children if steps else ():
            yield from self._named("intent", [step.get("intent")])
            yield from self._named("action", [step.get("action")])
            yield from self._named("message", [step.get("user")])
            yield from self._named("slot", map(_name_of, self._elements(step.get("entities"))))
            yield from self._steps(step.get("or"))

    def _named(self, kind: Kind, nodes: Iterable[Node | None]) -> Iterator[Mention]:
        return (Mention(kind, node) for node in map(self._resolved, nodes) if node and node.is_string)

    def _elements(self, written: Node | None) -> list[Node]:
        """Rasa takes one name where it takes a list of them."""
        node = self._resolved(written)
        return [] if node is None else node.children if node.kind == "list" else [node]

    def _resolved(self, node: Node | None) -> Node | None:
        return self._anchors.target(node) if node and node.kind == "alias" else node

    @cached_property
    def _anchors(self) -> Anchors:
        return Anchors(self._file.lines)


def _name_of(element: Node) -> Node:
    """In `- city`, in `- city: Oslo`, and beside a story's `role` and `group`."""
    keys = [key for key, _ in element.pairs()] or [element]
    return next((key for key in keys if key.value not in ("role", "group")), keys[0])
