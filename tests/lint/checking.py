"""The one path that all rule tests take. It also checks every fix."""

from slotwise.changing.draft import Draft
from slotwise.changing.fixing import fix_all
from slotwise.lint.accepted import Accepted
from slotwise.lint.finding import Fix, Severity
from slotwise.lint.linter import Linter
from slotwise.lint.options import LintOptions
from slotwise.lint.rule import rules_named
from tests.support import in_memory, reloaded

# Their fixes change the annotation, and never the words.
_KEEP_TEXT = {rule.name for rule in rules_named(["slots", "intents", "labels", "slot-padding", "empty-slot"])}


def linter(dataset, schema=None, **options):
    return Linter(dataset, LintOptions(**options), schema, Accepted(dataset))


def check(files, rule="all", format="nlu", schema=None, **options):
    dataset = in_memory(files, format)
    found = linter(dataset, schema, select=(rule,), **options).run().all()
    for finding in found:
        if isinstance(finding.fix, Fix) and finding.fix.sample:
            assert finding.fix.sample.slots_are_flat()
            assert finding.rule not in _KEEP_TEXT or finding.fix.sample.text == dataset.index.texts[finding.row]
    if format == "nlu":
        fixed(reloaded(dataset), rule, schema)
    return found


def fixed(dataset, rule="all", schema=None):
    """The text of the first file after all fixes, which must settle and add no syntax error."""
    broken, rules = len(dataset.unreadable()), linter(dataset, schema, select=(rule,))

    def fixable():
        return [f for f in rules.run().all() if f.fix and (rule != "all" or f.severity <= Severity.WARNING)]

    fix_all(Draft(dataset), fixable)
    assert not fixable()
    assert len(dataset.unreadable()) <= broken
    return dataset.documents[0].reader.file.text


def brief(findings):
    return [(f.range.start.line + 1, f.rule, str(f.severity)) for f in findings]


def numbered(template, count):
    """Lines that differ only in a number, so that none is a duplicate."""
    return "".join(template.replace("#", f"n{number}") + "\n" for number in range(count))
