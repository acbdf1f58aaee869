"""What the guide to writing rules shows and promises."""

import ast
import re
from pathlib import Path

import pytest

from slotwise.lint import rules
from slotwise.lint.evidence.repeats import intent_conflicts
from slotwise.lint.rule import Report, Rule, Severity, all_rules, rule, sample_rule
from slotwise.text.ranges import Position
from tests.lint import test_pages
from tests.lint.checking import brief, check, linter, numbered
from tests.support import MEMORY, in_memory

GUIDE = (Path(__file__).parents[2] / "docs/writing-rules.md").read_text("utf-8")


@pytest.fixture
def register(monkeypatch):
    return lambda new: monkeypatch.setitem(all_rules(), new.name, new)


@pytest.fixture
def guide(register):
    """The names that the guide's code defines. Its rules are registered."""
    names = {}
    for _, code in re.findall(r"^(`{3,})python\n(.*?)^\1$", GUIDE, re.DOTALL | re.MULTILINE):
        exec(code, names)
    for each in names.values():
        if isinstance(each, Rule):
            register(each)
    return names


def test_the_complete_example_passes_its_test_and_that_of_its_page(guide):
    guide["test_a_doubled_word_is_flagged_but_a_doubled_number_is_not"]()
    test_pages.test_the_flagged_example_is_flagged_and_fixed_as_shown("doubled-word")


def test_the_examples_about_a_slot_and_a_label_work(guide):
    (long,) = check("{ A x } { B a b c d e f g h i j k } -> go\n", "long-slot")
    assert (long.message, long.range.start.column) == ("This `B` slot has 11 words.", 8)
    assert brief(check("a -> go\nb -> 7\nc -> 7\n", "numeric-intent")) == [(2, "numeric-intent", "info")]


def test_a_sample_rule_is_asked_again_only_about_edited_samples(register):
    asked = []

    @sample_rule("any-sample", "hygiene", Severity.INFO)
    def any_sample(sample):
        asked.append(sample.text)
        return Report("Flagged.")

    register(any_sample)
    dataset = in_memory("one\ntwo\n")
    live = linter(dataset, select=("any-sample",))
    assert len(live.run().rows) == 2
    asked.clear()
    dataset.edit(MEMORY / "a.nlu", Position(1, 3), Position(1, 3), "s")
    assert len(live.run().rows) == 2
    assert set(asked) == {"two", "twos"}


def test_judgements_are_remembered_and_only_shown_findings_are_described(register):
    judged, described = [], []

    def severity(conflict, _sensitivity):
        judged.append(conflict.row)
        return Severity.INFO

    def describe(_index, conflict):
        described.append(conflict.row)
        return Report("Flagged.")

    register(rule("any-conflict", "intents", Severity.INFO)(lambda c: [intent_conflicts(c).flag(severity, describe)]))
    dataset = in_memory(numbered("# -> a\n# -> a\n# -> b", 3))
    live = linter(dataset, select=("any-conflict",))
    live.run()
    assert (judged, described) == ([2, 5, 8], [])
    dataset.edit(MEMORY / "a.nlu", Position(9, 0), Position(9, 0), "n1 -> a\n")
    for _ in range(2):
        results = live.run()
        assert len(results.findings(results.on_rows([8]))) == 1
    assert (judged, described) == ([2, 5, 8, 5], [8])


@pytest.mark.parametrize("path", sorted(Path(rules.__file__).parent.glob("*.py")), ids=lambda path: path.stem)
def test_rules_leave_arrays_to_the_evidence(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert modules.isdisjoint({"numpy", "slotwise.corpus.arrays", "slotwise.corpus.columns"})
