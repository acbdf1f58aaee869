"""What a rule is, the three ways to define one, and the registry of all of them."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, TypeAlias

from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Slot
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Part
from slotwise.lint import rules
from slotwise.lint.candidates import Flagged
from slotwise.lint.context import RuleContext
from slotwise.lint.evidence.places import SamplePlace, SlotPlace, matching_samples, matching_slots, with_sound_offsets
from slotwise.lint.finding import Finding, Fix, Related, Report, Severity
from slotwise.text.wording import did_you_mean

# What a rule's module needs, so that one import is enough.
__all__ = ["Findings", "Fix", "Index", "Part", "Related", "Report", "RuleContext", "Sample", "Severity", "Slot"]

Group: TypeAlias = Literal["files", "slots", "intents", "labels", "hygiene", "splits"]
Findings: TypeAlias = Iterable[Flagged | Finding]
_Check: TypeAlias = Callable[[RuleContext], Findings]
_SampleCheck: TypeAlias = Callable[[Sample], Report | None]
_SlotCheck: TypeAlias = Callable[[Sample, Slot], Report | None]


@dataclass(frozen=True)
class Rule:
    name: str
    group: Group
    severity: Severity  # That of its strongest findings.
    page: str = field(repr=False)  # Its explanation, in Markdown.
    check: _Check = field(repr=False)

    @property
    def summary(self) -> str:
        return " ".join(self.page.split("\n\n")[0].split())


def rule(name: str, group: Group, severity: Severity) -> Callable[[_Check], Rule]:
    """Define a rule that looks at the whole corpus. Its function runs after every edit."""
    return lambda check: Rule(name, group, severity, inspect.getdoc(check) or "", check)


def sample_rule(
    name: str, group: Group, severity: Severity, pattern: str | re.Pattern[str] = ""
) -> Callable[[_SampleCheck], Rule]:
    """Define a rule that needs only one sample. It is asked about the samples whose text contains `pattern`."""

    def define(check: _SampleCheck) -> Rule:
        def is_flagged(sample: Sample) -> bool | None:
            return True if check(sample) else None

        def describe(index: Index, place: SamplePlace) -> Report:
            report = check(index.sample(place.row))
            assert report
            return report

        def check_all(context: RuleContext) -> Findings:
            for match in matching_samples(context, re.compile(pattern), is_flagged):
                yield match.places.flag(severity, describe)

        return Rule(name, group, severity, inspect.getdoc(check) or "", check_all)

    return define


def slot_rule(
    name: str, group: Group, severity: Severity, pattern: str | re.Pattern[str] = ""
) -> Callable[[_SlotCheck], Rule]:
    """Define a rule that needs only one slot. It is asked about the slots whose words contain `pattern`."""

    def define(check: _SlotCheck) -> Rule:
        def is_flagged(sample: Sample, slot: Slot) -> bool | None:
            return True if check(sample, slot) else None

        def describe(index: Index, place: SlotPlace) -> Report:
            sample = index.sample(place.row)
            report = check(sample, sample.slots[place.slot])
            assert report
            return report._replace(part=Part("slot", place.slot)) if report.part == Part() else report

        def check_all(context: RuleContext) -> Findings:
            for _, places in matching_slots(context, re.compile(pattern), is_flagged):
                yield with_sound_offsets(context, places).flag(severity, describe)

        return Rule(name, group, severity, inspect.getdoc(check) or "", check_all)

    return define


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
