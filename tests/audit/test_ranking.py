import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.audit_trials import evidence_about
from benchmarks.spoil import spoiled
from slotwise.audit import hearing
from slotwise.audit.evidence import Objection, RuleEvidence
from slotwise.audit.folds import TooSmallError, divide
from slotwise.audit.phrasebook import Phrasebook, folded
from slotwise.audit.ranking import SUSPECT, audit
from slotwise.audit.signals import familiarity
from slotwise.corpus.sample import Sample, Scope
from slotwise.model.labels import Example, Labels
from slotwise.syntax.printer import print_line
from tests.audit.travel import travel_lines
from tests.support import load, sample, samples

CLEAN = list(map(sample, travel_lines()))

# Each wrong line, its correction, and a part of the reason.
MISTAKES = [
    (
        "kindly book a flight from { from Oslo } to Lima -> fly",
        "kindly book a flight from { from Oslo } to { to Lima } -> fly",
        "“Lima” looks like an unmarked `to`",
    ),
    (
        "kindly play { artist Nina Simone } -> weather",
        "kindly play { artist Nina Simone } -> play",
        "This reads like `play`, not `weather`",
    ),
    (
        "kindly tell me the weather { city in Rome } { day today } -> weather",
        "kindly tell me the weather in { city Rome } { day today } -> weather",
        "`city` seems to be “Rome”, not “in Rome”",
    ),
    (
        'oh will it rain in { day(group=1, value="x") Paris } -> weather',
        'oh will it rain in { city(group=1, value="x") Paris } -> weather',
        "“Paris” looks like `city`, not `day`",
    ),
    (
        "oh put on { artist something } by { artist Bach } -> play",
        "oh put on something by { artist Bach } -> play",
        "“something” does not look like `artist`",
    ),
]
UNFAMILIAR = ["play { artist Zxqv Blorfington } -> play", "order a { dish pizza } -> food"]


@pytest.fixture(scope="module")
def result():
    return audit([*(sample(wrong) for wrong, _, _ in MISTAKES), *map(sample, UNFAMILIAR), *CLEAN])


def test_the_mistakes_lead(result):
    assert set(result.ranked()[: len(MISTAKES)].tolist()) == set(range(len(MISTAKES)))


@pytest.mark.parametrize("number", range(len(MISTAKES)))
def test_a_mistake_gets_its_correction_and_a_reason(result, number):
    _, right, reason = MISTAKES[number]
    verdict = result.verdict(number)
    assert verdict.suggestion == sample(right)
    assert reason in verdict.reason
    assert verdict in result.suspects()


@pytest.mark.parametrize("line", UNFAMILIAR)
def test_unfamiliar_is_not_wrong(result, line):
    assert result.scores[len(MISTAKES) + UNFAMILIAR.index(line)] < SUSPECT


@pytest.mark.parametrize("stripped", [{"slots": ()}, {"intents": ()}], ids=["intents only", "slots only"])
def test_one_kind_of_label_is_enough(stripped):
    clean = [each.replace(**stripped) for each in CLEAN]
    noisy, key = spoiled(clean, seed=3)
    found = audit(noisy)
    assert len(key.keys() & set(found.ranked()[: len(key)].tolist())) >= 0.8 * len(key)


def test_no_model_judges_what_it_has_learned(monkeypatch):
    def letters(example):
        return "".join(filter(str.isalnum, example.words)).lower()

    fit, contests, learned, judged = hearing.kinds.fit, hearing.contests, set(), []

    def spy_on_fit(examples, *rest):
        learned.clear()
        learned.update(map(letters, examples))
        return fit(examples, *rest)

    def spy_on_contests(examples, *rest):
        assert learned and learned.isdisjoint(map(letters, examples))
        judged.extend(examples)
        return contests(examples, *rest)

    monkeypatch.setattr(hearing.kinds, "fit", spy_on_fit)
    monkeypatch.setattr(hearing, "contests", spy_on_contests)
    part = CLEAN[:40]
    audit([*part, *part, *(each.replace(text=each.text.upper() + " !") for each in part)])
    assert len(judged) == 120


