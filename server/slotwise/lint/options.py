"""Which rules run, and how loudly."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from slotwise.lint.rule import Rule, rules_named


class RuleOptions(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """Settings for one rule."""

    severity: Annotated[
        Literal["error", "warning", "info", "hint"] | None,
        Meta(description="The severity of the rule's strongest findings. Weaker ones never exceed it."),
    ] = None
    sensitivity: Annotated[
        Annotated[float, Meta(gt=0, le=20)] | None,
        Meta(description="Above 1, the default, the rule needs less evidence, and below 1 more."),
    ] = None
    allow: Annotated[frozenset[str], Meta(description="Slot labels and intents that the rule leaves alone.")] = (
        frozenset()
    )


class LintOptions(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """Which rules run, and how."""

    select: Annotated[tuple[str, ...], Meta(description="Rules or groups to run. By default, all.")] = ("all",)
    ignore: Annotated[tuple[str, ...], Meta(description="Rules or groups to leave out.")] = ()
    accepted: Annotated[str, Meta(description="The file of accepted findings, relative to the settings file.")] = (
        "slotwise-accepted.jsonl"
    )
    rules: Annotated[dict[str, RuleOptions], Meta(description="Settings by rule or group.")] = {}

    def enabled(self) -> list[Rule]:
        ignored = rules_named(self.ignore)
        return [rule for rule in rules_named(self.select) if rule not in ignored]

    def of(self, rule: Rule) -> RuleOptions:
        """Each setting comes from the rule, or else from its group, or else from `all`. What they allow adds up."""
        tables = [self.rules[name] for name in (rule.name, rule.group, "all") if name in self.rules]
        return RuleOptions(
            next((table.severity for table in tables if table.severity), None),
            next((table.sensitivity for table in tables if table.sensitivity), None),
            frozenset().union(*(table.allow for table in tables)),
        )
