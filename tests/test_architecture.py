"""Rules of the design that `lint-imports` cannot check."""

import re
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "server" / "slotwise"
SOURCES = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}


def test_only_code_that_counts_or_searches_reads_the_columns_of_the_index():
    readers = [name for name, text in SOURCES.items() if re.search(r"index\.by_(row|token|slot)\b|\bSPLITS\b", text)]
    assert [name for name in readers if not name.startswith(("corpus/", "query/", "stats/", "lint/evidence/"))] == []


def test_no_two_public_classes_have_one_name():
    names = Counter(name for text in SOURCES.values() for name in re.findall(r"^class ([A-Z]\w*)", text, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []
