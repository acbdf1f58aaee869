"""`slotwise split`."""

from collections import Counter

import click

from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.output import force_option
from slotwise.corpus.columns import SPLITS
from slotwise.corpus.sample import Split
from slotwise.errors import SlotwiseError
from slotwise.formats.registry import format_named
from slotwise.loading.discovery import ReadOptions, absolute
from slotwise.operations.convert import export
from slotwise.operations.outputs import write_outputs
from slotwise.operations.splitting import split_samples
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted

_SHARE = click.FloatRange(0, 1, max_open=True)


@click.command()
@paths_argument
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder for train, dev and test.")
@click.option("--dev", type=_SHARE, default=0.1, show_default=True, help="The share of development data.")
@click.option("--test", type=_SHARE, default=0.1, show_default=True, help="The share of test data.")
@click.option("--seed", default=0, show_default=True)
@click.option("--resplit", is_flag=True, help="Mix the existing dev and test samples with the rest, and split afresh.")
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
    resplit: bool,
    target: str | None,
    lossy: bool,
    force: bool,
    reading: ReadOptions,
) -> None:
    """Split a corpus by intent and slot label. Near copies stay together, and training gets every label.

    A dev or a test split that the corpus already has stays as it is.
    """
    if dev + test >= 1:
        raise SlotwiseError("--dev and --test leave nothing for training.")
    dataset = load(paths, reading, absolute(output))
    if not len(dataset.index):
        raise SlotwiseError("There are no samples to split.")
    own = dataset.documents[0].source.format
    format = format_named(target) if target else own if own.writer else format_named("nlu")
    suffix = ((format.writer and format.writer.suffixes) or format.suffixes)[0]

    sizes = Counter(SPLITS[split] for split in dataset.index.by_row.split.tolist())
    wanted: dict[Split, float] = {"test": test, "dev": dev}
    kept = [] if resplit else [split for split in wanted if sizes[split]]
    if sum(sizes[split] for split in kept) == len(dataset.index):
        raise SlotwiseError("All samples are dev or test data. Pass `--resplit` to make training data from them.")
    shares: dict[Split, float] = {split: wanted[split] for split in ("dev", "test") if split not in kept}
    shares = {"train": 1 - sum(shares.values()), **shares}

    parts = {}
    for split, rows in split_samples(dataset.index, shares, seed, kept).items():
        path = absolute(output) / (split + suffix)
        if len(rows):
            parts[path] = rows
        elif path.exists():
            raise SlotwiseError(
                f"{shown_path(path)}: this run makes no {split} split, and the old one would leak. Remove it."
            )
        elif shares[split]:
            note(f"warning: there are too few samples to make a {split} split.")
        if split in kept:
            note(f"The existing {split} split stays. `--resplit` makes a new one.")
        if split in kept and (moved := len(rows) - sizes[split]):
            note(f"Moved {counted(moved, 'training sample')} there too, because the {split} split has the same words.")
    result = export(dataset, parts, format.name, lossy=lossy)
    write_outputs(result.contents, dataset.by_path, force=force, option="--force")
    note(*(f"{shown_path(path)}: {counted(count, 'sample')}" for path, count in result.sample_counts.items()))
    note(*result.notes)
