"""The commands that change files in place: `rename`, `rewrite` and `format`."""

import sys

import click

from slotwise.changing.draft import Draft, write_drafts
from slotwise.changing.plans import ChangePlan, plan_rename, plan_rewrite
from slotwise.cli.inputs import load, note, note_read_only, optional_paths_argument, paths_argument, read_options
from slotwise.cli.output import echo_diff
from slotwise.cli.query import checked_query, search_and_warn
from slotwise.corpus.sample import LabelKind
from slotwise.errors import SlotwiseError
from slotwise.loading.discovery import ReadOptions, absolute
from slotwise.loading.walk import is_excluded
from slotwise.query.rewrite import parse_replacement
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted, listed

_KINDS: dict[str, LabelKind] = {"slot": "slot", "intent": "intent", "entity": "slot"}
_write_option = click.option("--write", is_flag=True, help="Change the files. Without it, only print the diff.")


@click.command()
@click.argument("kind", type=click.Choice(list(_KINDS)))
@click.argument("old")
@click.argument("new")
@paths_argument
@_write_option
@read_options
def rename(kind: str, old: str, new: str, paths: tuple[str, ...], write: bool, reading: ReadOptions) -> None:
    """Rename a slot label or an intent. If NEW exists, the two are merged.

    `entity` is another word for `slot`. The settings, accepted findings and saved queries follow, and so does
    the rest of a Rasa project.
    """
    draft = Draft(load(paths, reading))
    plan = plan_rename(draft.dataset, _KINDS[kind], old, new, draft.file)
    note(*(f"`{after}` exists, so this merges `{before}` into it." for before, after in plan.merges.items()))
    _preview_or_write(draft, plan, write)


@click.command()
@click.argument("query")
@click.argument("replacement")
@paths_argument
@_write_option
@read_options
def rewrite(query: str, replacement: str, paths: tuple[str, ...], write: bool, reading: ReadOptions) -> None:
    """Change the annotations that a query matches. The words never change.

    REPLACEMENT is the matched words as they should be annotated. In it, * is any tokens and _ is one.

    \b
    slotwise rewrite '{ GENRE "* movie" }' '{ GENRE * } movie' data/
    slotwise rewrite '"my balance" -> transfer' '-> balance' data/
    """
    parsed, parsed_replacement = checked_query(query), parse_replacement(replacement)
    dataset = load(paths, reading)
    plan = plan_rewrite(dataset, search_and_warn(dataset.index, parsed), parsed_replacement)
    _preview_or_write(Draft(dataset), plan, write)


def _preview_or_write(draft: Draft, plan: ChangePlan, write: bool) -> None:
    draft.change(plan.samples, plan.edits)
    paths = [old.path for old, _ in draft.changed_files()]
    others = [shown_path(path) for path in paths if path not in draft.dataset.by_path]
    extent = f"{counted(plan.sample_count, 'sample')} in {counted(len(paths) - len(others), 'file')}"
    if others:
        extent += f", and also {listed(others, 5)}"
    if not plan.sample_count:
        note("Nothing to change.")
    elif write:
        write_drafts([draft])
        note(f"Changed {extent}.")
    else:
        echo_diff([draft])
        note(f"Would change {extent}. Add --write to apply this.")
    note(*(f"warning: {message}" for message in plan.notes))
    sys.exit(0 if plan.is_complete else 1)


@click.command()
@optional_paths_argument
@click.option("--check", is_flag=True, help="Only list the files that would change, and exit with 1 if any would.")
@click.option("--diff", is_flag=True, help="Like --check, but print the changes.")
@click.option("--force-exclude", is_flag=True, help="Leave a file under `exclude` alone, even if it is named.")
@read_options
def format(paths: tuple[str, ...], check: bool, diff: bool, force_exclude: bool, reading: ReadOptions) -> None:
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
