"""The examples of a Rasa item, in each way that YAML can write them."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from slotwise.corpus.sample import MAX_TEXT_LENGTH, Sample
from slotwise.formats.base import Entry, Layout, Problem, TextFix, error_entry
from slotwise.formats.rasa.items import Item, SectionHeadings, fault_entry, rest_of_line
from slotwise.formats.rasa.markup import TRIMMED, read_markup
from slotwise.formats.rasa.misreadings import is_guess, misreadings
from slotwise.formats.rasa.outline import Body, element_starts, indent_of, significant
from slotwise.formats.rasa.yaml_nodes import UNPRINTABLE, Node, YamlFault, parse_yaml
from slotwise.formats.rasa.yaml_text import Excerpt, Patch
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import shortened

_BULLET = re.compile("[*+•–—] +")


class Example(NamedTuple):
    position: Position
    excerpt: Excerpt
    lines: range | None = None  # In a body: the lines that it has to itself.
    extent: Range | None = None  # In a string: what to delete to remove it.
    metadata: dict[str, Any] | None = None
    problems: tuple[Problem, ...] = ()  # Of the YAML around its text.


def examples_of(headings: SectionHeadings, item: Item, within: range | None = None) -> Iterator[Example | Entry]:
    """An item's examples, or those `within` some lines of its body. What is no example comes as an entry."""
    section, node = headings.section, item.node.get("examples")
    if section.body and item is headings.items[-1]:
        read = _list_body if section.body.is_list else _block_body
        yield from read(headings, section.body, section.body_lines if within is None else within)
    elif within is None and node and node.kind == "alias":
        # They are written at the anchor, but each needs a position of its own, here.
        for number, found in enumerate(_loose(headings, headings.resolved(node) or node)):
            found = found._replace(extent=None) if isinstance(found, Example) else found
            yield found._replace(position=Position(node.start.line, node.start.column + number))
    elif within is None and node:
        yield from _loose(headings, node)


def entry_of(
    position: Position, excerpt: Excerpt, intents: tuple[str, ...], has_label: Callable[[str], bool] = lambda _: True
) -> Entry:
    """The sample that Rasa makes of an example, with all that it misreads. `has_label` knows the file's labels."""
    example = excerpt.text
    if len(example) > MAX_TEXT_LENGTH:
        message = f"The example is longer than the limit of {MAX_TEXT_LENGTH:,} characters."
        return error_entry(message, excerpt.range(0, 1), position)
    if "[" not in example and "]" not in example:
        return Entry(position, Sample(example, intents))
    markup = read_markup(example)
    sample = Sample(markup.text, intents, markup.slots)
    if not (found := misreadings(example, markup)):
        return Entry(position, sample)

    def fix(title: str, patch: Patch) -> TextFix:
        return TextFix(title, tuple(excerpt.edits([patch])), is_guess=is_guess(example, patch, has_label))

    problems = tuple(
        Problem(rule, message, excerpt.range(start, end), patch and fix(title, patch))
        for message, start, end, title, patch, rule in found
    )
    return Entry(position, None if any(mark.tail.fault for mark in markup.marks) else sample, problems)


def layout_of(excerpt: Excerpt, intent: Range) -> Layout:
    markup = read_markup(excerpt.text)

    def text(start: int, end: int) -> Range:
        if start < end:
            return excerpt.range(markup.offset(start), markup.offset(end - 1) + 1)
        point = markup.offset(start - 1) + 1 if start else markup.offset(0)
        return excerpt.range(point, point)

    marks = markup.labelled
    labels = [[excerpt.range(*(mark.tail_start + at for at in mark.tail.label_at))] for mark in marks]
    return Layout(excerpt.whole, text, [excerpt.range(mark.start, mark.end) for mark in marks], labels, [intent])


def _block_body(headings: SectionHeadings, body: Body, numbers: range) -> Iterator[Example | Entry]:
    file, indent = headings.file, body.indent
    lines, path, dash = file.lines, file.path, " " * indent + "-"
    whole = headings.section.body_lines
    last_example = next(significant(lines, whole[::-1]), whole.start)
    for number in numbers:
        line = lines[number]
        if not line.startswith(dash):
            if line.strip(" ") and (number <= last_example or not line.lstrip().startswith("#")):
                yield from _stray_line(file, number, indent, is_first=number == whole.start)
        elif not line.isprintable() and (fault := _unprintable(file, range(number, number + 1))):
            yield fault
        else:
            rest = line[indent + 1 :].lstrip(" ")
            excerpt = Excerpt(rest.rstrip(" "), path, Position(number, len(line) - len(rest)))
            yield Example(Position(number, indent), headings.decoded(excerpt), range(number, number + 1))


def _stray_line(file: TextFile, number: int, indent: int, *, is_first: bool) -> Iterator[Entry]:
    line = file.lines[number]
    content = line.lstrip()
    position = Position(number, len(line) - len(content))
    is_comment = content[:1] in ("", "#")
    if indent_of(line) < indent:
        message = "This is not valid YAML: the line is indented less than the first example."
        is_bare = not is_comment and not content.startswith("-")
        edit = TextEdit(Range(file.path, Position(number, 0), position), " " * indent + "- " * is_bare)
        title = "Make it an example" if is_bare else "Indent it as the others"
        fix = TextFix(title, (edit,), safe=is_comment, is_guess=is_bare)
        problem = Problem("syntax-error", message, rest_of_line(file, position), fix)
        yield Entry(position, None, (problem,), harmless=is_comment)
    elif not is_comment and not is_first and _is_continuation(line, file.lines[number - 1], indent):
        above = Position(number - 1, len(file.lines[number - 1].rstrip()))
        fix = TextFix("Join it to the line above", (TextEdit(Range(file.path, above, position), " "),), is_guess=True)
        message = "Rasa skips this line, because it does not start with `-`. An example must be on one line."
        yield Entry(position, None, (Problem("misread-markup", message, rest_of_line(file, position), fix),))
    elif not is_comment:
        yield _skipped(Excerpt(line[indent:], file.path, Position(number, indent)))


