"""Read one line of the `.nlu` format from its syntax tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from slotwise.corpus.sample import ATTRIBUTES, MAX_TEXT_LENGTH, Sample, Slot
from slotwise.syntax.grammars import NLU, nlu_root, source_columns, unescape
from slotwise.text.wording import did_you_mean

MAX_LINE_LENGTH = 10 * MAX_TEXT_LENGTH

_TEXT, _SLOT, _INTENTS = (NLU.id_for_node_kind(kind, True) for kind in ("text", "slot", "intents"))
_LINES_PER_TREE = 200


class Fault(NamedTuple):
    """Why a line cannot be read, and the columns to blame."""

    message: str
    start: int
    end: int


class MarkupColumns(NamedTuple):
    whole: tuple[int, int]
    label: tuple[int, int]
    value: tuple[int, int]


class LineColumns(NamedTuple):
    """Where the parts of a valid line stand. `starts` and `ends` are by character of the text."""

    starts: list[int]
    ends: list[int]
    slots: list[MarkupColumns]
    intents: list[tuple[int, int]]
    body: tuple[int, int]  # The text with its markup.
    whole: tuple[int, int]

    def of_text(self, start: int, end: int) -> tuple[int, int]:
        """The columns of a range of the text that is not empty."""
        return self.starts[start], self.ends[end - 1]


def parse_line(line: str) -> Sample | Fault | None:
    """A line's sample, its first fault, or `None` for a comment or a blank line."""
    return next((parsed for _, parsed in parse_lines([line])), None)


def parse_lines(lines: Sequence[str]) -> Iterator[tuple[int, Sample | Fault]]:
    """The number and the sample or fault of each line that has one."""
    for first in range(0, len(lines), _LINES_PER_TREE):
        chunk = [line if len(line) <= MAX_LINE_LENGTH else "}" for line in lines[first : first + _LINES_PER_TREE]]
        source = "\n".join(chunk)
        # Slots and intents repeat, and walking into a node costs more than looking it up.
        known_slots: dict[str, _SlotParts] = {}
        known_intents: dict[str, tuple[str, ...]] = {}
        for node in _parse(source):
            row, column = node.start_point
            try:
                yield first + row, _sample(node, source, known_slots, known_intents)
            except _FaultError as error:
                line_start = node.start_byte - column
                fault = Fault(error.message, error.start - line_start, error.end - line_start)
                too_long = len(lines[first + row]) > MAX_LINE_LENGTH
                limit = f"The line is longer than the limit of {MAX_LINE_LENGTH:,} characters."
                yield first + row, Fault(limit, 0, 1) if too_long else fault


def line_columns(line: str) -> LineColumns:
    """Where each part of a line stands. The line must hold a sample."""
    (sample,) = _parse(line)
    parts = [part for part in sample.children if part.kind_id != _INTENTS]
    starts: list[int] = []
    ends: list[int] = []
    slots = []

    def add_text(start: int, end: int) -> None:
        columns = source_columns(line[start:end], start)
        starts.extend(columns)
        ends.extend([*columns[1:], end] if columns else [])

    done = sample.start_byte
    for part in parts:
        if part.kind_id == _SLOT and (label := part.child_by_field_name("label")):
            add_text(done, part.start_byte)
            done = part.end_byte
            value = part.child_by_field_name("value")
            value_range = value.byte_range if value else (done - 1, done - 1)
            add_text(*value_range)
            slots.append(MarkupColumns(part.byte_range, label.byte_range, value_range))
    body = (sample.start_byte, parts[-1].end_byte if parts else done)
    add_text(done, body[1])
    arrows = sample.children[len(parts) :]
    intents = [intent.byte_range for arrow in arrows for intent in arrow.named_children]
    return LineColumns(starts, ends, slots, intents, body, sample.byte_range)


def _parse(source: str) -> list[Node]:
    return [node for node in nlu_root(source).named_children if node.type != "comment"]


class _FaultError(Exception):
    def __init__(self, message: str, node: Node) -> None:
        self.message, self.start, self.end = message, node.start_byte, node.end_byte


class _SlotParts(NamedTuple):
    label: str
    value: str
    attributes: tuple[str | None, ...]


