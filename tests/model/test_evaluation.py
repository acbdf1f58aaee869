import random

import pytest

from slotwise.corpus.sample import Sample
from slotwise.model.evaluation import NOTHING, WRONG_EDGES, evaluate
from slotwise.model.training import train
from tests.support import load, sample


def test_each_kind_of_mistake_is_counted_once(tagger):
    lines = [
        "play some { genre jazz } -> PlayMusic",
        "play some { title soul } -> PlayMusic",
        "play { genre some rock } -> PlayMusic",
        "{ verb play } some folk -> GetWeather",
    ]
    scores = evaluate(tagger, map(sample, lines))
    assert scores.overall == (4, 0.25, 0.75, 0.25)
    assert vars(scores.slots["genre"]) == {"annotated": 2, "predicted": 4, "right": 1}
    assert scores.slot_confusions == [
        ("title", "genre", 1),
        ("genre", WRONG_EDGES, 1),
        ("verb", NOTHING, 1),
        (NOTHING, "genre", 1),
    ]
    assert scores.intent_confusions == [("GetWeather", "PlayMusic", 1)]


def test_subsets_hold_the_samples_with_something_new(tagger):
    lines = ["play some { genre jazz }", "play some { genre zydeco }", "some play { genre jazz }"]
    scores = evaluate(tagger, map(sample, lines))
    assert (scores.overall.samples, scores.oov.samples, scores.ood.samples) == (3, 1, 1)
    assert scores.overall.intent_accuracy is None


def test_slot_f1_equals_seqeval(data):
    runs = pytest.importorskip("benchmarks.tagging_runs", reason="seqeval is not installed")
    tagger = train(random.Random(0).sample(list(load(data / "atis/train").index.samples()), 200))
    samples = list(load(data / "atis/dev").index.samples())
    guesses = list(tagger.predict(Sample(each.text) for each in samples))
    assert evaluate(tagger, samples).overall.slot_f1 == pytest.approx(runs.seqeval_f1(samples, guesses))
