"""Rasa's YAML training data, read and edited in place."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Change, Entry, Fields, Format, Layout, Match, Reader, Reread, Synonym
from slotwise.formats.details import META_PREFIX, with_details
from slotwise.formats.editing import narrowed_edit
from slotwise.formats.languages import stated_scope
from slotwise.formats.rasa.edits import EditPlan, Located
from slotwise.formats.rasa.examples import Example, entry_of, examples_of, layout_of
from slotwise.formats.rasa.items import KINDS, NOUNS, Item, SectionHeadings
from slotwise.formats.rasa.markup import read_markup
from slotwise.formats.rasa.outline import Outline, Section, element_starts, with_escape_faults
from slotwise.formats.rasa.writer import WRITER
from slotwise.formats.rasa.yaml_text import Excerpt
from slotwise.text.file import ALL_LINES, LineChange, TextFile
from slotwise.text.ranges import Position, Range, TextEdit


class RasaReader(Reader):
    has_headings = True

    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self._outline = Outline(self.file.lines, has_bom=self.file.has_bom)
        self._parsed: dict[Section, _Parsed] = {}  # Until the next edit.

    def entries(self) -> Iterator[Entry]:
        for section in self._outline.sections:
            yield from self._checked(self._headings(section).entries(), range(section.start, section.end))

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        self._parsed.clear()
        changed = self._outline.follow(file.lines, change)
        if changed is None:
            self._outline = Outline(file.lines, has_bom=file.has_bom)
            return None
        if changed.only_name:
            headings = self._headings(changed.sections[0])
            faults = [fault for fault in headings.faults if fault.position.line < changed.end]
            intents = tuple(item.name.text for item in headings.items[-1:])
            return Reread(
                changed.start,
                changed.end,
                list(self._checked(faults, range(changed.start, changed.end))),
                (headings.section.body_lines, intents),
            )
        entries: list[Entry] = []
        for section in changed.sections:
            section.synonyms = None
            entries += self._headings(section).entries(changed.examples if section is changed.sections[0] else None)
        return Reread(
            changed.start, changed.end - change.shift, list(self._checked(entries, range(changed.start, changed.end)))
        )

    def layout(self, position: Position, sample: Sample) -> Layout:
        _, item, example = self._locate(position)
        return layout_of(example.excerpt, item.name.whole)

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        plan = EditPlan(self.file, lambda: (item for _, item in self._items() if item.kind == "intent"))
        return plan.edits((self._locate(change.position), change) for change in changes)

    def formatting(self, lines: range = ALL_LINES) -> list[TextEdit]:
        """One space after each example's dash, and none at the end of its line."""
        edits = []
        for headings, item, example in self._examples():
            if (body := item.section.body) and not body.is_list and example.lines and example.position.line in lines:
                line, column = example.position
                written = headings.file.lines[line][column:]
                edits += narrowed_edit(self.file.path, line, column, written, f"- {written[1:].strip(' ')}".rstrip(" "))
        return edits

    def synonyms(self) -> list[Synonym]:
        found = []
        for section in self._outline.sections:
            if section.synonyms is None:
                section.synonyms = self._headings(section).synonyms()
            found += [Synonym(text, value, where.moved(section.start)) for text, value, where in section.synonyms]
        return found

    def unread_labels(self) -> list[Range]:
        return [where for _, where in self.further_labels()]

    def further_labels(self) -> Iterator[tuple[str, Range]]:
        """The labels after each entity's first, which is the one that its slot has."""
        for excerpt in self.examples_with_lists():
            for mark in read_markup(excerpt.text).labelled:
                for tail, _, start in mark.tail.further:
                    yield tail.label or "", excerpt.range(*(mark.tail_start + start + at for at in tail.label_at))

    def examples_with_lists(self) -> Iterator[Excerpt]:
        """The examples in which an entity may have a list of labels."""
        examples = self._examples() if any("][" in line for line in self.file.lines) else ()
        return (found.excerpt for _, item, found in examples if item.kind == "intent" and "][" in found.excerpt.text)

    def intents_without_examples(self) -> Iterator[Excerpt]:
        for headings, item in self._items():
            if item.kind == "intent" and not any(_located(headings, item)):
                yield item.name

    def left_behind(self) -> Counter[str]:
        left = Counter(comment=sum(line.lstrip().startswith("#") for line in self.file.lines))
        for section in self._outline.sections:
            left.update(f"`{key}` section" for key in self._headings(section).other_keys)
        left.update(NOUNS[item.kind] for _, item in self._items() if item.kind in NOUNS)
        for _, _, example in self._examples():
            marks = read_markup(example.excerpt.text).labelled
            left.update(f"`{key}` slot field" for mark in marks for key in mark.tail.unknown_keys)
        left["further entity label"] = len(self.unread_labels())
        return +left

    def _checked(self, entries: Iterable[Entry], lines: range) -> Iterable[Entry]:
        return with_escape_faults(entries, self.file, lines) if self._outline.has_broken_escapes else entries

    def _headings(self, section: Section) -> "_Parsed":
        if section not in self._parsed:
            self._parsed[section] = _Parsed(self.file, self._outline, section)
        return self._parsed[section]

    def _items(self) -> Iterator[tuple[SectionHeadings, Item]]:
        return ((headings, item) for headings in map(self._headings, self._outline.sections) for item in headings.items)

    def _examples(self) -> Iterator[Located]:
        for headings, item in self._items():
            yield from _located(headings, item)

    def _locate(self, position: Position) -> Located:
        return self._headings(self._outline.section_at(position.line)).locate(position)