def test_copies_do_not_vouch_for_each_other():
    found = audit([sample(MISTAKES[1][0])] * 30 + CLEAN)
    assert found.scores[:30].min() > max(SUSPECT, found.scores[30:].max())


def test_near_copies_share_a_fold():
    texts = ["turn on the hall light", "Turn on the hall light!", "please turn on the hall light"]
    folds = divide([*(Sample(text, ("on",)) for text in texts), *CLEAN], seed=0)
    assert len(set(folds.group_of[:3])) == 1
    assert folds.group_of[0] not in folds.group_of[3:]


def test_each_language_is_judged_alone():
    own, lone = CLEAN[:60], sample(MISTAKES[1][0])
    other = [each.replace(intents=("play",) if each.intents == ("fly",) else ("fly",)) for each in CLEAN]
    scopes = [Scope("de")] * len(own) + [Scope("tr")] * len(other) + [Scope("pl")]
    found = audit([*own, *other, lone], scopes=scopes)
    assert found.scores[: len(own)].tolist() == audit(own).scores.tolist()
    assert found.small_languages == ("pl",)
    assert found.verdict(len(scopes) - 1)[1:] == (0, "Its language has too few samples to audit.", None)


def test_no_intent_of_another_dialogue_state_is_suggested():
    answers = [Sample(f"yes {word} sure", ("book",)) for word in "abcdefghijkl"]
    corpus = [
        Sample("yes sure", ("cancel",)),
        *(Sample(f"drop {w}", ("cancel",)) for w in "mnopqrst"),
        *answers,
        *CLEAN,
    ]
    scopes = [Scope("", ("cancelling",))] * 9 + [Scope()] * (len(corpus) - 9)
    assert audit(corpus).verdict(0).suggestion == Sample("yes sure", ("book",))
    assert audit(corpus, scopes=scopes).verdict(0)[1:] == (0, "Nothing speaks against this annotation.", None)


def test_a_suggestion_keeps_a_value_or_follows_the_peers():
    corpus = [sample(line.replace("city Rome", 'city(value="ROM") Rome')) for line in travel_lines()]
    wrong = ['oh will it rain { city(value="OSL") in Oslo } -> weather', "oh will it rain in Rome -> weather"]
    found = audit([*map(sample, wrong), *corpus])
    assert [print_line(found.verdict(number).suggestion) for number in (0, 1)] == [
        'oh will it rain in { city(value="OSL") Oslo } -> weather',
        'oh will it rain in { city(value="ROM") Rome } -> weather',
    ]


def test_no_suggestion_labels_broken_markup():
    verdict = audit([sample("play [Nina Simone(artist) -> play"), *CLEAN]).verdict(0)
    assert verdict.suggestion is None
    assert "broken markup" in verdict.reason


def test_the_phrasebook_forgets_exactly():
    labels = Labels.of(CLEAN)
    examples = [folded(labels.example(each)) for each in CLEAN]
    whole, rest = Phrasebook(examples), Phrasebook(examples[20:])
    before = list(map(whole.fluency, examples))
    with whole.without(examples[:20]):
        assert list(map(whole.fluency, examples)) == list(map(rest.fluency, examples))
    assert list(map(whole.fluency, examples)) == before


def test_every_fold_has_its_share_of_a_rare_intent():
    folds = divide([*CLEAN, *(Sample(f"rare {word}", ("rare",)) for word in "abcd")], seed=0)
    assert len(set(folds.fold_of[folds.group_of[len(CLEAN) :]])) == 4


def test_a_huge_corpus_is_learned_in_part_and_judged_whole(monkeypatch):
    monkeypatch.setattr("slotwise.model.selection.MAX_CHARACTERS", {"fast": 3000})
    corpus = [*CLEAN, sample(MISTAKES[1][0])]
    assert len(divide(corpus, 0).training()) < len(corpus) / 2
    found = audit(corpus)
    assert found.judged.all()
    assert found.ranked()[0] == len(CLEAN)


