"""`slotwise query`."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from slotwise.cli.inputs import load_to_read, note, paths_argument, read_options
from slotwise.cli.output import colour_wanted, echo_lines, json_list, paint
from slotwise.corpus.index import Index
from slotwise.loading.discovery import ReadOptions
from slotwise.loading.snapshot import Snapshot
from slotwise.query.checks import query_warnings, validate
from slotwise.query.search import Matches, group_counts, search
from slotwise.syntax.line import line_columns
from slotwise.syntax.printer import print_line
from slotwise.syntax.query import parse_query
from slotwise.syntax.query_errors import with_caret
from slotwise.syntax.query_tree import Query
from slotwise.text.display import printable, width
from slotwise.text.ranges import relative_path, shown_path

_CONTEXT_WIDTH = 40


@click.command()
@click.argument("query")
@paths_argument
@click.option("--count", is_flag=True, help="Print only the number of matching samples.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["lines", "concordance", "nlu", "json"]),
    default="lines",
    help="Print each sample with its file and line, each match in its context, plain .nlu lines, or JSON.",
)
@click.option(
    "--group-by",
    metavar="WHAT",
    help="Count by `intent`, `match` (the matched words), `slot:LABEL` (a slot's values) or `@FIELD`.",
)
@read_options
def command(
    query: str, paths: tuple[str, ...], count: bool, output: str, group_by: str | None, reading: ReadOptions
) -> None:
    """Search a corpus. The exit status is 1 if nothing matches.

    \b
    slotwise query '"from { SRC * } to { DST * }" -> transfer' data/
    slotwise query '{ AMOUNT * } > 1' data/ --count
    slotwise query '@language = de' data/ --group-by @annotator
    """
    parsed = checked_query(query)
    corpus = load_to_read(paths, reading)
    matches = search_and_warn(corpus.index, parsed)
    if count:
        click.echo(len(matches))
    elif group_by:
        groups = group_counts(matches, group_by).most_common()
        if output == "json":
            click.echo(json.dumps([{"value": name, "count": number} for name, number in groups], ensure_ascii=False))
        else:
            echo_lines(f"{number:>7,}  {printable(name)}" for name, number in groups)
    else:
        views = {"lines": _lines, "concordance": _concordance, "nlu": _nlu, "json": _json}
        echo_lines(views[output](corpus, matches))
    sys.exit(0 if len(matches) else 1)


def checked_query(source: str) -> Query:
    """Parse first, so that a typo is reported before a large corpus loads."""
    query = parse_query(source)
    validate(query)
    return query


def search_and_warn(index: Index, query: Query) -> Matches:
    labels, intents = list(index.name_counts("slot")), list(index.name_counts("intent"))
    for remark in query_warnings(query, labels, intents, [index]):
        note(*f"warning: {with_caret(query.source, remark)}".rsplit("\n", 2))
    return search(index, query)


def _placed(
    corpus: Snapshot, matches: Matches, name_of: Callable[[Path], str] = shown_path
) -> Iterator[tuple[int, str, int]]:
    names = list(map(name_of, corpus.paths))
    for row in matches.rows.tolist():
        yield row, names[corpus.index.document_of(row)], corpus.index.line_of(row) + 1


def _lines(corpus: Snapshot, matches: Matches) -> Iterator[str]:
    colour = colour_wanted()
    for row, path, line in _placed(corpus, matches):
        text = print_line(corpus.index.sample(row))
        if colour:
            yield f"{paint(path, 'magenta')}:{paint(str(line), 'green')}: {_highlighted(text, matches.highlights(row))}"
        else:
            yield f"{path}:{line}: {printable(text)}"


def _highlighted(line: str, ranges: list[tuple[int, int]]) -> str:
    columns = line_columns(line)
    parts, done = [], 0
    for first, last in (columns.of_text(start, end) for start, end in ranges if start < end):
        parts += [printable(line[done:first]), paint(printable(line[first:last]), "red", bold=True)]
        done = last
    return "".join(parts) + printable(line[done:])


def _concordance(corpus: Snapshot, matches: Matches) -> Iterator[str]:
    for row, path, line in _placed(corpus, matches):
        text = corpus.index.texts[row]
        for start, end in matches.subjects(row) or [(0, 0)]:
            left, middle, right = (printable(part) for part in (text[:start], text[start:end], text[end:]))
            left, right = left[-_CONTEXT_WIDTH:], right[:_CONTEXT_WIDTH]
            while width(left) > _CONTEXT_WIDTH:
                left = left[1:]
            before, after = _CONTEXT_WIDTH - width(left), _CONTEXT_WIDTH + 20 - width(middle + right)
            match = paint(middle, "red", bold=True)
            yield f"{' ' * before}{left} {match} {right}{' ' * after} {paint(f'{path}:{line}', dim=True)}"


def _nlu(corpus: Snapshot, matches: Matches) -> Iterator[str]:
    return map(print_line, corpus.index.samples(matches.rows))


def _json(corpus: Snapshot, matches: Matches) -> Iterator[str]:
    placed = _placed(corpus, matches, relative_path)
    return json_list(corpus.index.sample(row).to_json() | {"path": path, "line": line} for row, path, line in placed)
