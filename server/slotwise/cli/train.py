"""`slotwise train`."""

import os
import time
from pathlib import Path
from typing import Any

import click

from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.progress import progress_bar
from slotwise.errors import SlotwiseError
from slotwise.loading.discovery import ReadOptions
from slotwise.model import storage
from slotwise.model.training import train
from slotwise.operations.training import training_data
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted


@click.command()
@paths_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The model's folder.",
)
@click.option("--model", "kind", type=click.Choice(["fast", "transformer"]), help="The tagger. By default, fast.")
@click.option("--seed", type=click.IntRange(0, (1 << 32) - 1), metavar="N", help="The same seed gives the same model.")
@click.option("--epochs", type=click.IntRange(1), metavar="N", help="Passes over the corpus.")
@click.option("--robust", type=click.Choice(["off", "on", "auto"]), help="Use placeholders for long values.")
@click.option("--encoder", metavar="NAME", help="small, multilingual, base, a Hugging Face name or a folder.")
@click.option("--intent-feature", type=click.Choice(["none", "text", "concatenate", "add", "transform"]))
@click.option("--pooling", type=click.Choice(["sum", "mean"]), help="How to join the vectors of the intent's name.")
@click.option("--split-camel-case/--keep-camel-case", default=None, help="Split the intent's name into words.")
@click.option("--crf/--no-crf", default=None, help="Learn transitions between tags.")
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]))
@read_options
def command(paths: tuple[str, ...], output: Path, reading: ReadOptions, **flags: Any) -> None:
    """Train a tagger. A dev split is used for early stopping and calibration. A test split is left out.

    Options override `[model]` in the settings. Those from --encoder to --device are only for `transformer`.

    \b
    slotwise train data/ -o model
    slotwise train data/ -o model --model transformer --encoder multilingual
    """
    _check_writable(output)
    dataset = load(paths, reading)
    data = training_data(dataset, dataset.index.rows(), flags)
    del dataset
    note(*(f"Left out {counted(count, 'sample')} {which}." for which, count in data.left_out.items() if count))
    if data.warning:
        note(f"warning: {data.warning}")
    options, started = data.options, time.monotonic()
    with progress_bar() as report:
        tagger = train(data.samples, options, data.dev, report)
    storage.save(tagger, output)
    slots = {label for label, _ in tagger.labels.kinds}
    labels = f"{counted(len(tagger.labels.intents), 'intent')}, {counted(len(slots), 'slot label')}"
    seconds = time.monotonic() - started
    note(f"Trained `{options.kind}` on {counted(len(data.samples), 'sample')} ({labels}) in {seconds:.1f} s.")
    note(f"Saved in {shown_path(output)}.")
    if options.robust == "auto":
        note(f"The robust pipeline is {tagger.options.robust}, because that scored better on held-out samples.")


def _check_writable(folder: Path) -> None:
    """Fail before the long wait, not after it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise SlotwiseError(f"{shown_path(folder)}: cannot write: {shown_path(nearest)} is not a writable folder.")
