"""`slotwise rewrite`."""

from collections import defaultdict

import click

from slotwise.changing.draft import Draft
from slotwise.changing.mentions.unread import unread_lines, unread_note
from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.output import preview_or_write, write_option
from slotwise.cli.query import checked_query, search_and_warn
from slotwise.loading.discovery import ReadOptions
from slotwise.query.rewrite import literals, parse_replacement, rewrite
from slotwise.text.display import printable
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted, listed


@click.command()
@click.argument("query")
@click.argument("replacement")
@paths_argument
@write_option
@read_options
def command(query: str, replacement: str, paths: tuple[str, ...], write: bool, reading: ReadOptions) -> None:
    """Change the annotations that a query matches. The words never change.

    REPLACEMENT is the matched words as they should be annotated. In it, * is any tokens and _ is one.

    \b
    slotwise rewrite '{ GENRE "* movie" }' '{ GENRE * } movie' data/
    slotwise rewrite '"my balance" -> transfer' '-> balance' data/
    """
    parsed, parsed_replacement = checked_query(query), parse_replacement(replacement)
    dataset = load(paths, reading)
    result = rewrite(search_and_warn(dataset.index, parsed), parsed_replacement)
    places = defaultdict(list)
    for row, reason in result.skipped.items():
        path, line = dataset.place(row)
        places[reason].append(f"{shown_path(path)}:{line + 1}")
    unread = unread_lines(dataset, literals(parsed))
    draft = Draft(dataset)
    draft.change(result.changes)
    preview_or_write(draft, len(result.changes), write=write)
    for reason, where in places.items():
        note(f"warning: left {counted(len(where), 'sample')} alone because {printable(reason)}: {listed(where, 3)}")
    if unread:
        note(f"warning: {unread_note(unread, 'a match', 'rewrite')}")
        raise click.exceptions.Exit(1)
