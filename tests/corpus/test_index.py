import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slotwise.corpus.index import Index
from slotwise.corpus.tokens import sample_tokens, tokenize
from tests.support import MEMORY, contents, in_memory, random_edit, reloaded, sample, samples


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("To Paris?", "to paris ?"),
        ("Mia’s", "mia ' s"),
        ("$80, 12.04 or 5/12.", "$80 , 12.04 or 5/12 ."),
        ("at 7:30pm", "at 7:30pm"),
        ("明天去Oslo吧", "明 天 去 oslo 吧"),
        ("ไปที่", "ไ ป ที่"),
        ("STRAẞE cafe\u0301 ＡＢ", "strasse café ab"),
        ("किताब", "किताब"),
        ("hi👍🏽there", "hi 👍🏽 there"),
        ("soft\u00adware a\u200bb", "software a b"),
    ],
)
def test_text_is_cut_into(text, tokens):
    assert [token.text for token in tokenize(text)] == tokens.split()


def test_a_slot_edge_ends_a_token():
    assert [token.text for token in sample_tokens(sample("{ N 5 }pm"))] == ["5", "pm"]


@given(st.lists(samples(), max_size=4))
def test_the_columns_hold_the_samples_and_their_tokens(originals):
    index = Index.of(originals)
    assert list(index.samples()) == originals
    for row, original in enumerate(originals):
        ids = index.by_token.id[index.by_row.token_bounds[row] : index.by_row.token_bounds[row + 1] - 1]
        assert [index.vocabulary.by_id[id] for id in ids] == [token.text for token in sample_tokens(original)]
        assert ids.all()


@pytest.mark.parametrize("seed", range(10))
def test_any_edits_equal_a_rebuild(seed):
    dataset = in_memory("to { A x } -> p\n# note\n\nto y -> q\r\n{ B z\nto y -> q\n" * 3)
    generator = random.Random(seed)
    for _ in range(60):
        random_edit(generator, dataset, MEMORY / "a.nlu", ["\n", "\r", "{ A ", "}", " -> p", "# ", "x\nto y -> q\n"])
        assert contents(dataset) == contents(reloaded(dataset))
