"""Run queries over the workspace, and serve `.nluq` files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import Workspace
from slotwise.lint.finding import Finding, Severity
from slotwise.query.checks import query_warnings, validate
from slotwise.query.functions import sort_order
from slotwise.query.search import Matches, search
from slotwise.stats.places import lines_by_document, runs
from slotwise.syntax.line import line_columns
from slotwise.syntax.printer import print_line
from slotwise.syntax.query import parse_query, parse_query_line
from slotwise.syntax.query_errors import QueryError
from slotwise.syntax.query_tree import Query, Remark
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range
from slotwise.text.wording import counted


class Preview(NamedTuple):
    """A match: where it is, its sample as a `.nlu` line, and the matched columns of that line."""

    range: Range
    text: str
    highlights: list[tuple[int, int]]


class Lens(NamedTuple):
    range: Range
    title: str
    query: str


@dataclass(frozen=True)
class QueryAnswer:
    """A query's matches in some corpora. It holds until the next edit."""

    query: Query
    parts: list[tuple[LiveCorpus, Matches]]

    @property
    def total(self) -> int:
        total = sum(len(matches) for _, matches in self.parts)
        return total if self.query.limit is None else min(total, self.query.limit)

    def warnings(self) -> list[Remark]:
        return _warnings(self.query, [corpus for corpus, _ in self.parts])

    def lines(self, limit: int) -> Iterator[tuple[Path, list[int]]]:
        """The lines on which matching samples start, in runs by file. They are far quicker to find than `previews`."""
        for corpus, _, rows in self._first(limit):
            for document, lines in lines_by_document(corpus.index, rows):
                yield corpus.sources[document].path, lines

    def previews(self, limit: int) -> Iterator[Preview]:
        for corpus, matches, rows in self._first(limit):
            for row in rows.tolist():
                line, layout = print_line(corpus.index.sample(row)), corpus.dataset.layout(row)
                found = [(start, end) for start, end in matches.highlights(row) if start < end]
                columns = line_columns(line)
                marked = [columns.of_text(*where) for where in found]
                yield Preview(layout.text(*found[0]) if found else layout.whole, line, marked)

    def _first(self, limit: int) -> Iterator[tuple[LiveCorpus, Matches, Ints]]:
        """The first matches, in runs by corpus. They go corpus by corpus unless the query sorts them."""
        if not (limit := min(limit, self.total)):
            return
        firsts = [(corpus.index, matches.rows[:limit]) for corpus, matches in self.parts]
        rows = np.concatenate([its_rows for _, its_rows in firsts])
        parts = np.repeat(np.arange(len(firsts)), [len(its_rows) for _, its_rows in firsts])
        chosen = sort_order(self.query.sort, firsts)[:limit] if self.query.sort else slice(limit)
        rows, parts = rows[chosen], parts[chosen]
        for first, last in runs(parts):
            corpus, matches = self.parts[parts[first]]
            yield corpus, matches, rows[first:last]


def answer(corpora: Sequence[LiveCorpus], query: str | Query) -> QueryAnswer:
    query = parse_query(query) if isinstance(query, str) else query
    validate(query)
    return QueryAnswer(query, [(corpus, search(corpus.index, query)) for corpus in corpora])


def query_on(workspace: Workspace, path: Path, line: int) -> Query | None:
    """The query on a line of a `.nluq` file, if it is sound."""
    parsed = _checked(workspace.buffers[path].file.lines[line])
    return parsed if isinstance(parsed, Query) else None


def query_findings(file: TextFile, corpora: Sequence[LiveCorpus] = ()) -> list[Finding]:
    path, findings = file.path, []
    for number, parsed in enumerate(map(_checked, file.lines)):
        if isinstance(parsed, Remark):
            where = Range.on_line(path, number, *parsed.columns)
            findings.append(Finding("syntax-error", Severity.ERROR, where, parsed.message))
        elif parsed:
            for remark in _warnings(parsed, corpora):
                where = Range.on_line(path, number, *remark.columns)
                findings.append(Finding("suspect-query", Severity.WARNING, where, remark.message))
    return findings


def lenses(workspace: Workspace, path: Path) -> Iterator[Lens]:
    file, corpora = workspace.buffers[path].file, workspace.searched(path)
    for number in range(len(file.lines)):
        if query := query_on(workspace, path, number):
            title = counted(answer(corpora, query).total, "match", "matches")
            yield Lens(file.line_range(number), title, query.source)


def _checked(line: str) -> Query | Remark | None:
    try:
        if query := parse_query_line(line):
            validate(query)
    except QueryError as error:
        return error.remark
    return query


def _warnings(query: Query, corpora: Sequence[LiveCorpus]) -> list[Remark]:
    if not corpora:  # With nothing loaded, every name would be unknown.
        return list(query.remarks)
    labels = [label for corpus in corpora for label in corpus.counts("slot")]
    intents = [intent for corpus in corpora for intent in corpus.counts("intent")]
    return query_warnings(query, labels, intents, [corpus.index for corpus in corpora])
