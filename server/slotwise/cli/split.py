"""`slotwise split`."""

from pathlib import Path

import click

from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.output import force_option
from slotwise.corpus.lazy import Lazy
from slotwise.corpus.sample import Split
from slotwise.errors import SlotwiseError
from slotwise.formats.registry import format_named
from slotwise.project.convert import besides_samples, prepare
from slotwise.project.discovery import ReadOptions, absolute
from slotwise.project.outputs import write_outputs
from slotwise.project.splitting import split_samples
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted

_SHARE = click.FloatRange(0, 1, max_open=True)


@click.command()
@paths_argument
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder for train, dev and test.")
@click.option("--dev", type=_SHARE, default=0.1, show_default=True, help="The share of development data.")
@click.option("--test", type=_SHARE, default=0.1, show_default=True, help="The share of test data.")
@click.option("--seed", default=0, show_default=True)
@click.option("--to", "target", metavar="FORMAT", help="The format to write. By default the input's, or else nlu.")
@click.option("--lossy", is_flag=True, help="Go on although some samples cannot be read or written whole.")
@force_option
@read_options
def command(
    paths: tuple[str, ...],
    output: str,
    dev: float,
    test: float,
    seed: int,
    target: str | None,
    lossy: bool,
    force: bool,
    reading: ReadOptions,
) -> None:
    """Split a corpus by intent and slot label. Near copies stay together, and training gets every label."""
    if dev + test >= 1:
        raise SlotwiseError("--dev and --test leave nothing for training.")
    dataset = load(paths, reading, absolute(output))
    if dataset.unreadable() and not lossy:
        raise SlotwiseError("Some samples cannot be read. Mend them, or pass `--lossy` to leave them out.")
    if not len(dataset.index):
        raise SlotwiseError("There are no samples to split.")
    own = dataset.documents[0].source.format
    format = format_named(target) if target else own if own.writer else format_named("nlu")
    suffix = ((format.writer and format.writer.suffixes) or format.suffixes)[0]
    shares: dict[Split, float] = {"train": 1 - dev - test, "dev": dev, "test": test}
    contents: dict[Path, bytes] = {}
    notes = []
    for split, rows in split_samples(dataset.index, shares, seed).items():
        path = absolute(output) / (split + suffix)
        if not len(rows) and path.exists():
            raise SlotwiseError(
                f"{shown_path(path)}: this run makes no {split} split, and the old one would leak. Remove it."
            )
        if shares[split] and not len(rows):
            notes.append(f"warning: there are too few samples to make a {split} split.")
        elif shares[split]:
            prepared = prepare(Lazy(dataset.index.sample, rows), path, format.name, lossy=lossy)
            contents |= prepared.contents
            notes += [*prepared.notes, f"{shown_path(path)}: {counted(prepared.sample_count, 'sample')}"]
    write_outputs(contents, dataset.by_path, force=force, option="--force")
    if behind := besides_samples(dataset):
        notes.append(f"Left behind: {', '.join(behind)}.")
    note("\n".join(notes))
