"""What commands that read corpora share: their options, and saying what was read."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from slotwise.corpus.index import Index
from slotwise.formats.base import Fields
from slotwise.project.dataset import Dataset
from slotwise.project.discovery import ReadOptions, find_sources
from slotwise.project.outputs import without_earlier_output
from slotwise.project.snapshot import Snapshot, snapshot_of
from slotwise.project.source import Source
from slotwise.text.display import printable
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted, listed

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
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


def load(paths: Sequence[str], reading: ReadOptions, output: Path | None = None) -> Dataset:
    """All the paths as one corpus that can be edited, less what an earlier run wrote to `output`."""
    sources = find_sources(paths, reading)
    dataset = Dataset.load(without_earlier_output(sources, output) if output else sources)
    _announce(Snapshot.of(dataset), paths)
    return dataset


def load_to_read(paths: Sequence[str], reading: ReadOptions) -> Snapshot:
    """Like `load`, but a large corpus comes from the cache if it has not changed."""
    snapshot = snapshot_of(find_sources(paths, reading))
    _announce(snapshot, paths)
    return snapshot


def _announce(snapshot: Snapshot, paths: Sequence[str]) -> None:
    if len(snapshot.sources) > len(paths):
        note(f"Read {summary(snapshot.index, snapshot.sources)}.")
    if snapshot.unreadable:
        note(f"warning: left out {snapshot.unreadable}")


def note_read_only(sources: Iterable[Source]) -> None:
    if names := [shown_path(source.location) for source in sources if not source.is_editable]:
        note(f"Read-only, and so not changed: {listed(names, 3)}. `slotwise convert` makes a copy that can be.")


def summary(index: Index, sources: Iterable[Source]) -> str:
    """`5,120 samples in 6 rasa files`."""
    formats = Counter(source.format.name for source in sources for _ in source.paths)
    files = ", ".join(counted(number, f"{name} file") for name, number in formats.items())
    return f"{counted(len(index), 'sample')} in {files}"