class _Parsed(SectionHeadings):
    """A section's headings with the examples under them."""

    def entries(self, within: range | None = None) -> Iterator[Entry]:
        entries = (entry for item in self.items for entry in self._item_entries(item, within))
        if within is None and self.faults:
            return heapq.merge(self.faults, entries, key=attrgetter("position"))
        return entries

    def synonyms(self) -> list[Synonym]:
        return [
            Synonym(example.excerpt.text, item.name.text, example.excerpt.whole.moved(-self.section.start))
            for item in self.items
            if item.kind == "synonym"
            for _, _, example in _located(self, item)
        ]

    def locate(self, position: Position) -> Located:
        body, lines = self.section.body, self.section.body_lines
        if body is None or position.line not in lines:
            return self._by_position[position]
        following = range(position.line + 1, lines.stop)
        end = next(element_starts(self.file.lines, following, body), lines.stop) if body.is_list else following.start
        return next(_located(self, self.items[-1], range(position.line, end)))

    @cached_property
    def _by_position(self) -> dict[Position, Located]:
        return {located.example.position: located for item in self.items for located in _located(self, item)}

    def _item_entries(self, item: Item, within: range | None) -> Iterator[Entry]:
        intents, is_intent = (item.name.text,), item.kind == "intent"
        # An `id` that all examples of an item share is no sample's own.
        shared = {META_PREFIX + key if key == "id" else key: value for key, value in item.metadata.items()}
        for found in examples_of(self, item, within):
            if not isinstance(found, Example):
                yield found if is_intent else found._replace(harmless=True)
            elif is_intent:
                entry = entry_of(found.position, found.excerpt, intents, self.has_label)
                if found.problems:
                    entry = entry._replace(problems=entry.problems + found.problems)
                if entry.sample and (shared or found.metadata):
                    sample = with_details(entry.sample, shared | (found.metadata or {}))
                    scope = stated_scope(found.metadata)
                    entry = entry._replace(sample=sample, scope=scope if scope.language else stated_scope(sample.meta))
                yield entry


def _located(headings: SectionHeadings, item: Item, within: range | None = None) -> Iterator[Located]:
    return (
        Located(headings, item, found) for found in examples_of(headings, item, within) if isinstance(found, Example)
    )


def _recognise(path: Path, head: str, _fields: Fields) -> Match:
    # Long responses or stories may come first.
    if "nlu:" not in head and re.search(r"(?m)^(?:responses|stories|rules):", head) and path.is_file():
        with suppress(SlotwiseError):
            head = TextFile.read(path).text
    head = head.replace("\r", "\n")
    root = re.search(r"(?m)^( *+)(?!---)[^\s#%]", head)
    before_key = r"[{,]\s*+" if root and root[0].endswith("{") else f"^{root[1] if root else ''}"
    if not re.search(rf"""(?m){before_key}["']?nlu["']?[ \t]*:""", head):
        # Rasa also trains on a file of nothing but responses. Outside `data/`, that is rather a part of the domain.
        keys = set(re.findall(r"(?m)^(\w+):", head)) - {"version"}
        return Match.LIKELY if keys == {"responses"} and _is_in_data_folder(path) else Match.NO
    # Rasa's endpoints file and others have an `nlu` key too, but never with these items.
    has_items = all(re.search(rf"""\b(?:{keys})["']?[ \t]*:""", head) for keys in ("|".join(KINDS), "examples"))
    return Match.CERTAIN if has_items else Match.POSSIBLE


def _is_in_data_folder(path: Path) -> bool:
    folders = (folder.parent for folder in path.parents if folder.name == "data")
    return any((folder / name).exists() for folder in folders for name in ("domain.yml", "domain.yaml", "domain"))


FORMAT = Format("rasa", "Rasa's YAML training data", (".yml", ".yaml"), _recognise, RasaReader, WRITER)
