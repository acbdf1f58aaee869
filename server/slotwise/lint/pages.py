"""The rules' pages, for `explain` and for the manual. `python -m slotwise.lint.pages` prints docs/rules.md."""

from typing import get_args

from slotwise.lint.rule import Group, Rule, all_rules


def rules_by_group() -> dict[str, list[Rule]]:
    return {group: [rule for rule in all_rules().values() if rule.group == group] for group in get_args(Group)}


def rule_page(rule: Rule) -> str:
    return f"## {rule.name}\n\nGroup `{rule.group}`, at most `{rule.severity!s}`.\n\n{rule.page}\n"


def manual() -> str:
    rules = [rule for group in rules_by_group().values() for rule in group]
    rows = (f"| [{rule.name}](#{rule.name}) | {rule.group} | {rule.summary} |\n" for rule in rules)
    return (
        "<!-- Generated from the rules' docstrings by `make generate`. -->\n\n# Rules\n\n"
        "[Checking a corpus](checking.md) says how to select, fix and accept findings.\n\n"
        f"| Rule | Group | Finds |\n|---|---|---|\n{''.join(rows)}\n" + "\n".join(map(rule_page, rules))
    )


if __name__ == "__main__":
    print(manual(), end="")
