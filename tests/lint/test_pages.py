"""The examples on the rules' pages are true."""

import re
from pathlib import Path

import pytest

from slotwise.corpus.schema import Schema
from slotwise.lint.pages import manual
from slotwise.lint.rule import all_rules
from tests.lint.checking import check, fixed, numbered
from tests.support import in_memory

# What a page says in words about the rest of the corpus.
SETTING = {
    "foreign-slot": numbered("play something by { ARTIST # } -> play", 40) + numbered("rain in # -> weather", 40),
    "leak": "dim the lamp -> dim\n",
    "unseen-label": "a dinner -> order\n",
}
SCHEMA = Schema("the schema", slots=frozenset({"city", "date"}))


@pytest.mark.parametrize("name", [name for name in all_rules() if name != "unread-file"])
def test_the_flagged_example_is_flagged_and_fixed_as_shown(name):
    rule = all_rules()[name]
    (language, flagged), *preferred = re.findall(r"```(\w+)\n(.*?)```", rule.page, re.DOTALL)
    format = "rasa" if language == "yaml" else language
    schema = SCHEMA if name == "unknown-label" else None

    def files(text):
        return {f"test.{language}": text, **({"train.nlu": SETTING[name]} if name in SETTING else {})}

    found = check(files(flagged), name, format, schema)
    assert found
    assert all(finding.severity >= rule.severity for finding in found)
    for _, text in preferred:
        assert not check(files(text), name, format, schema)
        if found[0].fix and name != "empty-slot":
            assert fixed(in_memory(files(flagged), format), name, schema).endswith(text)


def test_the_manual_is_current():
    assert (Path(__file__).parents[2] / "docs/rules.md").read_text() == manual(), "run `make generate`"


def test_explain_lists_and_shows_rules(slotwise):
    assert all(name in slotwise("explain").stdout for name in all_rules())
    assert "Preferred:" in slotwise("explain", "slot-boundary").stdout
    assert "Did you mean `slot-boundary`?" in slotwise("explain", "slot-boundry").stderr
