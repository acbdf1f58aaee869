"""The other places of a label, an intent or some words, and the matches of a query."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, distinct
from slotwise.ide.cursor import LocatedSample, WrittenName, name_at, sample_at
from slotwise.ide.queries import answer, query_on
from slotwise.ide.workspace import QUERIES, Workspace
from slotwise.text.ranges import Position, Range

MOST_REFERENCES = 20_000
_MOST_HIGHLIGHTED = 100  # Samples, the nearest to the cursor.


class ReferenceList(NamedTuple):
    samples: int  # Only the first `MOST_REFERENCES` have their places listed.
    places: Iterator[Range]


class _Subject(NamedTuple):
    rows: Ints
    places_in: Callable[[int], Iterable[Range]]


def references(workspace: Workspace, path: Path, position: Position) -> ReferenceList | None:
    if workspace.language(path) == QUERIES:
        query = query_on(workspace, path, position.line)
        if query is None:
            return None
        found = answer(workspace.searched(path), query)
        return ReferenceList(found.total, (match.range for match in found.previews(MOST_REFERENCES)))
    subject = _subject(workspace, path, position)
    if subject is None:
        return None
    rows = workspace.by_path[path].index.in_file_order(subject.rows)
    return ReferenceList(len(rows), _places(subject, rows[:MOST_REFERENCES]))


def highlights(workspace: Workspace, path: Path, position: Position) -> Iterable[Range]:
    subject = _subject(workspace, path, position) if path in workspace.by_path else None
    if subject is None:
        return []
    corpus, rows = workspace.by_path[path], subject.rows
    rows = rows[corpus.index.are_in_documents(rows, [corpus.dataset.by_path[path].number])]
    nearest = np.argsort(np.abs(corpus.index.lines_of(rows) - position.line), kind="stable")[:_MOST_HIGHLIGHTED]
    return (where for where in _places(subject, np.sort(rows[nearest])) if where.path == path)


def _subject(workspace: Workspace, path: Path, position: Position) -> _Subject | None:
    if name := name_at(workspace, path, position):
        return _named(name)
    located = sample_at(workspace, path, position)
    span = located.selected(Range(path, position, position)) if located else None
    if located is None or span is None:
        return None
    found = located.occurrences(span)
    rows = found.rows()

    def places_in(row: int) -> Iterator[Range]:
        layout = located.corpus.dataset.layout(row)
        starts = found.starts[slice(*rows.searchsorted(np.array([row, row + 1], rows.dtype)))]
        return (layout.text(*found.span(start)) for start in starts.tolist())

    return _Subject(distinct(rows), places_in)


def _named(name: WrittenName) -> _Subject:
    def places_in(row: int) -> list[Range]:
        located = LocatedSample(name.corpus, row)
        written = [other.range for other in located.names() if (other.kind, other.text) == (name.kind, name.text)]
        return written or [located.layout.whole]

    return _Subject(name.corpus.index.rows_with(name.kind, name.text), places_in)


def _places(subject: _Subject, rows: Ints) -> Iterator[Range]:
    """A heading is a place of all the samples under it, and is given once."""
    last = None
    for row in rows.tolist():
        for where in subject.places_in(row):
            if where != last:
                yield (last := where)
