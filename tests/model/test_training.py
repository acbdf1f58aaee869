"""Corpora of every shape, and what is held out."""

import random

import pytest

from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.model import decoding, selection
from slotwise.model.calibration import Calibration, GuessFeatures
from slotwise.model.evaluation import evaluate
from slotwise.model.options import ModelOptions
from slotwise.model.selection import annotated, evaluation_samples, training_rows
from slotwise.model.training import TooFewSamplesError, train
from slotwise.syntax.printer import print_line
from tests.model.corpus import corpus, lines
from tests.support import in_memory, load, sample


def training_samples(index):
    return tuple(list(index.samples(rows)) for rows in training_rows(index))


def test_an_intent_only_corpus():
    tagger = train(Sample(each.text, each.intents) for each in corpus())
    assert print_line(tagger.suggest(sample("play { x some } jazz")).sample) == "play { x some } jazz -> PlayMusic"


def test_a_slot_only_corpus():
    tagger = train(each.replace(intents=()) for each in corpus())
    assert print_line(tagger.suggest(Sample("play some jazz")).sample) == "play some { genre jazz }"


def test_several_intents():
    halves = zip(lines(300, seed=1), lines(300, seed=2), strict=True)
    parts = [(*first.split(" -> "), *second.split(" -> ")) for first, second in halves]
    tagger = train([*corpus(), *(sample(f"{a} and {b} -> {x}, {y}") for a, x, b, y in parts if x != y)])
    assert tagger.suggest(Sample("play some soul and will it rain in rome?")).sample == sample(
        "play some { genre soul } and will it rain in { place rome }? -> GetWeather, PlayMusic"
    )
    assert list(tagger.suggest(Sample("play some soul")).intents) == ["PlayMusic"]


def test_a_script_without_spaces():
    days, cities = ["明天", "今天", "周五", "后天"], ["杭州", "北京", "上海", "广州", "西安"]
    forms = ["{{day {}}}去{{city {}}} -> go", "{{day {}}}{{city {}}}天气怎么样 -> weather"]
    tagger = train(sample(form.format(day, city)) for form in forms for day in days for city in cities)
    assert tagger.suggest(Sample("周五去成都"), 0).sample == sample("{day 周五}去{city 成都} -> go")


@pytest.mark.parametrize("samples", [[], corpus(5), corpus(1) * 50, [Sample(f"line {n}") for n in range(50)]])
def test_too_few_samples(samples):
    with pytest.raises(TooFewSamplesError, match="at least 10 different annotated samples"):
        train(samples)


def test_one_text_labelled_in_many_ways():
    assert train(Sample("hello", (f"intent{n}",)) for n in range(12)).suggest(Sample("hello")).is_empty


def test_lines_that_wait_for_annotation_are_not_learned():
    waiting = [Sample(f"play some jazz {n}") for n in range(60)]
    slot_only = [each.replace(intents=()) for each in corpus(20)]
    assert annotated([waiting[0], *corpus(20)]) == corpus(20)
    assert annotated([waiting[0], *slot_only, *waiting]) == [waiting[0], *slot_only]


def test_splits_are_respected():
    index = in_memory({"train.nlu": "a -> x", "dev.nlu": "b -> x", "test.nlu": "c -> x", "more.nlu": "d -> x"}).index
    assert training_samples(index) == ([sample("a -> x"), sample("d -> x")], [sample("b -> x")])
    assert evaluation_samples(index) == [sample("c -> x")]
    assert training_samples(in_memory({"test.nlu": "c -> x"}).index) == ([sample("c -> x")], [])


def test_held_out_samples_are_learned_in_the_end(tagger):
    assert all(tagger.novelties(each) == ((), ()) for each in corpus())


def test_a_huge_corpus_keeps_its_rare_labels(monkeypatch):
    monkeypatch.setitem(selection.MAX_CHARACTERS, "fast", 1200)
    tagger = train([*corpus(), sample("wake me at { time noon } -> SetAlarm")])
    assert tagger.suggest(Sample("wake me at noon"), 0).sample.intents == ("SetAlarm",)
    assert tagger.scorer.slots.lexicon.samples < 50


def test_too_many_labels():
    with pytest.raises(SlotwiseError, match="1,001 slot labels"):
        train(sample(f"a {{ label{n} b }}") for n in range(1001))


def test_a_wrong_annotation_scores_below_the_right_one(tagger):
    examples = [
        tagger.labels.example(sample(f"play some {{ {label} jazz }} -> PlayMusic")) for label in ("genre", "day")
    ]
    lattice = decoding.lattice(tagger.scorer, [example._replace(spans=()) for example in examples])
    right, wrong = (lattice.log_probability(row, example.tags()) for row, example in enumerate(examples))
    assert wrong < -3 < -0.1 < right


def test_the_seed_decides_the_model():
    first, again, other = (train(corpus(60), ModelOptions(seed=seed)).scorer.files() for seed in (1, 1, 2))
    assert first == again != other


def test_free_text_slots_are_found_or_named(tagger):
    def free_text(tagger):
        return [tagger.labels.kinds[kind][0] for kind in tagger.memory.free_text_kinds]

    assert free_text(tagger) == ["title"]
    assert free_text(train(corpus(60), ModelOptions(free_text_slots=("genre",)))) == ["genre"]
    with pytest.raises(SlotwiseError, match="Did you mean `title`"):
        train(corpus(60), ModelOptions(free_text_slots=("titel",)))


def test_calibration_corrects_a_model_that_is_too_sure():
    chance = random.Random(0)
    guesses = [(GuessFeatures(said), chance.random() < true) for said, true in [(0.9999, 0.9), (0.99, 0.6)] * 1000]
    calibration = Calibration.fit(guesses)
    assert calibration.confidence(GuessFeatures(0.9999)) == pytest.approx(0.9, abs=0.03)
    assert calibration.confidence(GuessFeatures(0.99)) == pytest.approx(0.6, abs=0.03)


def test_five_hundred_real_lines(data):
    samples = random.Random(0).sample(list(load(data / "snips/train").index.samples()), 500)
    scores = evaluate(train(samples), load(data / "snips/dev").index.samples())
    assert scores.overall.slot_f1 > 0.77
    assert scores.overall.intent_accuracy > 0.94
    assert scores.suggested_slots.precision > 0.9
    assert scores.suggested_slots.coverage > 0.5
