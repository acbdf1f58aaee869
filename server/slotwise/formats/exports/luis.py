"""The `.lu` files of LUIS and the Bot Framework."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Entry, Fields, Format, Layout, Match, Problem, Reader
from slotwise.formats.exports.luis_markup import Utterance, read_utterance, unquoted
from slotwise.formats.inline import text_locator
from slotwise.syntax.line import Fault
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range

_BULLET = re.compile(r"\s*[-+*]\s*")
_HEADING = re.compile(r"\s*(#+)\s*(.*)")
_SETTING = re.compile(r"\s*>\s*!#\s*@(\w+)\s*=\s*(\S*)")
_DECLARATION = (
    r"""\s*@\s*(?:(?:ml|simple|list|regex|prebuilt|composite|patternany)\s+)?("[^"]*"|'[^']*'|[^\s=]+)"""
    r"\s*(?:hasRoles?\s)?((?:(?!usesFeatures?\s)[^=])*)"
)
_OLD_DECLARATION = r"\s*\$(?:PREBUILT\s*:)?([^:]+?)(?::.*?)?(?:\sRoles?\s*=(.*))?$"
_NOUNS = {">": "comment", "@": "definition", "$": "definition", "[": "import"}


class LuisReader(Reader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self._left: Counter[str] = Counter()
        self._entities_by_role: dict[str, str] = {}
        self._outer_labels: list[Range] = []

    def entries(self) -> Iterator[Entry]:
        self._left, self._entities_by_role = Counter(), _entities_by_role(self.file.lines)
        self._outer_labels = []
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
        utterance = read_utterance(line, column, self._entities_by_role)
        assert isinstance(utterance, Utterance)
        text = text_locator(path, number, utterance.columns, [at + 1 for at in utterance.columns], column)
        own = dict(zip(utterance.slots, utterance.slot_columns, strict=True))
        slots = [Range.on_line(path, number, *own[s]) if s in own else text(s.start, s.end) for s in sample.slots]
        whole = Range.on_line(path, number, column, len(line.rstrip()))
        return Layout.coarse(whole, sample)._replace(text=text, slots=slots)

    def unread_labels(self) -> list[Range]:
        return self._outer_labels

    def left_behind(self) -> Counter[str]:
        self.entries()
        return +self._left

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
                self._left["question and answer"] += is_question
            elif sign in _NOUNS:
                self._left[_NOUNS[sign]] += 1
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
            self._left["import"] += 1
            return None
        else:
            found = read_utterance(line, bullet.end(), self._entities_by_role)
        if found is None:
            self._left["pattern"] += 1
            return None
        if isinstance(found, Fault):
            where = Range.on_line(self.file.path, number, found.start, found.end)
            return Entry(position, None, (Problem("syntax-error", found.message, where),))
        self._left["outer label"] += found.outer_labels
        self._outer_labels += [self.file.line_range(number)] * found.outer_labels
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
    roles = [(unquoted(found[1]), (found[2] or "").split(",")) for found in declarations]
    entities = {entity for entity, _ in roles} - {"intent", "phraselist"}
    pairs = ((unquoted(role), entity) for entity, its_roles in roles if entity in entities for role in its_roles)
    return {role: entity for role, entity in pairs if role and role not in entities}


def _recognise(path: Path, _head: str, _fields: Fields) -> Match:
    return Match.CERTAIN if ".lu" in map(str.lower, path.suffixes[-2:]) else Match.NO


FORMAT = Format("luis", "The `.lu` files of LUIS", (".lu",), _recognise, LuisReader)
