import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.audit_trials import findings_about
from benchmarks.spoil import spoiled
from slotwise.audit import out_of_fold
from slotwise.audit.candidates import Candidate
from slotwise.audit.counts import Counts
from slotwise.audit.findings import RuleFinding, RuleFindings
from slotwise.audit.folds import Folds, TooSmallError
from slotwise.audit.weights import rare_label_discount
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Scope
from slotwise.model.labels import EncodedExample, Labels
from slotwise.stats.audit_result import SUSPECT
from slotwise.syntax.printer import print_line
from tests.audit.support import audited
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
        "This looks like `play`, not `weather`",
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


def by_row(result):
    return sorted(result.ranking)


def scores(result):
    return np.array([scored.score for scored in by_row(result)])


def first_rows(result, count):
    return [scored.row for scored in result.ranking[:count]]


def outcome(result, row):
    scored = by_row(result)[row]
    return scored.score, scored.reason, scored.suggestion


def folds_of(corpus):
    index = Index.of(corpus)
    return Folds(index, index.rows(), Labels.of(corpus), seed=0)


@pytest.fixture(scope="module")
def result():
    return audited([*(sample(wrong) for wrong, _, _ in MISTAKES), *map(sample, UNFAMILIAR), *CLEAN])


def test_the_mistakes_lead(result):
    assert set(first_rows(result, len(MISTAKES))) == set(range(len(MISTAKES)))


@pytest.mark.parametrize("number", range(len(MISTAKES)))
def test_a_mistake_gets_its_correction_and_a_reason(result, number):
    _, right, reason = MISTAKES[number]
    scored = by_row(result)[number]
    assert scored.suggestion == sample(right)
    assert reason in scored.reason
    assert scored in result.suspects()


@pytest.mark.parametrize("line", UNFAMILIAR)
def test_unfamiliar_is_not_wrong(result, line):
    assert scores(result)[len(MISTAKES) + UNFAMILIAR.index(line)] < SUSPECT


@pytest.mark.parametrize("stripped", [{"slots": ()}, {"intents": ()}], ids=["intents only", "slots only"])
def test_one_kind_of_label_is_enough(stripped):
    clean = [each.replace(**stripped) for each in CLEAN]
    noisy, key = spoiled(clean, seed=3)
    found = audited(noisy)
    assert len(key.keys() & set(first_rows(found, len(key)))) >= 0.8 * len(key)


def test_no_model_judges_what_it_has_learned(monkeypatch):
    def letters(example):
        return "".join(filter(str.isalnum, example.words)).lower()

    fit, taggers, learned, scored = out_of_fold.kinds.fit, out_of_fold._Taggers, set(), []

    def spy_on_fit(examples, *rest):
        learned.clear()
        learned.update(map(letters, examples))
        return fit(examples, *rest)

    def spy_on_taggers(scorers, examples, *rest):
        assert learned and learned.isdisjoint(map(letters, examples))
        scored.extend(examples)
        return taggers(scorers, examples, *rest)

    monkeypatch.setattr(out_of_fold.kinds, "fit", spy_on_fit)
    monkeypatch.setattr(out_of_fold, "_Taggers", spy_on_taggers)
    part = CLEAN[:40]
    audited([*part, *part, *(each.replace(text=each.text.upper() + " !") for each in part)])
    assert len(scored) == 120


def test_copies_do_not_vouch_for_each_other():
    found = audited([sample(MISTAKES[1][0])] * 30 + CLEAN)
    assert scores(found)[:30].min() > max(SUSPECT, scores(found)[30:].max())


def test_near_copies_share_a_fold():
    texts = ["turn on the hall light", "Turn on the hall light!", "please turn on the hall light"]
    folds = folds_of([*(Sample(text, ("on",)) for text in texts), *CLEAN])
    assert len(set(folds.group_of[:3])) == 1
    assert folds.group_of[0] not in folds.group_of[3:]


def test_each_language_is_judged_alone():
    own, lone = CLEAN[:60], sample(MISTAKES[1][0])
    other = [each.replace(intents=("play",) if each.intents == ("fly",) else ("fly",)) for each in CLEAN]
    scopes = [Scope("de")] * len(own) + [Scope("tr")] * len(other) + [Scope("pl")]
    found = audited([*own, *other, lone], scopes=scopes)
    assert scores(found)[: len(own)].tolist() == scores(audited(own)).tolist()
    assert found.note.endswith("too few samples for a model: `pl`.")
    assert outcome(found, len(scopes) - 1) == (0, "Its language has too few samples to audit.", None)


def test_no_intent_of_another_dialogue_state_is_suggested():
    answers = [Sample(f"yes {word} sure", ("book",)) for word in "abcdefghijkl"]
    corpus = [
        Sample("yes sure", ("cancel",)),
        *(Sample(f"drop {w}", ("cancel",)) for w in "mnopqrst"),
        *answers,
        *CLEAN,
    ]
    scopes = [Scope("", ("cancelling",))] * 9 + [Scope()] * (len(corpus) - 9)
    assert by_row(audited(corpus))[0].suggestion == Sample("yes sure", ("book",))
    assert outcome(audited(corpus, scopes=scopes), 0) == (0, "No problem was found in this annotation.", None)


