"""Cut a Rasa file into sections that are parsed apart, so that an edit or a fault costs only its own.

In valid YAML, indentation alone says where a top-level key, an item under `nlu:` and its examples end.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress, pairwise
from operator import attrgetter
from typing import NamedTuple

from slotwise.formats.base import Entry, Problem, Synonym, TextFix
from slotwise.formats.rasa.yaml_nodes import Anchors
from slotwise.formats.rasa.yaml_text import UNICODE_ESCAPE
from slotwise.text.file import LineChange, TextFile
from slotwise.text.ranges import Position, Range, TextEdit

_HEX = "[0-9a-fA-F]"
_VALID_ESCAPE = (
    rf"\\\\|\\u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"
    rf"|\\(?:u|U0000)(?![dD][89a-fA-F]){_HEX}{{4}}|\\U00(?:0[1-9a-fA-F]|10){_HEX}{{4}}"
)
_ESCAPE = re.compile(rf"{_VALID_ESCAPE}|(?P<broken>\\[uU])")

_NLU_KEY = re.compile(r"""( *)["']?nlu["']?[ \t]*:(?:\s+&\S+)?(?:\s+#.*|\s*)$""")
_EXAMPLES_KEY = re.compile(r"( *+(?:- ++)?)examples *:(?:\s+(\|[-+]?))?(?:\s+#.*|\s*)$")
_ITEM_START = re.compile(r" *-(?: +(?=[^\s#]))?")
_INTENT_HEADING = re.compile(r"( *- +intent: +)\w[\w./+-]* *")
_ITEM_KEYS = "intent|synonym|regex|lookup|examples|metadata|text"
_KEY = r"""(?:\w[\w.-]*|<<|"[^"]*"|'[^']*')[ \t]*:(?:\s|$)"""
_LABEL = re.compile(r'\]\(([\w./-]+)(?::[^()]+)?\)|"entity"\s*:\s*"([^"]+)"')
_MAP_ELEMENT = re.compile(rf" *-\s*(?:$|[{{&*#]|{_KEY})")


@dataclass(slots=True)
class Body:
    """The lines under `examples:`: a `|` block, or a list. Its lines count from the section's start."""

    start: int
    end: int
    key_column: int
    has_bar: bool
    indent: int
    is_list: bool  # Of `text:` maps. A list of bare strings is read as the block that it was meant to be.


@dataclass(slots=True, eq=False)
class Section:
    """A top-level key, or one item under `nlu:`, up to the next."""

    start: int
    end: int
    in_nlu: bool
    item_indent: int | None = None
    body: Body | None = None
    repeated_key: str = ""  # Its top-level key, if an earlier section has that too.
    synonyms: Sequence[Synonym] | None = None  # Once they are read. Their lines count from `start`.

    @property
    def body_lines(self) -> range:
        return range(self.start + self.body.start, self.start + self.body.end) if self.body else range(0)


class ChangedLines(NamedTuple):
    """Lines `start` to `end` must be read again."""

    start: int
    end: int
    sections: Sequence[Section]
    examples: range | None = None  # The lines of the first section's body, if only these of it need reading.
    only_name: bool = False  # Only the name in the section's heading changed.


class Outline:
    def __init__(self, lines: list[str], *, has_bom: bool = False) -> None:
        self.lines, self._has_bom = lines, has_bom
        self._key_columns = _key_columns(lines)
        self._escapes = _escape_counts(lines)
        self._key_column = _commonest(self._key_columns)
        self.decodes_escapes, self.has_broken_escapes = self._escape_state()
        self._labels: Counter[str] | None = None
        self._asked_labels: dict[str, bool] = {}
        roots = [len(match[1]) for match in map(_NLU_KEY.match, lines) if match]
        self._top_key = _top_key(min(roots, default=None))
        self.sections = list(self._top_sections())
        self._item_indents = _item_indents(self.sections)
        self.item_indent = _commonest(self._item_indents)
        self._anchors: Anchors | None = None

    @property
    def anchors(self) -> Anchors:
        """Once they are needed, sections depend on one another, and each edit has the whole file read again."""
        self._anchors = self._anchors or Anchors(self.lines)
        return self._anchors

    def has_label(self, label: str) -> bool:
        """Whether any entity in the file has a label. If an edit changes the answer, the file is read again."""
        if self._labels is None:
            self._labels = _label_counts(self.lines)
        return self._asked_labels.setdefault(label, label in self._labels)

    def section_at(self, line: int) -> Section:
        return self.sections[self._index_at(line)]

    def follow(self, lines: list[str], change: LineChange) -> ChangedLines | None:
        """Catch up with an edit. After `None`, the outline is of no more use and the file must be cut afresh."""
        self.lines = lines
        old, new = change.old_lines, lines[change.start : change.new_end]
        if self._anchors or any(self._top_key.match(line) or _NLU_KEY.match(line) for line in (*old, *new)):
            return None
        self._key_columns = self._key_columns + _key_columns(new) - _key_columns(old)
        self._escapes = self._escapes + _escape_counts(new) - _escape_counts(old)
        escape_state = (self.decodes_escapes, self.has_broken_escapes)
        if self._key_column != _commonest(self._key_columns) or escape_state != self._escape_state():
            return None
        if self._labels is not None:
            self._labels = self._labels + _label_counts(new) - _label_counts(old)
            if any((label in self._labels) != answer for label, answer in self._asked_labels.items()):
                return None
        first, last = self._index_at(change.start), self._index_at(change.old_end - 1)
        if (section := self.sections[first]).body and section.start == change.start and _is_renaming(old, new):
            return ChangedLines(section.start, section.body_lines.start, [section], only_name=True)
        if change.shift:
            for later in self.sections[last + 1 :]:
                later.start += change.shift
                later.end += change.shift
        return self._follow_in_body(self.sections[first], change) or self._cut_again(first, last, change)

    def _follow_in_body(self, section: Section, change: LineChange) -> ChangedLines | None:
        lines, body, old_lines = self.lines, section.body, section.body_lines
        if body is None or change.start < old_lines.start or change.old_end > old_lines.stop:
            return None
        changed, end = range(change.start, change.new_end), old_lines.stop + change.shift
        if any(any(_matching(stop, lines, changed)) for stop in (_body_end(body.key_column), self._item_start)):
            return None
        if _shape(lines, range(old_lines.start, end), body.has_bar) != (body.indent, body.is_list):
            return None
        body.end += change.shift
        section.end += change.shift
        start, after = self._first_affected(section, body, change), range(change.new_end, end)
        if body.is_list:
            end = next(element_starts(lines, after, body), end)
        else:  # The fix of an indented line joins it to the line above.
            end = change.new_end + bool(after and indent_of(lines[after.start]) > body.indent)
        return ChangedLines(start, end, [section], range(start, end))

    def _first_affected(self, section: Section, body: Body, change: LineChange) -> int:
        """A list's line is read with its whole element, and a comment by whether an example follows it."""
        first = section.body_lines.start
        before = range(change.start - 1, first - 1, -1)
        if body.is_list:
            return next(element_starts(self.lines, before, body), first)
        return next(significant(self.lines, before), first - 1) + 1

    def _cut_again(self, first: int, last: int, change: LineChange) -> ChangedLines | None:
        head = self.sections[first]
        if head.item_indent is not None and not self._item_start.match(self.lines[head.start]):
            first -= 1
            head = self.sections[first]
        end = self.sections[last].end + change.shift
        new = self._cut(head.start, end, in_nlu=head.in_nlu, is_item=head.item_indent is not None)
        new[0].repeated_key = head.repeated_key
        self._item_indents = self._item_indents + _item_indents(new) - _item_indents(self.sections[first : last + 1])
        self.sections[first : last + 1] = new
        if _commonest(self._item_indents) != self.item_indent:
            return None
        # An item that is begun under a long one leaves the examples above it as they were.
        if (body := new[0].body) and change.start > head.body_lines.start and _differ_only_in_length(head, new[0]):
            start = self._first_affected(new[0], body, change)
            return ChangedLines(start, end, new, range(start, new[0].end))
        return ChangedLines(head.start, end, new)

    def _top_sections(self) -> Iterator[Section]:
        lines, seen = self.lines, set[str]()
        for start, end in pairwise([0, *_matching(self._top_key, lines, range(1, len(lines))), len(lines)]):
            in_nlu = bool(_NLU_KEY.match(lines[start]) and self._top_key.match(lines[start]))
            sections = self._cut(start, end, in_nlu=in_nlu, is_item=False)
            key = lines[start].partition(":")[0].strip(" \t\"'") if self._top_key.match(lines[start]) else "---"
            if key in seen and not key.startswith(("---", "...")):
                sections[0].repeated_key = key
            seen.add(key)
            yield from sections

    def _cut(self, start: int, end: int, *, in_nlu: bool, is_item: bool) -> list[Section]:
        starts = _matching(self._item_start, self.lines, range(start + 1, end)) if in_nlu else ()
        return [
            _item_section(self.lines, first, last) if is_item or first > start else Section(first, last, in_nlu)
            for first, last in pairwise([start, *starts, end])
        ]

    @property
    def _item_start(self) -> re.Pattern[str]:
        """A dash to the left of the items' keys."""
        return _dash_within(self._key_column - 1)

    def _escape_state(self) -> tuple[bool, bool]:
        """Whether Rasa decodes some `\\uXXXX`, and whether it fails on some. It tries only if the file is all ASCII."""
        is_ascii = not (self._escapes["non-ascii"] or self._has_bom)
        return is_ascii and self._escapes["escape"] > 0, is_ascii and self._escapes["broken"] > 0

    def _index_at(self, line: int) -> int:
        return bisect_right(self.sections, line, key=attrgetter("start")) - 1


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def significant(lines: Sequence[str], numbers: range) -> Iterator[int]:
    """The lines that are neither blank nor comments."""
    return (number for number in numbers if lines[number].lstrip(" \t")[:1] not in ("", "#"))


def element_starts(lines: Sequence[str], numbers: range, body: Body) -> Iterator[int]:
    return _matching(_dash_within(body.indent), lines, numbers)


def _is_renaming(old: Sequence[str], new: Sequence[str]) -> bool:
    if len(old) != 1 or len(new) != 1:
        return False
    before, after = (_INTENT_HEADING.fullmatch(line) for line in (*old, *new))
    return bool(before and after and before[1] == after[1])


def _differ_only_in_length(old: Section, new: Section) -> bool:
    if not (old.body and new.body and all(section.body_lines.stop == section.end for section in (old, new))):
        return False
    return replace(old.body, end=0) == replace(new.body, end=0)


def _item_section(lines: Sequence[str], start: int, end: int) -> Section:
    section = Section(start, end, True, indent_of(lines[start]))
    dash = _ITEM_START.match(lines[start])
    if dash and dash[0].endswith(" "):
        key_column = dash.end()
    else:
        key_column = indent_of(lines[next(significant(lines, range(start + 1, end)), start)])
    for number in range(start, end):
        if (key := _EXAMPLES_KEY.match(lines[number])) and len(key[1]) == key_column:
            last = next(_matching(_body_end(key_column), lines, range(number + 1, end)), end)
            has_bar = bool(key[2])
            indent, is_list = _shape(lines, range(number + 1, last), has_bar)
            if indent >= key_column + has_bar:
                section.body = Body(number + 1 - start, last - start, key_column, has_bar, indent, is_list)
            break
    return section


def _shape(lines: Sequence[str], numbers: range, has_bar: bool) -> tuple[int, bool]:
    """A body's indentation, or -1, and whether it is a list. The first line decides; after `|`, even a comment."""
    if has_bar:
        return next((indent_of(lines[number]) for number in numbers if lines[number].strip(" ")), -1), False
    first = next((lines[number] for number in significant(lines, numbers)), "")
    return indent_of(first) if _dash_within(indent_of(first)).match(first) else -1, bool(_MAP_ELEMENT.match(first))


def _matching(pattern: re.Pattern[str], lines: Sequence[str], numbers: range) -> Iterator[int]:
    return compress(numbers, map(pattern.match, map(lines.__getitem__, numbers)))


@cache
def _top_key(indent: int | None) -> re.Pattern[str]:
    if indent is None:
        return re.compile("(?!)")
    return re.compile(rf"(?:---|\.\.\.)(?:\s|$)| {{{indent}}}(?!(?:{_ITEM_KEYS}) *:)(?:{_KEY}|\w[\w ]*:\s*$)")


@cache
def _dash_within(indent: int) -> re.Pattern[str]:
    return re.compile(rf" {{0,{indent}}}-(?:\s|$)" if indent >= 0 else "(?!)")


@cache
def _body_end(key_column: int) -> re.Pattern[str]:
    return re.compile(rf" {{0,{key_column}}}{_KEY}")


def _key_columns(lines: Sequence[str]) -> Counter[int]:
    keys = (re.match(r" *+(?:- ++)?(?=examples *:)", line) for line in lines if "examples" in line)
    return Counter(key.end() for key in keys if key)


def _escape_counts(lines: Sequence[str]) -> Counter[str]:
    marked = [line for line in lines if "\\u" in line or "\\U" in line]
    escapes = sum(bool(UNICODE_ESCAPE.search(line)) for line in marked)
    broken = sum(bool(broken_escapes(line)) for line in marked)
    return Counter({"escape": escapes, "broken": broken, "non-ascii": len(lines) - sum(map(str.isascii, lines))})


def _label_counts(lines: Sequence[str]) -> Counter[str]:
    return Counter(match[1] or match[2] for line in lines if "]" in line for match in _LABEL.finditer(line))


def _item_indents(sections: Iterable[Section]) -> Counter[int]:
    return Counter(section.item_indent for section in sections if section.item_indent is not None)


def _commonest(columns: Counter[int]) -> int:
    return min(columns, key=lambda column: (-columns[column], column), default=0)


def broken_escapes(line: str) -> list[int]:
    """The backslashes that Rasa 3.6 fails on. In a file that is all ASCII, it decodes escapes even in comments."""
    return [match.start() for match in _ESCAPE.finditer(line) if match["broken"]] if "\\" in line else []


def with_escape_faults(entries: Iterable[Entry], file: TextFile, lines: range) -> list[Entry]:
    """The entries of some lines, and a problem for each of those lines that Rasa cannot decode."""
    by_position = {entry.position: entry for entry in entries}
    for problem in _escape_problems(file, lines):
        position = Position(problem.range.start.line, 0)
        entry = by_position.get(position, Entry(position, None, harmless=True))
        by_position[position] = entry._replace(problems=(*entry.problems, problem))
    return [by_position[position] for position in sorted(by_position)]


def _escape_problems(file: TextFile, lines: range) -> Iterator[Problem]:
    for number in lines:
        if columns := broken_escapes(file.lines[number]):
            escape = file.lines[number][columns[0] : columns[0] + 2]
            message = (
                f"Rasa 3.6 refuses this file: it takes `{escape}` for the start of a Unicode escape,"
                " because the file is all ASCII. Write this backslash as `\\u005C`."
            )
            edits = tuple(TextEdit(Range.on_line(file.path, number, at, at + 1), "\\u005C") for at in columns)
            where = Range.on_line(file.path, number, columns[0], columns[0] + 2)
            yield Problem("syntax-error", message, where, TextFix("Write the backslash as `\\u005C`", edits))
