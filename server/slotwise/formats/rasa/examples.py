"""The examples of a Rasa item, in each way that YAML can write them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from slotwise.corpus.sample import MAX_TEXT_LENGTH, Sample
from slotwise.formats.base import Entry, Layout, Problem, TextFix
from slotwise.formats.rasa.items import Headings, Item, fault_entry, rest_of_line
from slotwise.formats.rasa.markup import TRIMMED, read_markup
from slotwise.formats.rasa.misreadings import misreadings
from slotwise.formats.rasa.outline import Body, element_starts, indent_of, significant
from slotwise.formats.rasa.yaml_nodes import UNPRINTABLE, Node, YamlFault, parse_yaml
from slotwise.formats.rasa.yaml_text import Excerpt, Patch
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit


class Example(NamedTuple):
    position: Position
    excerpt: Excerpt
    lines: range | None = None  # In a body: the lines that it has to itself.
    extent: Range | None = None  # In a string: what to delete to remove it.
    has_metadata: bool = False


def examples_of(headings: Headings, item: Item, within: range | None = None) -> Iterator[Example | Entry]:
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


def entry_of(position: Position, excerpt: Excerpt, intents: tuple[str, ...]) -> Entry:
    """The sample that Rasa makes of an example, with all that it misreads."""
    example = excerpt.text
    if len(example) > MAX_TEXT_LENGTH:
        message = f"The example is longer than the limit of {MAX_TEXT_LENGTH:,} characters."
        return Entry(position, None, (Problem("syntax-error", message, excerpt.range(0, 1)),))
    if "[" not in example and "]" not in example:
        return Entry(position, Sample(example, intents))
    markup = read_markup(example)
    sample = Sample(markup.text, intents, markup.slots)
    if not (found := misreadings(example, markup)):
        return Entry(position, sample)
    problems = tuple(
        Problem(rule, message, excerpt.range(start, end), patch and TextFix(title, tuple(excerpt.edits([patch]))))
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


def _block_body(headings: Headings, body: Body, numbers: range) -> Iterator[Example | Entry]:
    file, indent = headings.file, body.indent
    lines, path, dash = file.lines, file.path, " " * indent + "-"
    whole = headings.section.body_lines
    last_example = next(significant(lines, whole[::-1]), whole.start)
    for number in numbers:
        line = lines[number]
        if not line.startswith(dash):
            if line.strip(" ") and (number <= last_example or not line.lstrip().startswith("#")):
                yield from _stray_line(file, number, indent)
        elif not line.isprintable() and (fault := _unprintable(file, range(number, number + 1))):
            yield fault
        else:
            rest = line[indent + 1 :].lstrip(" ")
            excerpt = Excerpt(rest.rstrip(" "), path, Position(number, len(line) - len(rest)))
            yield Example(Position(number, indent), headings.decoded(excerpt), range(number, number + 1))


def _stray_line(file: TextFile, number: int, indent: int) -> Iterator[Entry]:
    line = file.lines[number]
    content = line.lstrip()
    position = Position(number, len(line) - len(content))
    is_comment = content[:1] in ("", "#")
    if indent_of(line) < indent:
        message = "This is not valid YAML: the line is indented less than the first example."
        lead, title = " " * indent, "Indent it as the others"
        if not is_comment and not content.startswith("-"):
            lead, title = lead + "- ", "Make it an example"
        fix = TextFix(title, (TextEdit(Range(file.path, Position(number, 0), position), lead),), safe=is_comment)
        problem = Problem("syntax-error", message, rest_of_line(file, position), fix)
        yield Entry(position, None, (problem,), harmless=is_comment)
    elif not is_comment:
        yield _skipped(Excerpt(line[indent:], file.path, Position(number, indent)))


def _skipped(line: Excerpt) -> Entry:
    content = line.text.lstrip()
    padding = len(line.text) - len(content)
    if content.startswith("-"):
        cause, title, patch = (
            "its `-` is indented more than the first",
            "Indent it as the others",
            Patch(0, padding, ""),
        )
    else:
        bullet = len(content) - len(content.lstrip("*+•–— "))
        cause, title, patch = "it does not start with `-`", "Make it an example", Patch(0, padding + bullet, "- ")
    where = line.range(padding, len(line.text))
    fix = TextFix(title, tuple(line.edits([patch])))
    return Entry(where.start, None, (Problem("misread-markup", f"Rasa skips this line, because {cause}.", where, fix),))


def _list_body(headings: Headings, body: Body, numbers: range) -> Iterator[Example | Entry]:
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


def _loose(headings: Headings, node: Node) -> Iterator[Example | Entry]:
    if node.kind == "list":
        yield from (_element(headings, element) for element in node.children)
    elif node.is_string:
        yield from _string(headings.excerpt(node))


def _element(headings: Headings, written: Node) -> Example | Entry:
    node = headings.resolved(written) or written
    text = headings.resolved(node.get("text"))
    if text and text.is_string:
        excerpt = headings.excerpt(text).stripped(TRIMMED)
        return Example(written.start, excerpt, has_metadata=node.get("metadata") is not None)
    if text:
        message = "Rasa requires a string as the `text`. Put it in quotes."
    else:
        message = "In a list of examples, each needs a `text:` key. For bare lines, write `examples: |`."
    return fault_entry(headings.file, YamlFault(headings.refusal(text or node, message), written.start))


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
            fix = TextFix("Replace it with a space", (TextEdit(where, " "),))
            message = f"Rasa cannot read a file with the character U+{ord(match[0]):04X} here."
            return Entry(where.start, None, (Problem("syntax-error", message, where, fix),))
    return None
