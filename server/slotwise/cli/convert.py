"""`slotwise convert`."""

import click

from slotwise.cli.inputs import note, paths_argument, read_options, summary
from slotwise.errors import SlotwiseError
from slotwise.project.convert import converted, target_format
from slotwise.project.dataset import Dataset
from slotwise.project.discovery import ReadOptions, absolute, find_sources
from slotwise.text.atomic import write_files
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted


@click.command("convert")
@paths_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="A file, a folder for `seq`, or `-` to print.")
@click.option("--to", "target", metavar="FORMAT", help="The output's format. By default, its name tells.")
@click.option("--lossy", is_flag=True, help="Write even if some samples change or are left out.")
@read_options
def command(paths: tuple[str, ...], output: str, target: str | None, lossy: bool, reading: ReadOptions) -> None:
    """Write a corpus in another format.

    Stops, and writes nothing, if a sample cannot be read or the format cannot hold it as it is.
    """
    path, prints = absolute(output), output == "-"
    format, _ = target_format(path, target or ("nlu" if prints else None))
    dataset = Dataset.load(find_sources(paths, reading))
    result = converted(dataset, path, format.name, lossy=lossy)
    if not prints:
        write_files(result.contents)
    elif len(result.contents) == 1:
        click.echo(result.contents[path], nl=False)
    else:
        raise SlotwiseError(f"The {format.name} format is several files. Name a folder with `-o`.")
    note(f"Read {summary(dataset.index, dataset.sources)}.")
    for message in result.notes:
        note(message)
    if not prints:
        note(f"Wrote {counted(result.sample_count, 'sample')} to {shown_path(path)} as {format.name}.")
