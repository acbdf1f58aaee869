"""`slotwise explain`."""

import click

from slotwise.cli.output import echo_lines, paint
from slotwise.lint.pages import rule_page, rules_by_group
from slotwise.lint.rule import all_rules, rules_named


@click.command()
@click.argument("rule", required=False)
def command(rule: str | None) -> None:
    """Show the page of a rule, or of each rule in a group. With no name, list the rules."""
    if rule:
        click.echo("\n".join(map(rule_page, rules_named([rule]))), nl=False)
        return
    width = max(map(len, all_rules()))
    for group, rules in rules_by_group().items():
        rows = (f"  {item.name:<{width}}  {item.severity!s:<7}  {item.summary}" for item in rules)
        echo_lines([paint(group, bold=True), *rows])
