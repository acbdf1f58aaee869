"""Turn changes of samples into edits of a Rasa file: markup, headings, and lines that move between items."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from slotwise.corpus.sample import Sample
from slotwise.formats.base import CannotEditError, Change
from slotwise.formats.rasa.examples import Example, entry_of, examples_of
from slotwise.formats.rasa.items import Item, SectionHeadings
from slotwise.formats.rasa.markup import markup_patches, read_markup
from slotwise.formats.rasa.outline import Section, indent_of, significant
from slotwise.formats.rasa.yaml_nodes import UNPRINTABLE
from slotwise.formats.rasa.yaml_text import Patch, patched, spelled
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit, shown_path


class Located(NamedTuple):
    headings: SectionHeadings
    item: Item
    example: Example


class _Move(NamedTuple):
    """An example on its way to another item. Its lines are indented from its dash."""

    lines: list[str]
    source: Section


class _Target(NamedTuple):
    """The kind of item that an example can move to."""

    intent: str
    is_list: bool
    language: str


class EditPlan:
    """Headings are settled first, so that examples move to where their intent will be."""

    def __init__(self, file: TextFile, intent_items: Callable[[], Iterable[Item]]) -> None:
        self._file, self._intent_items = file, intent_items
        self._edits: list[TextEdit] = []
        self._renamed: dict[Position, str | None] = {}  # By where the item starts. `None` if the item is left empty.
        self._moves: dict[_Target, list[_Move]] = defaultdict(list)
        self._removed: set[int] = set()

    def edits(self, changes: Iterable[tuple[Located, Change]]) -> list[TextEdit]:
        by_item: dict[Position, list[tuple[Located, Change]]] = defaultdict(list)
        for located, change in changes:
            by_item[located.item.node.start].append((located, change))
        for its_changes in by_item.values():
            self._change_item(its_changes)
        # Samples that share their text through an alias ask for the same edit.
        return [*dict.fromkeys(self._edits), *self._line_edits(self._insertions())]

    def _change_item(self, changes: Sequence[tuple[Located, Change]]) -> None:
        headings, item, _ = changes[0][0]
        wanted = {change.position: change.new and self._intent_of(change, change.new) for _, change in changes}
        intent: str | None = item.name.text

        def is_carried(other: Example) -> bool:
            """An example that cannot be read follows its heading, if the heading stays."""
            return any(wanted.values()) and entry_of(other.position, other.excerpt, ()).sample is None

        others = (other for other in examples_of(headings, item) if isinstance(other, Example))
        if intent not in wanted.values() and all(other.position in wanted or is_carried(other) for other in others):
            intent = max(staying := Counter(filter(None, wanted.values())), key=staying.__getitem__, default=None)
            self._renamed[item.node.start] = intent
            if intent:
                self._edits += item.name.edits([Patch(0, len(item.name.text), intent)])
        for located, change in changes:
            if change.new and wanted[change.position] == intent:
                self._edits += located.example.excerpt.edits(self._patches(located.example, change.new))
                continue
            if change.new:
                self._move(located, change.new)
            else:
                self._keep_further_labels(located.example, "")
            self._remove(located.example)
        if intent is None:
            self._remove_if_bare(item)

    def _intent_of(self, change: Change, sample: Sample) -> str:
        position = change.position
        if len(sample.intents) != 1:
            raise self._refusal(position, "a Rasa example has exactly one intent")
        if sample.intents[0].count("/") > 1 and sample.intents != change.old.intents:
            raise self._refusal(position, "Rasa allows only one `/` in an intent")
        return sample.intents[0]

    def _patches(self, example: Example, new: Sample) -> list[Patch]:
        patches = markup_patches(example.excerpt.text, new)
        if patches is None:
            raise self._refusal(example.position, "Rasa's markup cannot hold this text with these slots")
        can_escape = example.extent is None and example.excerpt.style in ("", '"')
        if not can_escape and any("\n" in patch.text or UNPRINTABLE.search(patch.text) for patch in patches):
            raise self._refusal(example.position, "this example cannot hold a line break or a control character")
        self._keep_further_labels(example, patched(example.excerpt.text, patches))
        return patches

    def _keep_further_labels(self, example: Example, new: str) -> None:
        """No sample shows them, so whoever asked for the change did not know of them."""
        if "][" in example.excerpt.text:
            before, after = (
                sum(len(m.tail.further) for m in read_markup(t).marks) for t in (example.excerpt.text, new)
            )
            if after < before:
                raise self._refusal(example.position, "an entity's second label would be lost, so edit this by hand")

    def _move(self, located: Located, new: Sample) -> None:
        example, section = located.example, located.item.section
        patches = self._patches(example, new)
        if example.lines is None:
            lines = ["- " + patched(example.excerpt.text, patches)]
        else:
            start, end = example.lines.start, example.lines.stop
            if patches and example.excerpt.start.line not in example.lines:
                raise self._refusal(example.position, "the text of this example is an alias")
            own = TextFile.of(self._file.path, "\n".join(self._file.lines[start:end]))
            edits = [TextEdit(edit.range.moved(-start), edit.text) for edit in example.excerpt.edits(patches)]
            lines = [line[min(indent_of(line), example.position.column) :] for line in own.edited(edits).lines]
        is_list = bool(section.body and section.body.is_list)
        self._moves[_Target(new.intents[0], is_list, located.item.language)].append(_Move(lines, section))

    def _remove(self, example: Example) -> None:
        if example.lines is not None:
            self._removed.update(example.lines)
        elif example.extent is not None:
            self._edits.append(TextEdit(example.extent, ""))
        else:
            raise self._refusal(example.position, "an example cannot be taken out of an alias or a list in `[ ]`")

    def _remove_if_bare(self, item: Item) -> None:
        """An item with no example left goes too, unless it holds something else, such as a comment."""
        section, lines = item.section, self._file.lines
        own = range(section.start, self._content_end(section))
        left = [lines[number] for number in own if number not in self._removed and lines[number].strip()]
        if section.body and len(left) == 2 and not any("#" in line for line in left):
            self._removed.update(own)
            if own.stop + 1 < len(lines) and not lines[own.stop].strip() and not lines[own.start - 1].strip():
                self._removed.add(own.stop)

    def _insertions(self) -> dict[int, list[str]]:
        """New lines, by the line that they go before."""
        targets = {}
        for item in self._intent_items() if self._moves else ():
            if body := item.section.body:
                intent = self._renamed.get(item.node.start, item.name.text) or ""
                targets[_Target(intent, body.is_list, item.language)] = item.section, body
        appended: dict[int, list[str]] = defaultdict(list)
        new_items: dict[int, list[str]] = defaultdict(list)
        for target, moves in self._moves.items():
            moved = [line for move in moves for line in move.lines]
            if target in targets:
                section, body = targets[target]
                appended[self._end_of(section.body_lines, body.indent)] += _indented(moved, body.indent)
            else:
                source = moves[0].source
                new_items[self._content_end(source)] += self._new_item(source, target, moved)
        return {line: appended[line] + new_items[line] for line in {*appended, *new_items}}

    def _new_item(self, source: Section, target: _Target, examples: list[str]) -> list[str]:
        """Laid out as the item that its examples come from."""
        if source.item_indent is None:
            raise self._refusal(Position(source.start, 0), "no item can be added to a list in `[ ]`")
        indent, body = source.item_indent, source.body
        depth = body.indent - body.key_column if body else 2
        neighbours = (
            self._file.lines[source.start - 1],
            self._file.lines[min(source.end, len(self._file.lines) - 1) - 1],
        )
        gap = [""] * any(not line.strip() for line in neighbours)
        intent, is_list, language = target
        metadata = ["  metadata:", f"    language: {spelled(language)}"] if language else []
        heading = [f"- intent: {spelled(intent)}", *metadata, "  examples:" if is_list else "  examples: |"]
        return gap + _indented(heading + _indented(examples, 2 + max(depth, not is_list)), indent)

    def _content_end(self, section: Section) -> int:
        indent = section.body.indent if section.body else (section.item_indent or 0) + 1
        return self._end_of(range(section.start, section.end), indent)

    def _end_of(self, numbers: range, indent: int) -> int:
        """The line after the last one with content. A comment counts if it is inside the examples."""
        lines = self._file.lines
        last = next(significant(lines, numbers[::-1]), numbers.start)
        comments = (number for number in range(numbers.stop - 1, last, -1) if lines[number].strip())
        return next((number for number in comments if indent_of(lines[number]) >= indent), last) + 1

    def _line_edits(self, insertions: dict[int, list[str]]) -> list[TextEdit]:
        file, newline = self._file, self._file.newline
        edits = [TextEdit(file.whole_lines(number, number + 1), "") for number in sorted(self._removed)]
        for number, lines in sorted(insertions.items()):
            text = newline.join(lines) + newline
            if number == len(file.lines):  # The file has no final line end, and keeps it so.
                text = newline * (number - 1 not in self._removed) + text.removesuffix(newline)
            point = min(Position(number, 0), file.end)
            edits.append(TextEdit(Range(file.path, point, point), text))
        return edits

    def _refusal(self, position: Position, cause: str) -> CannotEditError:
        return CannotEditError(f"{shown_path(self._file.path)}:{position.line + 1}: {cause}. Nothing was changed.")


def _indented(lines: list[str], indent: int) -> list[str]:
    return [line and " " * indent + line for line in lines]
