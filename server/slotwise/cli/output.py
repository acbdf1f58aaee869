"""Colour, diffs and bulk output."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

import click

from slotwise.changing.draft import Draft
from slotwise.text.display import printable

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def colour_wanted() -> bool:
    return not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty())


def paint(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    return click.style(text, fg=colour, bold=bold or None, dim=dim or None) if colour_wanted() else text


def echo_lines(lines: Iterable[str]) -> None:
    remaining = iter(lines)
    while batch := list(islice(remaining, 1000)):
        click.echo("\n".join(batch), color=True)


def json_list(records: Iterable[object]) -> Iterator[str]:
    """The lines of a JSON array with one record to a line, which is never all in memory."""
    yield "["
    lines = ("  " + json.dumps(record, ensure_ascii=False) for record in records)
    for line, following in pairwise(chain(lines, [None])):
        yield f"{line}{',' if following else ''}"
    yield "]"


def echo_diff(drafts: Sequence[Draft]) -> None:
    """Byte for byte where it is piped, so that `git apply -p0` takes it."""
    diff = "".join(draft.diff() for draft in drafts)
    if colour_wanted() or sys.stdout.isatty():
        lines = (printable(line.removesuffix("\r")) for line in diff.split("\n")[:-1])
        echo_lines(paint(line, _DIFF_COLOURS.get(line[:1])) for line in lines)
    else:
        click.echo(diff.encode("utf-8", "surrogatepass"), nl=False)
