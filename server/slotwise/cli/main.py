"""The `slotwise` command: finds the subcommand, and turns errors into messages."""

import importlib
import io
import sys
from typing import Any

import click

from slotwise.corpus.large import collect_rarely
from slotwise.errors import SlotwiseError
from slotwise.text.display import printable

# Summaries stand here so that `--help` imports no command.
COMMANDS = {
    "check": "Find inconsistent annotations, and fix them.",
    "audit": "Rank samples by how likely their labels are wrong.",
    "query": "Search a corpus.",
    "rewrite": "Change the annotations that a query matches.",
    "rename": "Rename or merge a slot label or an intent.",
    "stats": "Measure a corpus, an intent or a slot.",
    "report": "Write one HTML page with charts.",
    "convert": "Write a corpus in another format.",
    "format": "Give markup its canonical spacing.",
    "split": "Make stratified splits with no leaks.",
    "train": "Train a tagger on a corpus.",
    "tag": "Annotate plain text with a trained tagger.",
    "evaluate": "Score a tagger against annotated samples.",
    "fetch": "Download a public corpus, or list them.",
    "explain": "Show a rule's page, or list the rules.",
    "server": "Run the language server on standard input and output.",
}
# The other commands have a module of their own.
_SHARED_MODULES = {
    "changes": ("rename", "rewrite", "format"),
    "exports": ("convert", "split", "report"),
    "tools": ("fetch", "explain", "server"),
}


class _CouldNotRun(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows, click would take the queries `*` and `~"word"` for paths.
        return super().main(*arguments, **{"windows_expand_args": False, **options})

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        shared = next((module for module, names in _SHARED_MODULES.items() if cmd_name in names), None)
        module = importlib.import_module(f"slotwise.cli.{shared or cmd_name}")
        command: click.Command = getattr(module, cmd_name if shared else "command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # `-> intent` is a query or a replacement and no option. Both ignore a leading space.
        return super().resolve_command(ctx, [f" {arg}" if arg.startswith("->") else arg for arg in args])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        collect_rarely()
        try:
            return super().invoke(ctx)
        except SlotwiseError as error:
            raise _CouldNotRun("\n".join(map(printable, error.lines))) from None
        except BrokenPipeError:
            raise  # Click ends quietly, as `| head` expects.
        except OSError as error:
            raise _CouldNotRun(printable(f"{error.filename or 'slotwise'}: {error.strerror or error}.")) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="slotwise", message="slotwise %(version)s")
def main() -> None:
    """Lint, query and measure intent and slot training data.

    A PATH is a file or a folder in any supported format, or the name of a catalogue corpus.
    """
