"""What a rule is, and the registry of all of them."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeAlias

from slotwise.errors import SlotwiseError
from slotwise.lint import rules
from slotwise.lint.finding import Finding, Flags, Severity
from slotwise.text.wording import did_you_mean

if TYPE_CHECKING:
    from slotwise.lint.context import Context

Group: TypeAlias = Literal["files", "slots", "intents", "labels", "hygiene", "splits"]
Check: TypeAlias = "Callable[[Context], Iterable[Flags | Finding]]"


@dataclass(frozen=True)
class Rule:
    name: str
    group: Group
    severity: Severity  # That of its strongest findings.
    check: Check = field(repr=False)

    @property
    def page(self) -> str:
        """The rule's explanation, in Markdown."""
        return inspect.getdoc(self.check) or ""

    @property
    def summary(self) -> str:
        return " ".join(self.page.split("\n\n")[0].split())


def rule(name: str, group: Group, severity: Severity) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, group, severity, check)


@cache
def all_rules() -> dict[str, Rule]:
    names = (module.name for module in pkgutil.iter_modules(rules.__path__))
    modules = (importlib.import_module(f"{rules.__name__}.{name}") for name in names)
    return {item.name: item for module in modules for item in vars(module).values() if isinstance(item, Rule)}


def rules_named(names: Iterable[str]) -> list[Rule]:
    """The rules that some names select. A name is a rule, a group, or `all`."""
    wanted = {name.strip().lower() for name in names}
    known = {"all", *all_rules(), *(rule.group for rule in all_rules().values())}
    for name in sorted(wanted - known):
        hint = did_you_mean(name, known) or " `slotwise explain` lists them."
        raise SlotwiseError(f"Unknown rule `{name}`.{hint}")
    return [rule for rule in all_rules().values() if wanted & {"all", rule.name, rule.group}]