def test_a_suggestion_keeps_a_value_or_follows_the_peers():
    corpus = [sample(line.replace("city Rome", 'city(value="ROM") Rome')) for line in travel_lines()]
    wrong = ['oh will it rain { city(value="OSL") in Oslo } -> weather', "oh will it rain in Rome -> weather"]
    found = audited([*map(sample, wrong), *corpus])
    assert [print_line(by_row(found)[number].suggestion) for number in (0, 1)] == [
        'oh will it rain in { city(value="OSL") Oslo } -> weather',
        'oh will it rain in { city(value="ROM") Rome } -> weather',
    ]


def test_no_suggestion_labels_broken_markup():
    scored = by_row(audited([sample("play [Nina Simone(artist) -> play"), *CLEAN]))[0]
    assert scored.suggestion is None
    assert "broken markup" in scored.reason


def test_every_fold_has_its_share_of_a_rare_intent():
    folds = folds_of([*CLEAN, *(Sample(f"rare {word}", ("rare",)) for word in "abcd")])
    assert sum(max(fold.rows) >= len(CLEAN) for fold in folds) == 4


def test_a_huge_corpus_is_learned_in_part_and_judged_whole(monkeypatch):
    monkeypatch.setattr("slotwise.model.selection.MAX_CHARACTERS", {"fast": 3000})
    corpus = [*CLEAN, sample(MISTAKES[1][0])]
    assert len(folds_of(corpus).examples) < len(corpus) / 2
    found = audited(corpus)
    assert not any("no annotation" in scored.reason for scored in found.ranking)
    assert found.ranking[0].row == len(CLEAN)


def test_rules_and_people_have_their_say():
    fix = CLEAN[1].replace(intents=("unheard of",))
    evidence = RuleFindings({2: [RuleFinding(True, "Not in the schema.", fix)]}, frozenset([0]))
    found = audited([sample(MISTAKES[1][0]), *CLEAN[:80]], evidence)
    assert outcome(found, 0) == (0, "Recorded as intended.", None)
    assert by_row(found)[2] in found.suspects()
    assert outcome(found, 2)[1:] == ("Not in the schema.", fix)


def test_unannotated_samples_are_not_suspects():
    found = audited([Sample("play Bach"), Sample(""), *CLEAN[:60]])
    assert [outcome(found, number) for number in (0, 1)] == [(0, "There is no annotation to check.", None)] * 2


def test_confused_pairs_name_their_words():
    generator = random.Random(0)
    nouns = [f"thing{letter}" for letter in "abcdefghijklmnopqrstuvwx"]
    lines = [f"cancel the {noun} -> {'weather' if number % 4 else 'fly'}" for number, noun in enumerate(nouns)]
    lines += [f"{noun} near {{ {generator.choice(['city', 'artist'])} Boston }} -> play" for noun in nouns]
    intents, *_ = confusions = audited([*CLEAN, *map(sample, lines)]).confusions
    assert (intents.kind, intents.first, intents.second, intents.words[0][0]) == ("intent", "fly", "weather", "cancel")
    slots = next(pair for pair in confusions if pair.kind == "slot")
    assert ({slots.first, slots.second}, slots.words[0][0]) == ({"city", "artist"}, "boston")


def test_too_few_different_samples():
    with pytest.raises(TooSmallError, match=r"at least 20 different annotated samples, and the corpus has 5 such"):
        audited(CLEAN[:5] * 10)


def test_progress_can_cancel():
    def cancel(progress):
        assert 0 < progress.done <= progress.total
        if "scoring" in progress.stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        audited(CLEAN, on_progress=cancel)


@settings(max_examples=12)
@given(st.lists(samples(), max_size=12), st.sampled_from([{}, {"slots": ()}, {"intents": ()}]))
def test_any_samples_get_scores_and_sound_suggestions(odd, stripped):
    corpus = [*odd, *(each.replace(**stripped) for each in CLEAN[:24])]
    found = audited(corpus)
    assert ((scores(found) >= 0) & (scores(found) <= 1)).all()
    for number, original in enumerate(corpus):
        if suggestion := by_row(found)[number].suggestion:
            assert suggestion != original
            assert suggestion.text == original.text
            assert sample(print_line(suggestion)) == suggestion


def test_planted_errors_in_a_public_corpus(data):
    clean = list(load(data / "atis/dev").index.samples())
    noisy, key = spoiled(clean, seed=7, share=0.06)
    top = first_rows(audited(noisy, findings_about(noisy)), len(key))
    assert np.isin(top, list(key)).mean() >= 0.6


def test_leaving_a_small_intent_is_discounted():
    small, large = EncodedExample(("a",), (0,)), EncodedExample(("a",), (1,))
    counts = Counts()
    counts.count(small, 10)
    counts.count(large, 1000)
    to_large, to_small = (Candidate(0, *pair, [], [], None, None, 1) for pair in [(small, large), (large, small)])
    assert rare_label_discount(to_large, counts) < 0.2 < 0.9 < rare_label_discount(to_small, counts)


def test_labels_that_nothing_tells_apart_score_lower_than_one_slip():
    generator = random.Random(0)
    names = ("".join(generator.choices("abcdefghij", k=6)) for _ in range(150))
    lines = [f"queue {{ {generator.choice(['track'] * 3 + ['album'])} {name} }} -> play" for name in names]
    found = audited([sample(MISTAKES[0][0]), *map(sample, lines), *CLEAN])
    assert [suspect.row for suspect in found.suspects()] == [0]
