"""Edits that give the mentions of intents and entities in a Rasa project new names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from slotwise.corpus.sample import Sample
from slotwise.formats.base import CannotEditError, Fields
from slotwise.formats.rasa.domain import element_copied, element_removed
from slotwise.formats.rasa.markup import further_label_patches, markup_patches, read_markup
from slotwise.formats.rasa.mentions import Kind, Mention
from slotwise.formats.rasa.reader import RasaReader
from slotwise.formats.rasa.yaml_text import Excerpt, Patch, patched, quoted
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range, TextEdit, shown_path

NewNames = Mapping[tuple[Kind, str], str]

_PAYLOAD = re.compile(r"\s*/([^{@]*[^{@\s])")


class Placed(NamedTuple):
    file: TextFile
    mention: Mention

    @property
    def key(self) -> tuple[Kind, str]:
        """Rasa takes a story's `intent: /greet` for `greet`."""
        return self.mention.kind, self.mention.node.value.strip().removeprefix("/")

    @property
    def place(self) -> str:
        return f"{shown_path(self.file.path)}:{self.mention.node.start.line + 1}"


def mention_edits(mentions: Sequence[Placed], names: NewNames) -> list[TextEdit]:
    """Where a new name is declared already, one of its two declarations goes: Rasa refuses repeats."""
    declared = {placed.key: placed for placed in mentions if placed.mention.declaration}
    surplus = [
        _surplus(placed, other)
        for placed in mentions
        if placed.mention.declaration and (other := declared.get((placed.key[0], names.get(placed.key, ""))))
    ]
    removals = [_removal(placed) for placed in surplus]
    edits = (edit for placed in mentions if placed not in surplus for edit in _renamed(placed, names))
    return list(dict.fromkeys([*removals, *edits]))  # Aliases of one name ask for the same edit.


def declaration_copied(placed: Placed, new: str) -> list[TextEdit]:
    """Declare a new name with the properties of an old one. There are no edits if it has none."""
    if not placed.mention.declaration:
        return []
    _, listing, element = placed.mention.declaration
    return element_copied(placed.file, listing, element, placed.mention.node, new)


def _renamed(placed: Placed, names: NewNames) -> list[TextEdit]:
    node = placed.mention.node
    if placed.mention.kind == "message":
        patches = list(_payload_patches(node.value, names)) or _entity_patches(placed, names)
    elif new := names.get(placed.key):
        start = node.value.index(placed.key[1])
        patches = [Patch(start, start + len(placed.key[1]), new)]
    else:
        patches = []
    return Excerpt.of(placed.file, node).edits(patches) if patches else []


def _payload_patches(message: str, names: NewNames) -> Iterator[Patch]:
    if not (intent := _PAYLOAD.match(message)):
        return
    if new := names.get(("intent", intent[1])):
        yield Patch(*intent.span(1), new)
    for key in re.finditer(r'[{,]\s*"([^"]*)"\s*:', message):
        if new := names.get(("slot", key[1])):
            yield Patch(*key.span(1), quoted(new)[1:-1])


def _entity_patches(placed: Placed, names: NewNames) -> list[Patch]:
    written = placed.mention.node.value.rstrip()
    start = len(written) - len(written.lstrip())
    markup = read_markup(written[start:])
    slots = tuple(slot._replace(label=names.get(("slot", slot.label), slot.label)) for slot in markup.slots)
    patches = markup_patches(written[start:], Sample(markup.text, (), slots)) if slots != markup.slots else []
    if patches is None:
        raise CannotEditError(f"{placed.place}: Rasa's markup cannot hold the new name. Nothing was changed.")
    entities = {old: new for (kind, old), new in names.items() if kind == "slot"}
    first = patched(written[start:], patches)
    if further := further_label_patches(first, entities):
        patches = [Patch(0, len(written) - start, patched(first, further))]
    return [Patch(start + patch.start, start + patch.end, patch.text) for patch in patches]


def _surplus(old: Placed, new: Placed) -> Placed:
    """Which of two declarations can go with nothing lost."""
    for going, staying in ((old, new), (new, old)):
        if _properties(going) in ([], _properties(staying)) and not going.mention.node.anchor:
            return going
    raise CannotEditError(
        f"{old.place}: `{old.key[1]}` and `{new.key[1]}` ({new.place}) have different properties."
        " Give both the same, and merge them then. Nothing was changed."
    )


def _properties(placed: Placed) -> list[str]:
    assert placed.mention.declaration
    nodes = placed.mention.declaration[2].descendants()
    return [node.value for node in nodes if node.value and node is not placed.mention.node]


def _removal(placed: Placed) -> TextEdit:
    assert placed.mention.declaration
    if edit := element_removed(placed.file, *placed.mention.declaration):
        return edit
    raise CannotEditError(f"{placed.place}: remove `{placed.key[1]}` here first. Nothing was changed.")


def further_labels(file: TextFile) -> Iterator[tuple[str, Range]]:
    """The labels after an entity's first, as `port` is in `[Oslo][{"entity": "city"}, {"entity": "port"}]`."""
    if reader := _reader(file):
        yield from reader.further_labels()


def further_label_edits(file: TextFile, names: Mapping[str, str]) -> list[TextEdit]:
    excerpts = reader.examples_with_lists() if (reader := _reader(file)) else ()
    patches = ((excerpt, further_label_patches(excerpt.text, names)) for excerpt in excerpts)
    edits = (edit for excerpt, its_patches in patches if its_patches for edit in excerpt.edits(its_patches))
    return list(dict.fromkeys(edits))  # Aliases of one example ask for the same edit.


def empty_item_edits(file: TextFile, names: Mapping[str, str]) -> list[TextEdit]:
    """Rename the intent of each item that has no example yet, which no change of a sample reaches."""
    text = file.text
    if not any(name in text for name in names):
        return []
    headings = (name for name in RasaReader([file], Fields()).intents_without_examples() if name.text in names)
    return [edit for name in headings for edit in name.edits([Patch(0, len(name.text), names[name.text])])]


def _reader(file: TextFile) -> RasaReader | None:
    """Few files have such labels, and the others need not be parsed."""
    return RasaReader([file], Fields()) if any("][" in line for line in file.lines) else None
