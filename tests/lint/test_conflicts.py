"""Faults that two samples are enough to show."""

import json

import pytest

from slotwise.corpus.sample import Sample, Scope
from slotwise.lint.options import RuleOptions
from slotwise.syntax.printer import print_line
from tests.lint.checking import brief, check, linter, numbered
from tests.support import in_memory, write


def rasa(*examples):
    return {"nlu.yml": "nlu:\n- intent: go\n  examples: |\n" + "".join(f"    - {each}\n" for each in examples)}


@pytest.mark.parametrize(
    ("other", "claim"),
    [
        ("fly to { airport Oslo } -> book", "“Oslo” is `airport` here, but `city`"),
        ("fly to Oslo -> book", "“Oslo” has no slot here, but is `city`"),
        ("Fly to oslo! -> book", "“oslo” has no slot here, but is `city`"),
        ("fly { city to Oslo } -> book", "This text has other slots"),
    ],
)
def test_one_text_with_other_slots_is_one_warning_with_both_places(other, claim):
    (finding,) = check(f"fly to {{ city Oslo }} -> book\n{other}\n")
    assert brief([finding]) == [(2, "conflicting-slots", "warning")]
    assert finding.message.startswith(claim)
    assert finding.related[0][0].start.line == 0
    assert finding.fix.is_guess


def test_a_majority_gives_a_bulk_fix():
    (finding,) = check("what's in { city Oslo }\nwhats in Oslo?\nWhat's in { city Oslo }\n", "conflicting-slots")
    assert (print_line(finding.fix.sample), finding.fix.is_guess) == ("whats in { city Oslo }?", False)


def test_the_warning_is_on_the_side_that_the_corpus_speaks_against():
    text = "to { airport Oslo } -> go\nto { city Oslo } -> go\nsee { city Oslo } -> visit\n"
    assert brief(check(text)) == [(1, "conflicting-slots", "warning")]
    text = "play a song -> weather\nplay a song -> play\n" + numbered("play # -> play", 5)
    assert brief(check(text + numbered("rain # -> weather", 5))) == [(1, "conflicting-intents", "warning")]


@pytest.mark.parametrize("text", ["to { A Oslo. }\nto { A Oslo }.\n", "{ A 5 } -> age\n{ B 5 } -> size\n"])
def test_punctuation_and_other_intents_are_no_conflict_of_slots(text):
    assert check(text, "conflicting-slots") == []


def test_a_conflict_that_another_rule_warns_about_is_not_reported_twice():
    text = numbered("# to { city Oslo } -> go", 20) + "n0 to Oslo -> go\n"
    assert brief(check(text)) == [(21, "missing-slot", "warning")]


def test_an_allowed_label_may_conflict():
    text = "{ A x } to { B y }\n{ A x } to y\n"
    for label, count in (("A", 1), ("B", 0)):
        assert len(check(text, rules={"slots": RuleOptions(allow=frozenset({label}))})) == count


@pytest.mark.parametrize("other", ["to { city Oslo } -> stay\n", "to Oslo -> go\n"])
def test_either_file_of_a_conflict_fails_alone_until_it_is_accepted(folder, slotwise, other):
    settings = '[[corpus]]\ninclude = ["*.nlu"]\n'
    write(folder, {"slotwise.toml": settings, "a.nlu": "to { city Oslo } -> go\n", "b.nlu": other})

    def places(*paths):
        found = json.loads(slotwise("check", *paths, "--format", "json").stdout)
        return [(each["path"], each["related"][0]["path"]) for each in found if each["severity"] == "warning"]

    assert len(places()) == 1
    assert places("a.nlu") == [("a.nlu", "b.nlu")]
    assert places("b.nlu") == [("b.nlu", "a.nlu")]
    slotwise("check", "a.nlu", "--accept")
    assert places() == places("a.nlu") == places("b.nlu") == []


def test_values_conflict_in_a_rasa_file_with_no_synonyms():
    (finding,) = check(rasa("to [LA](city:Los Angeles)", "in [LA](state:Louisiana)"), format="rasa")
    assert (finding.rule, finding.range.start.line, finding.related[0][0].start.line) == ("synonym-conflict", 4, 3)


def test_a_value_may_depend_on_its_sample_in_other_formats():
    assert check('go { D(value="1") today }\nstay { D(value="2") today }\n') == []


@pytest.mark.parametrize("words", ["large", "2", "very large"])
def test_brackets_in_a_rasa_file_are_a_forgotten_label(words):
    (finding,) = check(rasa("hello", f"[{words}] pizza"), format="rasa")
    assert (brief([finding]), finding.fix) == ([(5, "forgotten-label", "warning")], None)


def test_a_forgotten_label_is_offered_from_its_peers():
    (finding,) = check(rasa("a [large](size:L) cola", "[large] pizza"), "files", format="rasa")
    assert (print_line(finding.fix.sample), finding.fix.is_guess) == ('{ size(value="L") large } pizza -> go', True)


def test_other_brackets_are_no_forgotten_label():
    assert brief(check(rasa("to [Oslo](city)", "see [city]"), format="rasa")) == [(5, "placeholder", "warning")]
    assert check(rasa("show grid[1] now"), format="rasa") == []
    assert check(rasa(*(f"[noise] word{letter}" for letter in "abcde")), format="rasa") == []
    assert brief(check("[large] pizza\n")) == [(1, "placeholder", "hint")]


def call(**arguments):
    return {"calls": [{"name": "book", "arguments": arguments}]}


def after(text):
    return {"context": [{"role": "assistant", "text": text}]}


@pytest.mark.parametrize(
    ("one", "other", "duplicates"),
    [
        (after("Book it?"), after("Book two?"), 0),
        (after("Book it?"), {}, 0),
        (call(seats=1), call(seats=2), 0),
        (after("Book it?"), after("Book it?"), 1),
        (call(seats=1, city="Oslo"), call(city="Oslo", seats=1), 1),
        ({"id": 1, "meta": {"annotator": "a"}}, {"id": 2}, 1),
    ],
)
def test_earlier_turns_and_calls_tell_copies_apart_but_ids_do_not(one, other, duplicates):
    dataset = in_memory("")
    samples = [Sample("yes", ("book",), **details) for details in (one, other)]
    dataset.index.add(samples, 0, [0, 1], [None, None], [Scope()] * 2)
    assert len(linter(dataset, select=("duplicate",)).run().rows) == duplicates
