"""Languages are no evidence for each other, and dialogue states tell equal texts apart."""

import random

import pytest

from slotwise.corpus.sample import Scope
from slotwise.text.ranges import Position
from tests.lint.checking import brief, linter, numbered
from tests.lint.test_incremental import comparable, random_line
from tests.support import MEMORY, in_memory, sample

# They are about names, or about which labels go together.
ACROSS_LANGUAGES = ("labels", "foreign-slot", "missing-intent", "unseen-label")


@pytest.fixture(autouse=True)
def languages_by_folder(monkeypatch):
    """These files have the same words on purpose, so nothing else would tell their languages apart."""

    def assign(sources):
        for opened in sources:
            opened.language = opened.source.path.parent.name

    monkeypatch.setattr("slotwise.loading.dataset.assign_languages", assign)


def findings(files, format="nlu", **options):
    return linter(in_memory(files, format), **options).run().all()


def test_a_word_keeps_its_label_against_another_language():
    plain, labelled = numbered("# radio on now -> play", 40), "radio { number on } now -> play\n"
    assert brief(findings({"de/a.nlu": plain, "de/b.nlu": labelled})) == [(1, "spurious-slot", "warning")]
    assert findings({"de/a.nlu": plain, "tr/a.nlu": labelled}) == []


@pytest.mark.parametrize(
    ("name", "line", "rule"),
    [
        ("b.nlu", "no { A go } -> yes", "conflicting-intents"),
        ("b.nlu", "no go -> deny", "conflicting-slots"),
        ("b.nlu", "no { A go } -> deny", "duplicate"),
        ("test.nlu", "no { A go } -> deny", "leak"),
    ],
)
def test_equal_texts_are_compared_within_a_language(name, line, rule):
    first = {"en/a.nlu": "no { A go } -> deny\n"}
    assert [finding.rule for finding in findings(first | {f"en/{name}": line})] == [rule]
    assert findings(first | {f"pl/{name}": line}) == []


def test_each_language_has_its_own_synonyms():
    def files(second):
        template = "nlu:\n- synonym: {0}\n  examples: |\n    - gift\n- intent: a\n  examples: |\n    - {0} [x](k:{0})\n"
        return {"en/a.yml": template.format("present"), second: template.format("poison")}

    assert [finding.rule for finding in findings(files("en/b.yml"), "rasa")] == ["synonym-conflict"] * 2
    assert findings(files("de/a.yml"), "rasa") == []


def test_names_are_compared_across_languages():
    found = findings({"en/a.nlu": "hi -> greet\nhello -> greet\n", "de/a.nlu": "hallo -> Greet\n"})
    assert [finding.rule for finding in found] == ["label-twin"]


@pytest.mark.parametrize("seed", range(4))
def test_each_language_has_the_findings_that_it_has_alone_after_any_edit(seed):
    generator = random.Random(seed)
    names = ("de/a.nlu", "de/test.nlu", "tr/a.nlu", "tr/test.nlu")
    dataset = in_memory({name: "".join(random_line(generator, 0.2) + "\n" for _ in range(40)) for name in names})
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
