"""The commands that need no corpus: `fetch`, `explain` and `server`."""

import os

import click

from slotwise.catalogue.listing import CatalogueEntry, catalogue, catalogue_names, fetched, look_up
from slotwise.cli.output import echo_lines, paint
from slotwise.errors import SlotwiseError
from slotwise.lint.pages import rule_page, rules_by_group
from slotwise.lint.rule import all_rules, rules_named
from slotwise.text.wording import did_you_mean


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--all", "everything", is_flag=True, help="Fetch every corpus.")
def fetch(names: tuple[str, ...], everything: bool) -> None:
    """Download public corpora into your cache, and print where they are. With no NAME, list them.

    Any command takes such a name as a PATH, and fetches it when it must. SLOTWISE_MIRROR, or the
    setting catalogue.mirror, names an address or a folder to use in place of upstream.

    \b
    slotwise fetch snips atis-train
    """
    choices = list(map(CatalogueEntry, catalogue()) if everything else map(_chosen, names))
    if not choices:
        _list()
    for choice in choices:
        click.echo(os.path.commonpath(fetched(choice)))


def _chosen(name: str) -> CatalogueEntry:
    if choice := look_up(name):
        return choice
    hint = did_you_mean(name, catalogue_names()) or " `slotwise fetch` lists them."
    raise SlotwiseError(f"The catalogue has no corpus `{name}`.{hint}")


def _list() -> None:
    for each in catalogue():
        count = sum(map(each.is_cached, each.files))
        state = "fetched" if count == len(each.files) else "partly fetched" if count else "not fetched"
        click.echo(f"{click.style(each.name.ljust(17), bold=True)}{each.about} ({state})")
        click.echo(f"{'':17}Splits: {', '.join(each.splits) or 'none'}. {each.credit}. Licence: {each.licence}.")


@click.command()
@click.argument("rule", required=False)
def explain(rule: str | None) -> None:
    """Show the page of a rule, or of each rule in a group. With no name, list the rules."""
    if rule:
        click.echo("\n".join(map(rule_page, rules_named([rule]))), nl=False)
        return
    width = max(map(len, all_rules()))
    for group, rules in rules_by_group().items():
        rows = (f"  {item.name:<{width}}  {item.severity!s:<7}  {item.summary}" for item in rules)
        echo_lines([paint(group, bold=True), *rows])


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors always pass it.")
def server() -> None:
    """Run the language server on standard input and output. Editors start it; people need not."""
    from slotwise.lsp.server import serve

    raise SystemExit(serve())
