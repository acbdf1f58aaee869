import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.stats_speed import pairwise
from slotwise import Corpus, Sample, SlotwiseError
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Scope
from slotwise.corpus.tokens import pieces, tokenize
from slotwise.stats import summary
from slotwise.stats.intents import intent_profile
from slotwise.stats.slots import slot_profile
from slotwise.stats.survey import survey
from tests.support import sample, samples

phrases = st.lists(st.sampled_from(["a", "A", "b", "c", "d?", "明天", " "]), max_size=6).map(" ".join)
labelled = st.builds(
    Sample, phrases, st.lists(st.sampled_from("xyz"), max_size=2), split=st.sampled_from(["train", "dev", "test"])
)


def index_of(*lines):
    return Index.of(list(map(sample, lines)))


def random_index(size):
    generator = random.Random(1)
    words = [f"w{int(generator.paretovariate(0.5))}" for _ in range(3000)]
    texts = (" ".join(generator.choices(words, k=generator.randint(2, 9))) for _ in range(size))
    index = index_of(*(f"{text} -> big" for text in texts), "w1 -> small")
    samples, index = list(index.samples()), Index()
    splits = [generator.choice(["train", "test"]) for _ in samples]
    index.add(samples, 0, range(len(samples)), splits, [Scope()] * len(samples))
    return index


@given(st.lists(labelled, min_size=1, max_size=25), st.sampled_from([1, 30, 1 << 20]))
def test_diversity_and_coverage_equal_the_pairwise_loop(given_samples, block):
    corpus = Corpus.from_samples(given_samples)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("slotwise.stats.words._BLOCK_CELLS", block)
        measured = corpus.stats()
    assert (measured.diversity, measured.coverage) == pytest.approx(pairwise(corpus)[:2], abs=1e-6)
    assert measured.vocabulary == len({word for each in corpus for word in each.text.lower().split()})
    assert not measured.estimated


def test_ttr_is_the_mean_over_intents_and_a_sample_counts_in_each_of_its_own():
    measured = summary.summarise(index_of("a A b b -> x", "c -> x, y"))
    assert measured.ttr == pytest.approx((3 / 5 + 1) / 2)
    assert (measured.samples, measured.intents, measured.vocabulary, measured.words) == (2, 2, 3, 5)


def test_an_empty_corpus_has_no_ratios():
    measured = survey(Index()).summary
    assert (measured.samples, measured.ttr, measured.diversity, measured.coverage) == (0, None, None, None)


def test_a_class_too_large_is_estimated_and_says_so(monkeypatch):
    index = random_index(3000)
    exact = summary.summarise(index)
    monkeypatch.setattr(summary, "EXACT_PAIRS", 1000)
    rough = summary.summarise(index)
    assert (exact.estimated, rough.estimated) == ([], ["diversity", "coverage"])
    assert [each.estimated for each in rough.classes] == [["diversity", "coverage"], []]
    assert (rough.diversity, rough.coverage) == pytest.approx((exact.diversity, exact.coverage), abs=0.02)
    assert rough == summary.summarise(index)


def test_a_quick_profile_says_what_it_sampled():
    index = random_index(600)
    assert intent_profile(index, "big").estimated == {"ttr": 500, "diversity": 200}
    assert intent_profile(index, "small") == survey(index, top=10).intents["small"]


@given(st.lists(samples(phrases, st.sampled_from("XY")), max_size=12), st.integers(1, 3))
def test_slot_profiles_equal_a_plain_scan(given_samples, n):
    left, right, values = Counter(), Counter(), Counter()
    for each in given_samples[1:]:
        cut = [[token.text for token in tokenize(each.text, *piece)] for piece in pieces(each)]
        for place in (2 * number + 1 for number, slot in enumerate(each.slots) if slot.label == "X"):
            before, after = ([token for piece in part for token in piece] for part in (cut[:place], cut[place + 1 :]))
            left[" ".join(["(start)", *before][-n:])] += 1
            right[" ".join([*after, "(end)"][:n])] += 1
            values[tuple(cut[place])] += 1
    index = Index.of(given_samples)
    index.retire(np.arange(len(given_samples))[:1])
    profile = slot_profile(index, "X", top=None, n=n)
    assert (dict(profile.left.top), dict(profile.right.top)) == (left, right)
    assert [count for _, count in profile.values.top] == sorted(values.values(), reverse=True)


def test_values_go_by_their_commonest_spelling():
    values = slot_profile(index_of("{ C new  york }", "{ C New York }", "{ C New York } { C Oslo }"), "C", top=1).values
    assert (values.top, values.distinct, values.others) == ([("New York", 3)], 2, 1)


def test_tfidf_takes_each_intent_as_a_document():
    corpus = Corpus.from_samples(["the rain rain sun -> weather", "the sun song -> music", "the table -> book"])
    assert corpus.tfidf("WEATHER") == pytest.approx({"rain": 2 * math.log(3), "sun": math.log(3 / 2)})
    assert corpus[:1].tfidf("weather") == {"rain": 2, "the": 1, "sun": 1}


def test_names_compare_without_case_and_the_exact_one_wins():
    index = index_of("{ City a } { City b } { city c }")
    assert [index.spelling_of("slot", name) for name in ("city", "City")] == ["city", "City"]
    with pytest.raises(SlotwiseError, match="could be `City` or `city`"):
        index.spelling_of("slot", "CITY")
    with pytest.raises(SlotwiseError, match="Did you mean"):
        index.spelling_of("slot", "citty")


def concerns(lines):
    return [(each.kind, each.name, each.evidence) for each in Corpus.from_samples(lines).concerns()]


def test_narrow_slots():
    assert concerns(f"to {{ C {'Oslo' if n % 4 else 'Rome'} }} w{n}" for n in range(20)) == [
        ("one-context", "C", "100% of 20 spans come after “to”."),
        ("few-values", "C", "Only 2 values in 20 spans: “Oslo”, “Rome”."),
    ]
    assert concerns(f"w{n} {{ C v{n} }}" for n in range(20)) == [
        ("one-context", "C", "100% of 20 spans end the sample.")
    ]
    assert concerns(f"w{n} {{ C v{n} }} w{n}" for n in range(20)) == []
    assert concerns(["to { C Oslo }"] * 19) == []


def test_narrow_intents():
    lines = [f"timer w{n} -> timer" for n in range(30)] + [f"w{n} -> chat" for n in range(30)] + ["timer -> rare"]
    assert concerns([*lines, "timer -> chat"]) == [
        ("thin-intent", "rare", "Only 1 sample; the median intent has 30."),
        ("one-word", "timer", "“timer” is in 100% of its 30 samples, and is rare in other intents."),
    ]


def test_a_common_word_is_no_cue_for_an_intent_that_is_most_of_the_corpus():
    assert concerns(f"to w{n} -> {'big' if n > 11 else 'small'}" for n in range(200)) == []