def _is_continuation(line: str, above: str, indent: int) -> bool:
    """Whether a line is indented under another, as when a long example is wrapped."""
    is_bare = not line.lstrip().startswith("-") and not _BULLET.match(line.lstrip())
    return is_bare and indent_of(line) > indent and above.lstrip()[:1] not in ("", "#")


def _skipped(line: Excerpt) -> Entry:
    content = line.text.lstrip()
    padding = len(line.text) - len(content)
    bullet = _BULLET.match(content)
    if content.startswith("-"):
        cause, title = "its `-` is indented more than the first", "Indent it as the others"
        patch, is_sure = Patch(0, padding, ""), content.startswith("- ")
    else:
        cause, title = "it does not start with `-`", "Make it an example"
        # With no sign of a list, it may as well be a note, or the rest of the example above.
        patch, is_sure = Patch(0, padding + (bullet.end() if bullet else 0), "- "), bool(bullet) and not padding
    where = line.range(padding, len(line.text))
    fix = TextFix(title, tuple(line.edits([patch])), is_guess=not is_sure)
    return Entry(where.start, None, (Problem("misread-markup", f"Rasa skips this line, because {cause}.", where, fix),))


def _list_body(headings: SectionHeadings, body: Body, numbers: range) -> Iterator[Example | Entry]:
    file = headings.file
    for start, end in pairwise([*element_starts(file.lines, numbers, body), numbers.stop]):
        # Comments after the element belong to what follows, unless they are deep enough to be its text.
        while end > start + 1 and _is_filler(file.lines[end - 1], body.indent):
            end -= 1
        own = range(start, end)
        documents, fault = parse_yaml(file.lines, own)
        if not fault and indent_of(file.lines[start]) != body.indent:
            message = "This is not valid YAML: the line is indented less than the first example."
            fault = YamlFault(message, Position(start, indent_of(file.lines[start])))
        if entry := _unprintable(file, own) or (fault and fault_entry(file, fault)):
            yield entry
            continue
        example = _element(headings, documents[0].children[0])
        if isinstance(example, Example):
            example = example._replace(position=Position(start, body.indent), lines=own)
        yield example


def _is_filler(line: str, indent: int) -> bool:
    return not line.strip(" ") or (line.lstrip(" ").startswith("#") and indent_of(line) <= indent + 2)


def _loose(headings: SectionHeadings, node: Node) -> Iterator[Example | Entry]:
    if node.kind == "list":
        yield from (_element(headings, element) for element in node.children)
    elif node.is_string:
        yield from _string(headings.excerpt(node))


def _element(headings: SectionHeadings, written: Node) -> Example | Entry:
    node = headings.resolved(written) or written
    text = headings.resolved(node.get("text"))
    if text and text.is_string:
        excerpt = headings.excerpt(text).stripped(TRIMMED)
        problems = tuple(
            Problem("syntax-error", _unknown_key(key), rest_of_line(headings.file, key.start))
            for key, _ in written.pairs()
            if key.value not in ("text", "metadata", "<<")
        )
        return Example(written.start, excerpt, None, None, headings.metadata_of(node), problems)
    if text:
        message = "Rasa requires a string as the `text`. Put it in quotes."
    else:
        message = "In a list of examples, each needs a `text:` key. For bare lines, write `examples: |`."
    return fault_entry(headings.file, YamlFault(headings.refusal(text or node, message), written.start))


def _unknown_key(key: Node) -> str:
    return f"Rasa refuses the key `{shortened(key.value, 40)}` in an example. Put it under `metadata`."


def _string(excerpt: Excerpt) -> Iterator[Example | Entry]:
    start = 0
    for line, ended in zip(excerpt.text.splitlines(), excerpt.text.splitlines(keepends=True), strict=True):
        if line.startswith("-"):
            extent = excerpt.range(start, start + len(ended))
            yield Example(extent.start, excerpt.part(start + 1, start + len(line)).stripped(TRIMMED), extent=extent)
        elif line.lstrip()[:1] not in ("", "#"):
            yield _skipped(excerpt.part(start, start + len(line)))
        start += len(ended)


def _unprintable(file: TextFile, numbers: range) -> Entry | None:
    for number in numbers:
        if match := UNPRINTABLE.search(file.lines[number]):
            where = Range.on_line(file.path, number, *match.span())
            # Any other may be part of a word, such as a letter in a wrong encoding.
            is_break = match[0] in "\v\f\u2028\u2029"
            fix = TextFix("Replace it with a space", (TextEdit(where, " "),), is_guess=not is_break)
            message = f"Rasa cannot read a file with the character U+{ord(match[0]):04X} here."
            return Entry(where.start, None, (Problem("syntax-error", message, where, fix),))
    return None
