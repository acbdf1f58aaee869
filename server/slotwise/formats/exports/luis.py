"""The `.lu` files of LUIS and the Bot Framework."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import Entry, Fields, Format, Layout, Leftovers, Match, Reader, error_entry
from slotwise.formats.editing import text_locator
from slotwise.syntax.line import Fault
from slotwise.text.ranges import Position, Range

_PART = re.compile(r"\\([{}\[\]()|?\\])|\{\s*+@?([^{}=]*+)(=[ \t]*+)?|([ \t]*+\})|([^\\{} \t]++|[ \t]++|.)")
# Optional text and alternatives, which only patterns have.
_PATTERN_SYNTAX = re.compile(r"(?<!\\)(?:\[[^\[\]]*+(?<!\\)\]|\([^()|]*+\|[^()]*+\))")

_BULLET = re.compile(r"\s*[-+*]\s*")
_HEADING = re.compile(r"\s*(#+)\s*(.*)")
_SETTING = re.compile(r"\s*>\s*!#\s*@(\w+)\s*=\s*(\S*)")
_DECLARATION = (
    r"""\s*@\s*(?:(?:ml|simple|list|regex|prebuilt|composite|patternany)\s+)?("[^"]*"|'[^']*'|[^\s=]+)"""
    r"\s*(?:hasRoles?\s)?((?:(?!usesFeatures?\s)[^=])*)"
)
_OLD_DECLARATION = r"\s*\$(?:PREBUILT\s*:)?([^:]+?)(?::.*?)?(?:\sRoles?\s*=(.*))?$"
_NOUNS = {">": "comment", "@": "definition", "$": "definition", "[": "import"}


class Utterance(NamedTuple):
    text: str
    slots: list[Slot]
    columns: list[int]  # Of each character of the text.
    slot_columns: list[tuple[int, int]]
    outer_labels: int  # Slots are flat, so of nested labels only the innermost are kept.


class _Label(NamedTuple):
    name: str
    start: int
    column: int
    slots_before: int


def _read_utterance(line: str, start: int, entities_by_role: Mapping[str, str]) -> Utterance | Fault | None:
    """The utterance from a column on. `None` for a pattern, which is no example of what people say."""
    characters: list[str] = []
    columns: list[int] = []
    slots: list[Slot] = []
    slot_columns = []
    opened: list[_Label] = []
    labels, placeholder = 0, None
    for part in _PART.finditer(line, start, len(line.rstrip())):
        escaped, name, equals, closing, _ = part.groups()
        if name is not None:
            if not name.strip():
                return Fault("This label has no name. Write `\\{` for a brace in the text.", *part.span())
            labels += bool(equals)
            placeholder = placeholder if equals else part
            opened.append(_Label(name, len(characters), part.start(), len(slots)))
        elif closing is None:
            characters += escaped or part[0]
            columns += range(part.start() + bool(escaped), part.end())
        elif not opened:
            return Fault("This `}` closes no label. Write `\\}` for a brace in the text.", part.end() - 1, part.end())
        elif (label := opened.pop()).slots_before == len(slots):
            slots.append(_slot(label, len(characters), entities_by_role))
            slot_columns.append((label.column, part.end()))
    if opened:
        return Fault("This label is not closed: expected `}`.", opened[-1].column, len(line))
    if placeholder and labels:
        return Fault("A line cannot have both labelled words and a placeholder with no `=`.", *placeholder.span())
    if placeholder or (not labels and _PATTERN_SYNTAX.search(line, start)):
        return None
    return Utterance("".join(characters), slots, columns, slot_columns, labels - len(slots))


def _unquoted(name: str) -> str:
    return name.strip().strip("\"'")


def _slot(label: _Label, end: int, entities_by_role: Mapping[str, str]) -> Slot:
    if "::" in label.name:  # The child of a hierarchical entity.
        return Slot(_unquoted(label.name), label.start, end)
    name, _, role = map(_unquoted, label.name.partition(":"))
    if not role and name in entities_by_role:
        name, role = entities_by_role[name], name
    return Slot(name or label.name, label.start, end, role or None)


