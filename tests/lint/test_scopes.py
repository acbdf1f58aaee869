"""Languages are no evidence for each other, and dialogue states tell equal texts apart."""

import random

import pytest

from slotwise.corpus.sample import Scope
from slotwise.project.dataset import Dataset
from slotwise.project.source import OpenSource
from slotwise.text.ranges import Position
from tests.lint.checking import brief, linter, numbered
from tests.lint.test_incremental import comparable, random_line
from tests.support import MEMORY, in_memory, sample

# They are about names, or about which labels go together.
ACROSS_LANGUAGES = ("labels", "foreign-slot", "missing-intent", "unseen-label")


def by_language(files, format="nlu"):
    """A file's language is the start of its name."""
    dataset = in_memory(files, format)
    opened = [OpenSource(source, dataset.file) for source in dataset.sources]
    for each in opened:
        each.language = each.source.path.name[:2]
    return Dataset(opened)


def findings(files, format="nlu", **options):
    return linter(by_language(files, format), **options).run().all()


def test_a_word_keeps_its_label_against_another_language():
    plain, labelled = numbered("# radio on now -> play", 40), "radio { number on } now -> play\n"
    assert brief(findings({"de.nlu": plain, "de2.nlu": labelled})) == [(1, "spurious-slot", "warning")]
    assert findings({"de.nlu": plain, "tr.nlu": labelled}) == []


@pytest.mark.parametrize(
    ("name", "line", "rule"),
    [
        ("2.nlu", "no { A go } -> yes", "conflicting-intents"),
        ("2.nlu", "no go -> deny", "conflicting-slots"),
        ("2.nlu", "no { A go } -> deny", "duplicate"),
        ("_test.nlu", "no { A go } -> deny", "leak"),
    ],
)
def test_equal_texts_are_compared_within_a_language(name, line, rule):
    first = {"en.nlu": "no { A go } -> deny\n"}
    assert [finding.rule for finding in findings(first | {f"en{name}": line})] == [rule]
    assert findings(first | {f"pl{name}": line}) == []


def test_each_language_has_its_own_synonyms():
    def files(second):
        template = "nlu:\n- synonym: {0}\n  examples: |\n    - gift\n- intent: a\n  examples: |\n    - {0} [x](k:{0})\n"
        return {"en.yml": template.format("present"), second: template.format("poison")}

    assert [finding.rule for finding in findings(files("en2.yml"), "rasa")] == ["synonym-conflict"] * 2
    assert findings(files("de.yml"), "rasa") == []


def test_names_are_compared_across_languages():
    found = findings({"en.nlu": "hi -> greet\nhello -> greet\n", "de.nlu": "hallo -> Greet\n"})
    assert [finding.rule for finding in found] == ["label-twin"]


@pytest.mark.parametrize("seed", range(4))
def test_each_language_has_the_findings_that_it_has_alone_after_any_edit(seed):
    generator = random.Random(seed)
    names = ("de.nlu", "de_test.nlu", "tr.nlu", "tr_test.nlu")
    dataset = by_language({name: "".join(random_line(generator, 0.2) + "\n" for _ in range(40)) for name in names})
    rules = linter(dataset, ignore=ACROSS_LANGUAGES)
    for _ in range(5):
        parts = ({name: dataset.file(MEMORY / name).text for name in pair} for pair in (names[:2], names[2:]))
        alone = [finding for files in parts for finding in findings(files, ignore=ACROSS_LANGUAGES)]
        assert len(alone) > 20
        assert comparable(rules.run().all()) == comparable(alone)
        line, new = generator.randrange(30), random_line(generator, 0.7) + "\n"
        dataset.edit(MEMORY / generator.choice(names), Position(line, 0), Position(line + 2, 0), new)


@pytest.mark.parametrize("second", ["yes please -> cancel", "yes please -> book", "{ A yes } please -> book"])
def test_dialogue_states_tell_equal_texts_apart(second):
    def flagged(*states):
        dataset = in_memory("")
        samples, scopes = [sample("yes please -> book"), sample(second)], [Scope("en", each) for each in states]
        dataset.index.add(samples, 0, [0, 1], [None, None], scopes)
        return len(linter(dataset).run().rows)

    assert flagged(("a", "b"), ("b", "a")) == 1
    assert flagged(("a",), ("b",)) == flagged((), ("a",)) == 0
