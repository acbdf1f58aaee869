"""What the `fast` tagger suggests."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slotwise.corpus.sample import Sample
from slotwise.model.options import ModelOptions
from slotwise.model.training import train
from slotwise.syntax.printer import print_line
from tests.model.corpus import corpus
from tests.support import sample, samples


def completed(tagger, line, threshold=0):
    return print_line(tagger.suggest(sample(line), threshold).sample)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("play some jazz", "play some { genre jazz } -> PlayMusic"),
        ("Will it rain in OSLO?", "Will it rain in { place OSLO }? -> GetWeather"),
        ("fly from lima to new york", "fly from { city(role=from) lima } to { city(role=to) new york } -> BookFlight"),
        ("play the song purple haze please", "play the song { title purple haze } please -> PlayMusic"),
    ],
)
def test_a_plain_line_gets_its_annotation(tagger, line, expected):
    assert completed(tagger, line, threshold=None) == expected


def test_a_typed_intent_decides_the_slots(tagger):
    assert completed(tagger, "oslo tomorrow -> GetWeather") == "{ place oslo } { day tomorrow } -> GetWeather"
    assert completed(tagger, "oslo tomorrow -> BookFlight") == "{ city(role=to) oslo } { day tomorrow } -> BookFlight"


def test_a_typed_slot_decides_the_intent(tagger):
    assert completed(tagger, "{ place oslo } tomorrow").endswith("-> GetWeather")
    assert completed(tagger, "{ city(role=to) oslo } tomorrow").endswith("-> BookFlight")


@pytest.mark.parametrize(
    "line",
    [
        "what is the weather in { genre oslo } tomorrow -> GetWeather",
        "what is the weather in { new_label oslo } tomorrow -> NewIntent",
        'what is the weather in { place(value="OSL") os }lo tomorrow -> GetWeather',
    ],
)
def test_what_was_typed_stays_even_if_wrong_or_new(tagger, line):
    assert completed(tagger, line) == line.replace("tomorrow", "{ day tomorrow }")


def test_a_finished_line_gets_nothing(tagger):
    assert all(tagger.suggest(each).is_empty for each in corpus(50, seed=1))


@pytest.mark.parametrize("text", ["", "  ", "qzx vvk wmmb", "明天去杭州"])
def test_it_keeps_quiet_on_text_unlike_any_that_it_knows(tagger, text):
    assert tagger.suggest(Sample(text)).is_empty


def test_new_words_and_patterns_are_named(tagger):
    suggestion = tagger.suggest(Sample("weather the in Tromsø tomorrow"))
    assert suggestion.oov == (("Tromsø", 15, 21),)
    assert [pattern.text for pattern in suggestion.ood] == ["weather the in"]
    words, patterns = tagger.novelties(sample("put on { title fire fire fire } for me"))
    assert not words
    assert [pattern.text for pattern in patterns] == ["fire fire fire"]
    assert tagger.novelties(corpus()[0]) == ((), ())


def test_the_input_depends_on_the_text_alone(tagger):
    cut = tagger.labels.example(sample("at { day 5 }pm"))
    assert cut.words == tagger.labels.example(Sample("at 5pm")).words == ("at", "5pm")


def test_one_at_a_time_equals_a_batch(tagger):
    texts = [Sample(each.text) for each in corpus(20, seed=2)] + [Sample("")]
    for text, batched in zip(texts, tagger.predict(texts), strict=True):
        alone = tagger.suggest(text, 0)
        assert (alone.sample, alone.confidence) == (batched.sample, pytest.approx(batched.confidence))


@pytest.fixture(scope="module", params=["off", "on"])
def either_pipeline(request):
    return train(corpus(), ModelOptions(robust=request.param))


WORDS = st.sampled_from(
    ["play ", "the song ", "in ", "oslo", "golden river ", "night ", " ", "?", "明", "\ud800", "zq"]
)
NAMES = st.sampled_from(["place", "title", "GetWeather", "other"])


@settings(max_examples=150)
@given(samples(st.lists(WORDS, max_size=8).map("".join), NAMES))
def test_a_suggestion_only_ever_adds(either_pipeline, given):
    suggestion = either_pipeline.suggest(given, 0)
    result = suggestion.sample
    assert result.text == given.text
    assert result.slots_are_flat()
    assert tuple(slot for slot in result.slots if slot not in suggestion.slots) == given.slots
    assert not given.intents or result.intents == given.intents
    assert all(0 <= confidence <= 1 for confidence in [*suggestion.slots.values(), *suggestion.intents.values()])
