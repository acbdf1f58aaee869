"""`slotwise format`."""

import sys

import click

from slotwise.changing.draft import Draft, write_drafts
from slotwise.cli.inputs import load, note, note_read_only, optional_paths_argument, read_options
from slotwise.cli.output import echo_diff
from slotwise.errors import SlotwiseError
from slotwise.loading.discovery import ReadOptions, absolute
from slotwise.loading.walk import is_excluded
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted


@click.command()
@optional_paths_argument
@click.option("--check", is_flag=True, help="Only list the files that would change, and exit with 1 if any would.")
@click.option("--diff", is_flag=True, help="Like --check, but print the changes.")
@click.option("--force-exclude", is_flag=True, help="Leave a file under `exclude` alone, even if it is named.")
@read_options
def command(paths: tuple[str, ...], check: bool, diff: bool, force_exclude: bool, reading: ReadOptions) -> None:
    """Give markup its canonical spacing. No sample changes, and comments and broken lines stay as they are."""
    if "-" in paths:
        raise SlotwiseError("Standard input cannot be formatted in place. Name a file.")
    if force_exclude and paths and not (paths := tuple(path for path in paths if not is_excluded(absolute(path)))):
        note("All these files are listed under `exclude`, so nothing was formatted.")
        return
    dataset = load(paths or ["."], reading)
    note_read_only(dataset.sources)
    draft = Draft(dataset)
    draft.change({}, [edit for doc in dataset.documents if doc.source.is_editable for edit in doc.reader.formatting()])
    changed = [old.path for old, _ in draft.changed_files()]
    if diff:
        echo_diff([draft])
    elif check:
        click.echo("".join(f"{shown_path(path)}\n" for path in changed), nl=False)
    else:
        write_drafts([draft])
    note(f"{'Would format' if check or diff else 'Formatted'} {counted(len(changed), 'file')}.")
    sys.exit(1 if changed and (check or diff) else 0)
