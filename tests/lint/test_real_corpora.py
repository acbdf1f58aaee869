import csv

import pytest

from slotwise.lint.finding import Severity
from slotwise.query.search import search
from tests.lint.checking import fixed, linter
from tests.support import in_memory, load


def warned(dataset):
    return {f.range.start.line + 1 for f in linter(dataset).run().all() if f.severity <= Severity.WARNING}


def test_the_genre_boundary_is_found_unprompted(data):
    dataset = load(data / "mit-movie/engtrain.bio")
    rows = set(search(dataset.index, '{ GENRE "* movie" }').rows.tolist())
    found = [f for f in linter(dataset).run().all() if f.row in rows and "movie" in f.message.partition(" here")[0]]
    assert len({f.row for f in found if f.severity == Severity.WARNING and f.related}) >= 20


@pytest.mark.parametrize(("name", "recall"), [("snips", 0.55), ("atis", 0.5)])
def test_warnings_catch_spoiled_lines_and_little_else(data, cases, name, recall):
    with (cases / f"{name}-noisy-key.tsv").open() as table:
        spoiled = {int(row["line"]) for row in csv.DictReader(table, delimiter="\t")}
    clean = load(data / name / "train")
    before, after = warned(clean), warned(load(cases / f"{name}-noisy.nlu"))
    assert len(after & spoiled) >= recall * len(spoiled)
    assert len((after - before) & spoiled) >= 0.9 * len(after - before)
    assert len(before) < 0.015 * len(clean.index)


def test_fixes_settle_on_a_real_corpus(cases):
    dataset = in_memory((cases / "atis-noisy.nlu").read_text())
    texts = [sample.text for sample in dataset.index.samples()]
    fixed(dataset)
    assert [sample.text for sample in dataset.index.samples()] == texts
