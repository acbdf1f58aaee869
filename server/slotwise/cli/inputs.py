"""What commands that read corpora share: their options, and saying what was read."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import click

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.project.dataset import Dataset
from slotwise.project.discovery import ReadOptions, find_sources
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted

_FIELD_HELP = {
    "text": "the text",
    "intent": "the intent",
    "slots": "the character spans",
    "tokens": "the tokens",
    "tags": "the tags",
}

paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH...")


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--from` and the field flags, and passes them on as one argument, `reading`."""

    @functools.wraps(command)
    def with_reading(*, source_format: str | None, **arguments: Any) -> None:
        fields = Fields(**{name: arguments.pop(f"{name}_field") for name in _FIELD_HELP})
        command(reading=ReadOptions(source_format, fields), **arguments)

    for name, what in reversed(_FIELD_HELP.items()):
        click.option(f"--{name}-field", metavar="NAME", help=f"The field or column that holds {what}.")(with_reading)
    return click.option("--from", "source_format", metavar="FORMAT", help="The input's format.")(with_reading)


def note(message: str) -> None:
    click.echo(message, err=True)


def load(paths: Iterable[str], reading: ReadOptions) -> Dataset:
    """All the paths as one corpus. Says what it read from folders, and what it could not read."""
    paths = list(paths)
    dataset = Dataset.load(find_sources(paths, reading))
    if len(dataset.documents) > len(paths):
        note(f"Read {summary(dataset)}.")
    if unreadable := dataset.unreadable():
        first = unreadable[0]
        place = f"{shown_path(first.range.path)}:{first.range.start.line + 1}"
        more = f" ({len(unreadable) - 1:,} more; `slotwise check` lists them)" if unreadable[1:] else ""
        message = f"{place}: {first.message}{more}"
        if not len(dataset.index):
            raise SlotwiseError(message)
        note(f"warning: left out {message}")
    return dataset


def summary(dataset: Dataset) -> str:
    """`5,120 samples in 6 rasa files`."""
    formats = Counter(document.source.format.name for document in dataset.documents for _ in document.source.paths)
    files = ", ".join(counted(number, f"{name} file") for name, number in formats.items())
    return f"{counted(len(dataset.index), 'sample')} in {files}"
