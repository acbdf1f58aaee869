"""`slotwise convert`."""

import click

from slotwise.cli.inputs import describe_reading, note, paths_argument, read_options
from slotwise.cli.output import force_option
from slotwise.errors import SlotwiseError
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, absolute, find_inputs
from slotwise.operations.convert import export, target_format
from slotwise.operations.outputs import without_earlier_output, write_outputs
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted


@click.command("convert")
@paths_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="A file, a folder for `seq`, or `-` to print.")
@click.option("--to", "target", metavar="FORMAT", help="The output's format. By default, its name tells.")
@click.option("--lossy", is_flag=True, help="Write even if some samples change or are left out.")
@force_option
@read_options
def command(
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
