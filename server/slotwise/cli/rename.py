"""`slotwise rename`."""

import click

from slotwise.changing.draft import Draft
from slotwise.changing.references import references
from slotwise.changing.renaming import Rename
from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.output import preview_or_write, write_option
from slotwise.corpus.sample import LabelKind
from slotwise.loading.discovery import ReadOptions

_KINDS: dict[str, LabelKind] = {"slot": "slot", "intent": "intent", "entity": "slot"}


@click.command()
@click.argument("kind", type=click.Choice(list(_KINDS)))
@click.argument("old")
@click.argument("new")
@paths_argument
@write_option
@read_options
def command(kind: str, old: str, new: str, paths: tuple[str, ...], write: bool, reading: ReadOptions) -> None:
    """Rename a slot label or an intent. If NEW exists, the two are merged.

    `entity` is another word for `slot`. The settings, accepted findings and saved queries follow, and so does
    the rest of a Rasa project.
    """
    dataset = load(paths, reading)
    index, draft = dataset.index, Draft(dataset)
    change = Rename.of(index, _KINDS[kind], old, new)
    known = index.name_counts(change.kind)
    for before, after in change.names.items():
        if after in known:
            note(f"`{after}` exists, so this merges `{before}` into it.")
    found = references(dataset, change, draft.file)
    others = found.further_labels.difference(map(dataset.place, change.rows.tolist()))
    samples = len(change.rows) + sum(path in dataset.by_path for path, _ in others)
    draft.change(change.changes(), found.edits)
    preview_or_write(draft, samples, write=write)
    for message in found.notes:
        note(f"warning: {message}")
    if not found.is_complete:
        raise click.exceptions.Exit(1)
