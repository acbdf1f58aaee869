"""The Markdown training data of Rasa 1, which is read but not edited."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Entry, Fields, Format, Layout, Match, Problem, Reader, Synonym
from slotwise.formats.rasa.examples import entry_of, layout_of
from slotwise.formats.rasa.items import KINDS, NOUNS
from slotwise.formats.rasa.yaml_text import Excerpt
from slotwise.text.file import split_lines
from slotwise.text.ranges import Position

_HEADING = re.compile(rf"\s*#{{2,}}\s*({'|'.join(KINDS)})\s*:\s*(\S.*)")
_BULLET = re.compile(r"\s*[-*+]\s*(\S.*)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


class _Line(NamedTuple):
    """A line under a heading: an example, or else all that the line holds."""

    kind: str
    name: Excerpt
    excerpt: Excerpt
    is_example: bool


class MarkdownReader(Reader):
    def entries(self) -> Iterator[Entry]:
        self._by_position: dict[Position, _Line] = {}
        for line in self._lines():
            position = line.excerpt.start
            if line.is_example:
                self._by_position[position] = line
                if line.kind == "intent":
                    yield entry_of(position, line.excerpt, (line.name.text,))
            elif line.excerpt.text.startswith("##"):
                message = "Rasa does not know this heading. Expected one such as `## intent:greet`."
                yield Entry(position, None, (Problem("misread-markup", message, line.excerpt.whole),), harmless=True)
            elif line.kind == "intent" and not line.excerpt.text.startswith("#"):
                message = "Rasa skips this line, because it does not start with `-`."
                yield Entry(position, None, (Problem("misread-markup", message, line.excerpt.whole),))

    def layout(self, position: Position, sample: Sample) -> Layout:
        line = self._by_position[position]
        return layout_of(line.excerpt, line.name.whole)

    def synonyms(self) -> list[Synonym]:
        lines = (line for line in self._by_position.values() if line.kind == "synonym")
        return [Synonym(line.excerpt.text, line.name.text, line.excerpt.whole) for line in lines]

    def left_behind(self) -> Counter[str]:
        headings = {line.name.start: line.kind for line in self._lines()}
        left = Counter(NOUNS[kind] for kind in headings.values() if kind in NOUNS)
        return left + Counter(comment=len(_COMMENT.findall(self.file.text)))

    def _lines(self) -> Iterator[_Line]:
        path = self.file.path
        kind, name = "", None
        for number, line in enumerate(_without_comments(self.file.text)):
            line = line.rstrip()
            if heading := _HEADING.match(line):
                kind, name = heading[1], Excerpt(heading[2], path, Position(number, heading.start(2)))
            elif name and line.strip(" -*+"):
                bullet = _BULLET.match(line)
                text = bullet[1] if bullet else line.lstrip()
                yield _Line(kind, name, Excerpt(text, path, Position(number, len(line) - len(text))), bool(bullet))


def _without_comments(text: str) -> list[str]:
    """The lines, with spaces where comments were, so that columns stay true."""
    return split_lines(_COMMENT.sub(lambda c: re.sub(r"[^\r\n]", " ", c[0]) if c[0].endswith("-->") else c[0], text))


def _recognise(_path: Path, head: str, _fields: Fields) -> Match:
    lines = [line for line in _without_comments(head) if line.strip()]
    headings = sum(bool(_HEADING.match(line)) for line in lines)
    if not headings:
        return Match.NO
    # A README that shows such data has it in a code block, or among prose.
    is_all_data = "```" not in head and headings + sum(bool(_BULLET.match(line)) for line in lines) >= 0.7 * len(lines)
    return Match.CERTAIN if is_all_data else Match.POSSIBLE


FORMAT = Format("rasa-md", "Rasa's older Markdown", (".md", ".markdown"), _recognise, MarkdownReader)
