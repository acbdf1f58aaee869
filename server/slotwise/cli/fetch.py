"""`slotwise fetch`."""

import os

import click

from slotwise.catalogue.listing import Choice, catalogue, catalogue_names, fetch, look_up
from slotwise.errors import SlotwiseError
from slotwise.text.wording import did_you_mean


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--all", "everything", is_flag=True, help="Fetch every corpus.")
def command(names: tuple[str, ...], everything: bool) -> None:
    """Download public corpora into your cache, and print where they are. With no NAME, list them.

    Any command takes such a name as a PATH, and fetches it when it must. SLOTWISE_MIRROR, or the
    setting catalogue.mirror, names an address or a folder to use in place of upstream.

    \b
    slotwise fetch snips atis-train
    """
    choices = list(map(Choice, catalogue()) if everything else map(_chosen, names))
    if not choices:
        _list()
    for choice in choices:
        click.echo(os.path.commonpath(fetch(choice)))


def _chosen(name: str) -> Choice:
    if choice := look_up(name):
        return choice
    hint = did_you_mean(name, catalogue_names()) or " `slotwise fetch` lists them."
    raise SlotwiseError(f"The catalogue has no corpus `{name}`.{hint}")


def _list() -> None:
    for each in catalogue():
        fetched = sum(map(each.is_cached, each.files))
        state = "fetched" if fetched == len(each.files) else "partly fetched" if fetched else "not fetched"
        click.echo(f"{click.style(each.name.ljust(17), bold=True)}{each.about} ({state})")
        click.echo(f"{'':17}Splits: {', '.join(each.splits) or 'none'}. {each.credit}. Licence: {each.licence}.")