def _sample(
    node: Node, source: str, known_slots: dict[str, _SlotParts], known_intents: dict[str, tuple[str, ...]]
) -> Sample:
    text, slots = "", []
    intents: tuple[str, ...] | None = ()
    done = end = node.start_byte
    for part in node.children:
        kind = part.kind_id
        if kind == _TEXT:
            end = part.end_byte
        elif kind == _SLOT:
            start, end = part.byte_range
            written = source[start:end]
            parts = known_slots.get(written)
            if parts is None:
                parts = known_slots[written] = _slot(part, source)
            text += unescape(source[done:start])
            slots.append(Slot(parts.label, len(text), len(text) + len(parts.value), *parts.attributes))
            text += parts.value
            done = end
        elif kind == _INTENTS:
            written = source[part.start_byte : part.end_byte]
            intents = known_intents.get(written)
            if intents is None:
                intents = known_intents[written] = _intents(part, source)
            if not intents and end > node.start_byte:
                raise _FaultError("Expected an intent after `->`. Write `\\->` for an arrow in the text.", part)
        else:
            raise _stray(part, source)
    return Sample(text + unescape(source[done:end]), intents or (), tuple(slots))


def _text(node: Node, source: str) -> str:
    return unescape(source[node.start_byte : node.end_byte])


def _slot(node: Node, source: str) -> _SlotParts:
    label = node.child_by_field_name("label")
    if label is None:
        raise _FaultError("This slot has no label. Write `{ LABEL words }`, or `\\{ \\}` for braces.", node)
    value, attributes = node.child_by_field_name("value"), node.child_by_field_name("attributes")
    return _SlotParts(
        _text(label, source),
        _text(value, source) if value else "",
        _attributes(attributes, source) if attributes else (),
    )


def _attributes(node: Node, source: str) -> tuple[str | None, ...]:
    if node.type == "unclosed_attributes":
        raise _FaultError("The attributes are not closed: expected `)`.", node)
    found: dict[str, str] = {}
    for attribute in node.named_children:
        name_node, value = attribute.child_by_field_name("name"), attribute.child_by_field_name("value")
        if name_node is None or value is None:
            raise _FaultError('Expected an attribute such as `role=from` or `value="New York"`.', attribute)
        name = _text(name_node, source)
        if name not in ATTRIBUTES:
            hint = did_you_mean(name, ATTRIBUTES) or " A slot can have `role`, `group` and `value`."
            raise _FaultError(f"Unknown attribute `{name}`.{hint}", name_node)
        if name in found:
            raise _FaultError(f"The attribute `{name}` is given twice.", attribute)
        found[name] = _text(value, source)[1:-1] if value.type == "quoted" else _text(value, source)
    return tuple(found.get(name) for name in ATTRIBUTES)


def _intents(node: Node, source: str) -> tuple[str, ...]:
    parts = node.children[1:]
    for number, part in enumerate(parts):
        if part.type not in ("intent", ","):
            raise _stray(part, source)
        if part.type == "," and (number % 2 == 0 or number == len(parts) - 1):
            raise _FaultError("Expected an intent on each side of this comma.", part)
    return tuple(_text(part, source) for part in parts[::2])


def _stray(node: Node, source: str) -> _FaultError:
    if node.type == "unclosed_slot":
        siblings = node.parent.children if node.parent else []
        later = [sibling.type for sibling in siblings if sibling.start_byte >= node.end_byte]
        if "stray_brace" in later and later[0] == "slot":
            return _FaultError(
                "A slot cannot be inside another slot. Close this one with `}` before the next `{`.", node
            )
        return _FaultError("This slot is not closed: expected `}`. Write `\\{` for a brace in the text.", node)
    if node.type == "stray_arrow":
        return _FaultError("A line has only one `->`. Write `\\->` for an arrow in the text.", node)
    if node.type == "stray_backslash":
        return _FaultError("Nothing follows this backslash. Write `\\\\` for a backslash.", node)
    if node.parent and node.parent.kind_id == _INTENTS:
        brace = source[node.start_byte]
        return _FaultError(f"Slots go before the `->`. Write `\\{brace}` for a brace in a name.", node)
    return _FaultError("This `}` has no `{` before it. Write `\\}` for a brace in the text.", node)