class LuisReader(Reader):
    def entries(self) -> Iterator[Entry]:
        self.leftovers, self._entities_by_role = Leftovers(), _entities_by_role(self.file.lines)
        entries: list[Entry] = []
        labelled: dict[tuple[str, str], int] = {}
        for number, intent in self._lines_of_intents():
            entry = self._entry(number, intent)
            if entry and entry.sample and entry.sample.slots:
                # An utterance may be repeated to add labels to it.
                first = labelled.setdefault((intent, entry.sample.text), len(entries))
                if first < len(entries) and (both := _combined(entries[first].sample, entry.sample)):
                    entries[first] = entries[first]._replace(sample=both)
                    continue
            entries += [entry] if entry else []
        return iter(entries)

    def layout(self, position: Position, sample: Sample) -> Layout:
        path, (number, column) = self.file.path, position
        line = self.file.lines[number]
        utterance = _read_utterance(line, column, self._entities_by_role)
        assert isinstance(utterance, Utterance)
        text = text_locator(path, number, utterance.columns, [at + 1 for at in utterance.columns], column)
        own = dict(zip(utterance.slots, utterance.slot_columns, strict=True))
        slots = [Range.on_line(path, number, *own[s]) if s in own else text(s.start, s.end) for s in sample.slots]
        whole = Range.on_line(path, number, column, len(line.rstrip()))
        return Layout.coarse(whole, sample)._replace(text=text, slots=slots)

    def _lines_of_intents(self) -> Iterator[tuple[int, str]]:
        intent, fenced = "", False
        settings = {found[1]: found[2] for found in map(_SETTING.match, self.file.lines) if found}
        section = ""  # A `#` heading with no utterances of its own, whose `##` headings are its parts.
        is_in_part = False
        for number, line in enumerate(self.file.lines):
            sign = line.lstrip()[:1]
            if line.lstrip().startswith("```"):
                fenced ^= line.count("```") % 2 == 1
            elif fenced or not sign:
                continue
            elif heading := _HEADING.match(line):
                is_question = heading[2].startswith("?")
                intent = "" if is_question else heading[2].strip()
                is_in_part = bool(section and intent) and heading[1] != "#"
                if not is_in_part:
                    section = intent if heading[1] == "#" and settings.get("enableSections") == "true" else ""
                else:
                    intent = f"{section}.{intent}" if settings.get("enableMergeIntents") == "false" else section
                self.leftovers.things["question and answer"] += is_question
            elif sign in _NOUNS:
                self.leftovers.things[_NOUNS[sign]] += 1
                intent = "" if sign in "@$" else intent
            elif intent:
                section = section if is_in_part else ""
                yield number, intent

    def _entry(self, number: int, intent: str) -> Entry | None:
        line = self.file.lines[number]
        bullet = _BULLET.match(line)
        position = Position(number, bullet.end() if bullet else 0)
        if bullet is None:
            found: Utterance | Fault | None = Fault("An utterance must start with `-`.", 0, len(line))
        elif re.fullmatch(r"\[[^\]]*\]\([^)]*\.(?:lu|qna)\b[^)]*\)\s*", line[bullet.end() :]):
            self.leftovers.things["import"] += 1
            return None
        else:
            found = _read_utterance(line, bullet.end(), self._entities_by_role)
        if found is None:
            self.leftovers.things["pattern"] += 1
            return None
        if isinstance(found, Fault):
            return error_entry(found.message, Range.on_line(self.file.path, number, found.start, found.end), position)
        self.leftovers.add_labels("outer label", [self.file.line_range(number)] * found.outer_labels)
        return Entry(position, Sample(found.text, (intent,), tuple(found.slots)))


def _combined(first: Sample | None, repeat: Sample) -> Sample | None:
    if first is None or first.slots == repeat.slots:
        return None
    both = first.with_slots(dict.fromkeys([*first.slots, *repeat.slots]))
    return both if both.slots_are_flat() else None


def _entities_by_role(lines: Sequence[str]) -> dict[str, str]:
    """A role alone is a label too, unless an entity has that name."""
    declaring = (line for line in lines if line.lstrip().startswith(("@", "$")))
    declarations = filter(
        None, (re.match(_DECLARATION, line) or re.match(_OLD_DECLARATION, line) for line in declaring)
    )
    roles = [(_unquoted(found[1]), (found[2] or "").split(",")) for found in declarations]
    entities = {entity for entity, _ in roles} - {"intent", "phraselist"}
    pairs = ((_unquoted(role), entity) for entity, its_roles in roles if entity in entities for role in its_roles)
    return {role: entity for role, entity in pairs if role and role not in entities}


def _recognise(path: Path, _head: str, _fields: Fields) -> Match:
    return Match.CERTAIN if ".lu" in map(str.lower, path.suffixes[-2:]) else Match.NO


FORMAT = Format("luis", "The `.lu` files of LUIS", (".lu",), _recognise, LuisReader)
