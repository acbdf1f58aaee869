"""Complete labels, intents and known values, in samples of any format and in queries."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from slotwise.corpus.sample import ATTRIBUTES, LabelKind
from slotwise.ide.cursor import sample_at
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import QUERIES, SAMPLES, Workspace
from slotwise.query.fields import field_names
from slotwise.query.functions import SORT_KEYS
from slotwise.stats.likely_labels import RankedChoice, Surroundings, ranked_names, ranked_values
from slotwise.syntax.blanks import Blank, Wanted, blank_in_line, blank_in_query
from slotwise.syntax.grammars import unescape
from slotwise.syntax.printer import (
    print_intents,
    print_label,
    print_value,
    query_field,
    query_intent,
    query_label,
    query_words,
)
from slotwise.text.ranges import Position, Range

_MOST_VALUES = 50
_LONGEST_LINE = 20_000
_KEYWORDS = ("and", "or", "not", "->", "sortby:", "limit:")
_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"'}
_AFTER_MARKUP = re.compile(r"[^\w ] *\w*\Z")


class CompletionItem(NamedTuple):
    name: str
    detail: str
    written: str  # What to put in.


class Completions(NamedTuple):
    """Items, best first, each of which would replace `range`."""

    wanted: Wanted
    range: Range
    items: list[CompletionItem]


def completions(workspace: Workspace, path: Path, position: Position) -> Completions | None:
    file, language = workspace.file(path), workspace.language(path)
    if file is None or len(file.lines[position.line]) > _LONGEST_LINE:
        return None
    line, corpora = file.lines[position.line], workspace.searched(path)
    if language == QUERIES:
        blank = blank_in_query(line, position.column)
    elif path not in workspace.by_path:
        return None
    elif language == SAMPLES:
        blank = _sparing_words(corpora[0], blank_in_line(line, position.column), line, position.column)
    else:
        blank = _blank_in_any_format(workspace, path, position, line)
    if blank is None:
        return None
    typed = unescape(line[blank.start : position.column])
    located = sample_at(workspace, path, position)
    around = Surroundings(blank.before, blank.value, blank.after, blank.intents, located.row if located else None)
    choices = {choice.text: choice for choice in _choices(corpora, blank, typed, around)}
    write = _writer(language, blank, line)
    items = [CompletionItem(text, detail, write(text)) for text, detail in choices.values()]
    return Completions(blank.wanted, Range.on_line(path, position.line, blank.start, blank.end), items)


def _sparing_words(corpus: LiveCorpus, blank: Blank | None, line: str, column: int) -> Blank | None:
    """In `{ C‸new york }` the label has run into the value, whose first word must not be replaced."""
    if blank and blank.wanted == "label" and blank.end > column and corpus.counts("slot").get(blank.label, 0) < 2:
        return blank._replace(end=column, value=f"{line[column : blank.end]} {blank.value}".strip())
    return blank


def _choices(corpora: list[LiveCorpus], blank: Blank, typed: str, around: Surroundings) -> Iterable[RankedChoice]:
    fixed: dict[Wanted, Iterable[str]] = {"attribute": ATTRIBUTES, "sort key": SORT_KEYS, "keyword": _KEYWORDS}
    yield from (RankedChoice(word, "") for word in fixed.get(blank.wanted, ()))
    for corpus in corpora:
        if blank.wanted == "value":
            yield from islice(ranked_values(corpus.index, blank.label, typed, around), _MOST_VALUES)
        elif blank.wanted == "field":
            yield from (RankedChoice(query_field(name), "") for name in sorted(field_names(corpus.index)))
        elif blank.wanted in ("label", "intent"):
            kind: LabelKind = "slot" if blank.wanted == "label" else "intent"
            yield from ranked_names(corpus.index, corpus.linter.schema, kind, around)


def _writer(language: str | None, blank: Blank, line: str) -> Callable[[str], str]:
    if language is None:
        return str
    in_queries: dict[Wanted, Callable[[str], str]] = {
        "label": query_label,
        "intent": query_intent,
        "value": query_words,
    }
    in_samples: dict[Wanted, Callable[[str], str]] = {
        "label": print_label,
        "intent": lambda intent: print_intents((intent,)),
        "value": print_value,
        "attribute": "{}=".format,
    }
    escaped = (in_queries if language == QUERIES else in_samples).get(blank.wanted, str)
    is_name = blank.wanted in ("label", "intent")
    before = " " * (is_name and blank.start == blank.end and line[: blank.start].endswith(("{", ">", ",")))
    after = " " * (is_name and line[blank.end : blank.end + 1] not in " \t(,)")
    return lambda text: before + escaped(text) + after


def _blank_in_any_format(workspace: Workspace, path: Path, position: Position, line: str) -> Blank | None:
    """Ask the file's own reader what is at the cursor: as it is, with a letter put in, and with brackets closed."""
    blank = _blank_in_sample(workspace, path, position)
    if blank or not _AFTER_MARKUP.search(line, 0, position.column):
        return blank
    for trial in dict.fromkeys(["x", "x" + _closers(line[: position.column])]):
        with workspace.by_path[path].trying(path, position, trial):
            blank = _blank_in_sample(workspace, path, position)
        if blank:
            return blank._replace(end=max(blank.end - len(trial), position.column))
    return None


def _blank_in_sample(workspace: Workspace, path: Path, position: Position) -> Blank | None:
    located = sample_at(workspace, path, position)
    if located is None:
        return None
    sample, slot = located.sample, located.slot_at(path, position)
    around = Surroundings.of(sample, *((slot.start, slot.end) if slot else (0, 0)), None)
    places: list[tuple[Wanted, Range]] = [
        ("label" if name.kind == "slot" else "intent", name.range) for name in located.names()
    ]
    # A value is only completed where its markup stands around it, as offsets elsewhere would go stale.
    if slot and (value := located.layout.text(slot.start, slot.end)) not in located.layout.slots:
        places.append(("value", value))
    for wanted, where in places:
        if where.contains(path, position) and where.start.line == where.end.line:
            intents = sample.intents * (wanted != "intent")
            return Blank(wanted, where.start.column, where.end.column, slot.label if slot else "", *around[:3], intents)
    return None


def _closers(text: str) -> str:
    """What would close the brackets and quotes that are open at the end of a text."""
    expected: list[str] = []
    for character in text:
        if expected[-1:] == [character]:
            expected.pop()
        elif character in _CLOSERS:
            expected.append(_CLOSERS[character])
    return "".join(reversed(expected))
