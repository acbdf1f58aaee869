"""`slotwise rename`."""

import click

from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.output import preview_or_write, write_option
from slotwise.corpus.sample import LabelKind
from slotwise.project.discovery import ReadOptions
from slotwise.project.draft import Draft
from slotwise.query.rename import rename


@click.command()
@click.argument("kind", type=click.Choice(["slot", "intent"]))
@click.argument("old")
@click.argument("new")
@paths_argument
@write_option
@read_options
def command(kind: LabelKind, old: str, new: str, paths: tuple[str, ...], write: bool, reading: ReadOptions) -> None:
    """Rename a slot label or an intent. If NEW exists, the two are merged."""
    dataset = load(paths, reading)
    index = dataset.index
    changes = {row: sample for row, sample in rename(index, kind, old, new).items() if sample != index.sample(row)}
    if changes and new in (index.label_counts() if kind == "slot" else index.intent_counts()):
        note(f"`{new}` exists, so this merges `{old}` into it.")
    draft = Draft(dataset)
    draft.change(changes)
    preview_or_write(draft, len(changes), write=write)
