"""The commands that write new files: `convert`, `split` and `report`."""

from collections import Counter

import click

from slotwise.cli.inputs import describe_reading, load, note, paths_argument, read_options
from slotwise.cli.progress import progress_bar
from slotwise.corpus.sample import Split
from slotwise.errors import SlotwiseError
from slotwise.formats.registry import format_named
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, absolute, find_inputs
from slotwise.operations.auditing import QUICK_SAMPLES
from slotwise.operations.convert import export, target_format
from slotwise.operations.outputs import require_page, without_earlier_output, write_outputs
from slotwise.operations.reporting import report_on
from slotwise.operations.splitting import split_samples
from slotwise.text.atomic import write_files
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted

_SHARE = click.FloatRange(0, 1, max_open=True)
_force_option = click.option("--force", is_flag=True, help="Replace an output that holds something else.")


@click.command()
@paths_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="A file, a folder for `seq`, or `-` to print.")
@click.option("--to", "target", metavar="FORMAT", help="The output's format. By default, its name tells.")
@click.option("--lossy", is_flag=True, help="Write even if some samples change or are left out.")
@_force_option
@read_options
def convert(
    paths: tuple[str, ...], output: str, target: str | None, lossy: bool, force: bool, reading: ReadOptions
) -> None:
    """Write a corpus in another format.

    Stops, and writes nothing, if a sample cannot be read, if the format cannot hold it as it is, or if the
    output exists and holds something else than an earlier run left there.
    """
    path, prints = absolute(output), output == "-"
    format, _ = target_format(path, target or ("nlu" if prints else None))
    dataset = Dataset.load(without_earlier_output(find_inputs(paths, reading), path))
    describe_reading(dataset, reading, "Read")
    result = export(dataset, {path: dataset.index.rows()}, format.name, lossy=lossy)
    if not prints:
        write_outputs(result.contents, dataset.by_path, force=force, option="--force")
    elif len(result.contents) == 1:
        click.echo(result.contents[path], nl=False)
    else:
        raise SlotwiseError(f"The {format.name} format is several files. Name a folder with `-o`.")
    note(*result.notes)
    if not prints:
        note(f"Wrote {counted(result.sample_counts[path], 'sample')} to {shown_path(path)} as {format.name}.")


@click.command()
@paths_argument
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder for train, dev and test.")
@click.option("--dev", type=_SHARE, default=0.1, show_default=True, help="The share of development data.")
@click.option("--test", type=_SHARE, default=0.1, show_default=True, help="The share of test data.")
@click.option("--seed", default=0, show_default=True)
@click.option("--resplit", is_flag=True, help="Mix the existing dev and test samples with the rest, and split afresh.")
@click.option("--to", "target", metavar="FORMAT", help="The format to write. By default the input's, or else nlu.")
@click.option("--lossy", is_flag=True, help="Go on although some samples cannot be read or written whole.")
@_force_option
@read_options
def split(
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

    sizes = Counter(map(dataset.index.split_of, dataset.index.rows().tolist()))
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


@click.command()
@paths_argument
@click.option("-o", "--output", required=True, metavar="FILE.html", help="Where to write; - is standard output.")
@click.option("--title", help="The page's heading. By default, the names of the paths.")
@click.option(
    "--audit/--no-audit",
    default=None,
    help=f"Look for wrong labels in all samples, or in none. By default, in {QUICK_SAMPLES:,} at most.",
)
@read_options
def report(paths: tuple[str, ...], output: str, title: str | None, audit: bool | None, reading: ReadOptions) -> None:
    """Write one HTML page that says what to fix, with charts of every slot and intent. It works offline."""
    target = absolute(output)
    if output != "-":
        require_page(target)
    dataset, title = load(paths, reading), title or ", ".join(absolute(path).name for path in paths)
    with progress_bar() as on_progress:
        page = report_on(dataset, dataset.index.rows(), title, audit=audit, on_progress=on_progress)
    if output == "-":
        click.echo(page)
    else:
        write_files({target: page.encode()})
        note(f"Wrote {shown_path(target)}.")