def test_rules_and_people_have_their_say():
    fix = CLEAN[1].replace(intents=("unheard of",))
    evidence = RuleEvidence({2: [Objection("unknown-label", True, "Not in the schema.", fix)]}, frozenset([0]))
    found = audit([sample(MISTAKES[1][0]), *CLEAN[:80]], evidence)
    assert found.verdict(0)[1:] == (0, "Recorded as intended.", None)
    assert found.verdict(2) in found.suspects()
    assert found.verdict(2)[2:] == ("Not in the schema.", fix)


def test_unannotated_samples_are_not_suspects():
    found = audit([Sample("play Bach"), Sample(""), *CLEAN[:60]])
    assert [found.verdict(number)[1:] for number in (0, 1)] == [(0, "There is no annotation to judge.", None)] * 2


def test_confused_pairs_name_their_words():
    generator = random.Random(0)
    nouns = [f"thing{letter}" for letter in "abcdefghijklmnopqrstuvwx"]
    lines = [f"cancel the {noun} -> {'weather' if number % 4 else 'fly'}" for number, noun in enumerate(nouns)]
    lines += [f"{noun} near {{ {generator.choice(['city', 'artist'])} Boston }} -> play" for noun in nouns]
    intents, *_ = confusions = audit([*CLEAN, *map(sample, lines)]).confusions
    assert (intents.kind, intents.first, intents.second, intents.words[0][0]) == ("intent", "fly", "weather", "cancel")
    slots = next(pair for pair in confusions if pair.kind == "slot")
    assert ({slots.first, slots.second}, slots.words[0][0]) == ({"city", "artist"}, "boston")


def test_too_few_different_samples():
    with pytest.raises(TooSmallError, match=r"at least 20 different annotated samples, and the corpus has 5 such"):
        audit(CLEAN[:5] * 10)


def test_progress_can_cancel():
    def cancel(progress):
        assert 0 < progress.done <= progress.total
        if "judging" in progress.stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        audit(CLEAN, report=cancel)


@settings(max_examples=12)
@given(st.lists(samples(), max_size=12), st.sampled_from([{}, {"slots": ()}, {"intents": ()}]))
def test_any_samples_get_scores_and_sound_suggestions(odd, stripped):
    corpus = [*odd, *(each.replace(**stripped) for each in CLEAN[:24])]
    found = audit(corpus)
    assert ((found.scores >= 0) & (found.scores <= 1)).all()
    for number, original in enumerate(corpus):
        if suggestion := found.verdict(number).suggestion:
            assert suggestion != original
            assert suggestion.text == original.text
            assert sample(print_line(suggestion)) == suggestion


def test_planted_errors_in_a_public_corpus(data):
    clean = list(load(data / "atis/dev").index.samples())
    noisy, key = spoiled(clean, seed=7, share=0.06)
    top = audit(noisy, evidence_about(noisy)).ranked()[: len(key)]
    assert np.isin(top, list(key)).mean() >= 0.6


def test_doubts_about_a_small_intent_count_for_less():
    small, large = Example(("a",), (0,)), Example(("a",), (1,))
    book = Phrasebook([small] * 10 + [large] * 1000)
    assert familiarity(small, large, book) < 0.2 < 0.9 < familiarity(large, small, book)


def test_labels_that_nothing_tells_apart_raise_fewer_doubts_than_one_slip():
    generator = random.Random(0)
    names = ("".join(generator.choices("abcdefghij", k=6)) for _ in range(150))
    lines = [f"queue {{ {generator.choice(['track'] * 3 + ['album'])} {name} }} -> play" for name in names]
    found = audit([sample(MISTAKES[0][0]), *map(sample, lines), *CLEAN])
    assert [verdict.number for verdict in found.suspects()] == [0]
