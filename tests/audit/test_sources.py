"""A source of evidence is one module."""

import re
import sys
from pathlib import Path

import pytest

from slotwise.audit import evidence, weights
from slotwise.audit.source import all_sources
from tests.audit.support import audited
from tests.audit.travel import travel_lines
from tests.support import sample

CLEAN = list(map(sample, travel_lines(80)))
GUIDE = Path(__file__).parents[2] / "docs/writing-audit-evidence.md"

# Like a second classifier: it knows only intents, and disagrees where the taggers are sure.
PREDICTIONS = """
from slotwise.audit.source import EvidenceSource

class Predictions(EvidenceSource):
    default_weight = 30.0

    def prepare(self):
        self.predicted = {0: (self.corpus.labels.intent_ids["weather"],)}

    def propose(self, row, given):
        return [given._replace(intents=self.predicted.get(row, given.intents))]

    def features(self, candidate):
        return {"agrees": 1} if self.predicted.get(candidate.row) == candidate.corrected.intents else {}

    def reason(self, candidate):
        return "Your model predicts it." if self.features(candidate) else None
"""


@pytest.fixture
def add_module(tmp_path, monkeypatch):
    """Write a module as if it were in `audit/evidence/`."""
    monkeypatch.setattr(evidence, "__path__", [*evidence.__path__, str(tmp_path)])
    yield lambda name, code: (tmp_path / f"{name}.py").write_text(code)
    for path in tmp_path.glob("*.py"):
        sys.modules.pop(f"{evidence.__name__}.{path.stem}", None)


def test_a_new_module_proposes_scores_and_explains_with_no_fitted_weight(add_module):
    corpus = [sample("kindly play { artist Bach } -> play"), *CLEAN]
    assert not list(audited(corpus).suspects())
    add_module("second_classifier", PREDICTIONS)
    [suspect] = audited(corpus).suspects()
    assert (suspect.row, suspect.suggestion.intents) == (0, ("weather",))
    assert suspect.reason == "This looks like `weather`, not `play`. Your model predicts it."


def test_a_fitted_weight_replaces_the_default(add_module, monkeypatch):
    add_module("second_classifier", PREDICTIONS)
    monkeypatch.setitem(weights._fitted_weights(), "second_classifier", {"agrees": [0, 0]})
    assert not list(audited([sample("kindly play { artist Bach } -> play"), *CLEAN]).suspects())


def test_each_module_has_one_source_and_each_table_of_weights_has_a_module():
    names = [source.name() for source in all_sources()]
    assert names == sorted(path.stem for path in Path(evidence.__file__).parent.glob("[!_]*.py"))
    assert set(weights._fitted_weights()) <= set(names)


def test_the_example_in_the_guide_passes_its_test(add_module):
    source, test, *_ = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    add_module("first_word", source)
    defined = {}
    exec(test, defined)
    checks = [function for name, function in defined.items() if name.startswith("test_")]
    assert checks
    for check in checks:
        check()
