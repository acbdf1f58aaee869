"""Findings after any edits equal those of a fresh run."""

import random

import pytest

from slotwise.text.ranges import Position
from tests.lint.checking import fixed, linter
from tests.support import MEMORY, in_memory, random_edit, reloaded

CITIES = ["rome", "oslo", "new york", "san jose"]
TEMPLATES = [
    "fly from {{ SRC {0} }} to {{ DST {1} }} -> book",
    "please get me a seat to {{ DST {0} }} {{ DAY today }} -> book",
    "rain in {{ CITY {0} }} {{ DAY today }} {{ TIME at noon }} -> weather",
    "a {{ GENRE horror }} movie in {{ CITY {1} }} -> film",
]
SLIPS = [
    ("{ DAY today }", "today"),
    ("horror } movie", "horror movie }"),
    (" } { TIME", ""),
    ("new york", "new } { DST york"),
    ("SRC", "DST"),
    ("CITY", "City"),
    ("a seat", "a { CITY seat }"),
    ("-> book", "-> film"),
    (" -> weather", ""),
    ("please", "1. please"),
    ("please", ""),
    ("in {", "in [city] {"),
]


def random_line(generator, slips):
    line = generator.choice(TEMPLATES).format(*generator.sample(CITIES, 2))
    if "SRC" in line and generator.random() < slips / 3:
        return line.replace("SRC", "@").replace("DST", "SRC").replace("@", "DST")
    return line.replace(*generator.choice(SLIPS)) if generator.random() < slips else line


def comparable(findings):
    return [finding._replace(row=None, pattern=None, tied_with=None) for finding in findings]


def corpus(generator):
    sizes = {"a.nlu": 70, "b.nlu": 20, "dev.nlu": 8, "test.nlu": 8}
    return in_memory({name: "".join(random_line(generator, 0.2) + "\n" for _ in range(n)) for name, n in sizes.items()})


@pytest.mark.parametrize("seed", range(6))
def test_edits_equal_a_fresh_run(seed):
    generator = random.Random(seed)
    dataset = corpus(generator)
    live, seen = linter(dataset), set()
    for _ in range(40):
        for _ in range(generator.choice([1, 1, 3])):
            path = MEMORY / generator.choice(["a.nlu", "a.nlu", "b.nlu", "dev.nlu", "test.nlu"])
            file, action = dataset.file(path), generator.random()
            line = generator.randrange(len(file.lines))
            if action < 0.3:
                random_edit(generator, dataset, path, ["\n", " ", "{ DAY ", " }", "x", " to"])
            elif action < 0.9:
                end = Position(line + generator.choice([0, 1, 1, 4]), 0)
                dataset.edit(path, Position(line, 0), end, random_line(generator, 0.7) + "\n")
            else:
                shuffled = file.copy()
                generator.shuffle(shuffled.lines)
                dataset.set_file(shuffled)
        found = comparable(live.run().all())
        assert found == comparable(linter(reloaded(dataset)).run().all())
        seen |= {finding.rule for finding in found}
    assert len(seen) > 8


@pytest.mark.parametrize("seed", range(6))
def test_fixes_settle_and_keep_the_words(seed):
    dataset = corpus(random.Random(seed))
    before = [sample.text.removeprefix("1. ") for sample in dataset.index.samples()]
    assert fixed(dataset) != corpus(random.Random(seed)).documents[0].reader.file.text
    assert [sample.text for sample in dataset.index.samples()] == before
