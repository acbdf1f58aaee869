import doctest
from pathlib import Path

import slotwise
from slotwise.library import sample as handles
from slotwise.query.functions import SORT_KEYS

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


def test_the_examples_in_the_manual_run(public, folder):
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    SORT_KEYS.pop("characters", None)
    assert (result.failed, result.attempted) == (0, PAGE.read_text("utf-8").count(">>> "))


def test_the_examples_in_docstrings_run():
    assert [tuple(doctest.testmod(module)) for module in (slotwise, handles)] == [(0, 2), (0, 2)]
