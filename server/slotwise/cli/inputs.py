"""What commands that read corpora share: their options, and saying what was read."""

import functools
import glob
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from slotwise.formats.base import Fields
from slotwise.loading import files_read
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, find_inputs
from slotwise.loading.skipped import Importance, Skipped
from slotwise.loading.snapshot import Snapshot, snapshot_of
from slotwise.loading.source import Inputs, Source
from slotwise.operations.outputs import without_earlier_output
from slotwise.text.display import printable
from slotwise.text.ranges import shown_path
from slotwise.text.wording import listed

_FIELD_HELP = {
    "text": "the text",
    "intent": "the intent. Give `none` if there is none, or several 0/1 columns with commas",
    "slots": "the character spans. Give `none` if there are none",
    "tokens": "the tokens",
    "tags": "the tags",
}


def _expanded(_context: click.Context, _parameter: click.Parameter, paths: tuple[str, ...]) -> tuple[str, ...]:
    """Shells on Windows leave wildcards to the program."""
    if sys.platform == "win32":
        return tuple(found for path in paths for found in sorted(glob.glob(path)) or [path])  # noqa: PTH207
    return paths


paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH...", callback=_expanded)
optional_paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...", callback=_expanded)


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags that say how to read the input, and passes them on as one argument, `reading`."""

    @functools.wraps(command)
    def with_reading(*, source_format: str | None, tracked: bool, verbose: bool, **arguments: Any) -> None:
        fields = Fields(**{name: arguments.pop(f"{name}_field") for name in _FIELD_HELP})
        command(reading=ReadOptions(source_format, fields, tracked, verbose), **arguments)

    click.option("-v", "--verbose", is_flag=True, help="List each file that is read or skipped.")(with_reading)
    click.option("--tracked", is_flag=True, help="In folders, read only the files that Git tracks.")(with_reading)
    for name, what in reversed(_FIELD_HELP.items()):
        click.option(f"--{name}-field", metavar="NAME", help=f"The field or column that holds {what}.")(with_reading)
    return click.option("--from", "source_format", metavar="FORMAT", help="The input's format.")(with_reading)


def note(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


def load(paths: Sequence[str], reading: ReadOptions, output: Path | None = None) -> Dataset:
    """All the paths as one corpus that can be edited, less what an earlier run wrote to `output`."""
    inputs = find_inputs(paths, reading)
    dataset = Dataset.load(without_earlier_output(inputs, output) if output else inputs)
    _announce(Snapshot.of(dataset), inputs, paths, reading)
    return dataset


def load_to_read(paths: Sequence[str], reading: ReadOptions) -> Snapshot:
    """Like `load`, but a large corpus comes from the cache if it has not changed."""
    inputs = find_inputs(paths, reading)
    snapshot = snapshot_of(inputs.sources)
    _announce(snapshot, inputs, paths, reading)
    return snapshot


def _announce(snapshot: Snapshot, inputs: Inputs, paths: Sequence[str], reading: ReadOptions) -> None:
    if len(snapshot.files) > len(paths) or reading.verbose:
        note(f"Read {files_read.summary(snapshot.files)}.")
    _note_details(snapshot.files, inputs.skipped, inputs.restored, reading)
    if snapshot.unreadable:
        note(f"warning: left out {snapshot.unreadable}")


def describe_reading(dataset: Dataset, reading: ReadOptions, lead: str, *, as_findings: bool = False) -> None:
    """`as_findings` says that the skipped files that look like training data are reported elsewhere."""
    files = files_read.files_read(dataset)
    note(f"{lead} {files_read.summary(files)}.")
    skipped = [
        each for each in dataset.skipped if not as_findings or reading.verbose or each.importance < Importance.DATA
    ]
    _note_details(files, skipped, dataset.restored, reading)


def _note_details(
    files: Sequence[files_read.FileRead], skipped: Sequence[Skipped], restored: Sequence[Path], reading: ReadOptions
) -> None:
    if reading.verbose:
        note(*files_read.full_listing(files, skipped))
    note(*files_read.notes_on_reading(files, () if reading.verbose else skipped, restored))


def note_read_only(sources: Iterable[Source]) -> None:
    if names := [shown_path(source.location) for source in sources if not source.is_editable]:
        note(f"Read-only, and so not changed: {listed(names, 3)}. `slotwise convert` makes a copy that can be.")
