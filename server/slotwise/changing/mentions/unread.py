"""Find the lines that a change could not reach, because they could not be read."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from slotwise.changing.mentions.search import MentionSearch
from slotwise.corpus.arrays import Ints
from slotwise.formats.base import Problem
from slotwise.loading.dataset import Dataset
from slotwise.loading.document import Document
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted, listed


def unread_mentions(search: MentionSearch) -> list[tuple[Path, int]]:
    change = search.change
    edited = {(edit.range.path, edit.range.start.line) for edit in search.edits}
    places = []
    for loaded in search.loaded:
        dataset = loaded.dataset
        if dataset is search.dataset or len(loaded.change.rows):
            lines = unread_lines(dataset, change.names, only_headings=change.kind == "intent")
            if change.kind == "slot":
                lines += _misread_lines(dataset, change.names, loaded.change.rows)
            places += [line for line in lines if line not in edited]
    return places


def unread_note(lines: Iterable[tuple[Path, int]], what: str, verb: str) -> str:
    places = [f"{shown_path(path)}:{line + 1}" for path, line in sorted(set(lines))]
    return (
        f"{counted(len(places), 'line')} could not be read and may hold {what}: {listed(places, 10)}."
        f" `slotwise check` says why. Correct that, and then {verb} again."
    )


def unread_lines(dataset: Dataset, words: Collection[str], *, only_headings: bool = False) -> list[tuple[Path, int]]:
    """The lines of unreadable samples that have one of some words. With no words, each place of a fault.

    With `only_headings`, a word counts only in a heading, for the formats that have their intents there.
    """
    if not words:
        return [(problem.range.path, problem.range.start.line) for problem in dataset.unreadable()]
    found = []
    for document in dataset.documents:
        before = r"intent\W+" * (only_headings and document.reader.has_headings)
        pattern = _any_word(words, before)
        gaps, headings = _gaps(document, list(document.problems(only_fatal=True)))
        for file in document.reader.files:
            numbers = (number for gap in gaps for number in gap if number < len(file.lines) and number not in headings)
            found += [(file.path, number) for number in numbers if pattern.search(file.lines[number])]
    return found


def _gaps(document: Document, problems: list[Problem]) -> tuple[set[range], set[int]]:
    """The runs of lines around problems that belong to no sample, and the lines in them that are headings."""
    if not problems:
        return set(), set()
    rows, gaps, headings = document.rows, set[range](), set[int]()
    starts = list(map(document.index.line_of, rows.tolist()))
    for line in {problem.range.start.line for problem in problems}:
        after = bisect_right(starts, line)
        start = document.layout(rows.item(after - 1)).whole.end.line + 1 if after else 0
        end = starts[after] if after < len(rows) else max(len(file.lines) for file in document.reader.files)
        gaps.add(range(min(start, line), end))
        if after < len(rows) and document.reader.has_headings:
            headings.update(where.start.line for where in document.layout(rows.item(after)).intents)
    return gaps, headings


def _misread_lines(dataset: Dataset, names: Collection[str], renamed: Ints) -> Iterator[tuple[Path, int]]:
    """Where markup with a name is read as text, or a label is in no sample."""
    pattern = _any_word(names)
    for document in dataset.documents:
        faulty = [problem.range for problem in document.problems() if problem.rule == "misread-markup"]
        unread = document.reader.unread_labels() if document.source.format.name != "rasa" else ()
        for where in [*faulty, *unread]:
            if pattern.search(dataset.file(where.path).slice(where.start, where.end)):
                layouts = (document.layout(row) for row in document.rows_around(where.start) if row in renamed)
                labels = (label for layout in layouts for spellings in layout.labels for label in spellings)
                if not any(where.contains(label.path, label.start) for label in labels):
                    yield where.path, where.start.line


def _any_word(words: Iterable[str], before: str = "") -> re.Pattern[str]:
    return re.compile(rf"{before}(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)", re.IGNORECASE)
