"""`slotwise server`."""

import click


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors always pass it.")
def command() -> None:
    """Run the language server on standard input and output. Editors start it; people need not."""
    from slotwise.lsp.server import serve

    raise SystemExit(serve())
