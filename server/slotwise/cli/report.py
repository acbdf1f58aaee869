"""`slotwise report`."""

import click

from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.progress import progress_bar
from slotwise.loading.discovery import ReadOptions, absolute
from slotwise.operations.auditing import QUICK_SAMPLES
from slotwise.operations.outputs import require_page
from slotwise.operations.reporting import report_on
from slotwise.text.atomic import write_files
from slotwise.text.ranges import shown_path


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
def command(paths: tuple[str, ...], output: str, title: str | None, audit: bool | None, reading: ReadOptions) -> None:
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
