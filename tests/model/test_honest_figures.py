"""No score comes from data that makes it meaningless."""

import json
from dataclasses import replace

import pytest

from slotwise import Corpus, SlotwiseError, Tagger
from tests.lint.checking import numbered
from tests.model.corpus import lines
from tests.support import write

DATA = "\n".join(lines(120)) + "\n"
NEW = "".join(f"put on {{ title song {number} }} for me -> PlayMusic\n" for number in range(12))


def test_a_model_is_never_scored_on_what_it_learned(folder, slotwise):
    write(folder, {"data/a.nlu": DATA})
    slotwise("train", "data", "-o", "model")
    write(folder, {"elsewhere/test.nlu": DATA.replace("what is", "What  is")})
    for path in ("data", "elsewhere"):
        run = slotwise("evaluate", path, "--model", "model")
        assert (run.exit_code, run.stdout, "trained on all 120 samples" in run.stderr) == (2, "", True)
    with pytest.raises(SlotwiseError, match="would mean nothing"):
        Tagger.load("model").evaluate(Corpus("data"))

    write(folder, {"data/b.nlu": NEW})
    scores = json.loads(slotwise("evaluate", "data", "--model", "model", "--format", "json").stdout)
    assert (scores["samples"], scores["left_out_as_learned"]) == (12, 120)


def test_a_model_that_kept_no_record_of_its_texts_knows_them_by_their_words():
    corpus = Corpus.from_samples(DATA)
    older = Tagger(replace(corpus.train()._trained, learned_texts=b""))
    with pytest.raises(SlotwiseError, match="would mean nothing"):
        older.evaluate(corpus)
    assert older.evaluate(Corpus.from_samples(NEW)).overall.samples == 12


def test_learning_the_test_split_is_said(folder, slotwise):
    write(folder, {"test.nlu": DATA})
    assert "learns the test split" in slotwise("train", "test.nlu", "-o", "model").stderr
    with pytest.warns(UserWarning, match="learns the test split"):
        Corpus("test.nlu").train()


def test_an_existing_test_split_stays_unless_asked(folder, slotwise):
    test = numbered("check # now -> a", 20)
    write(folder, {"d/train.nlu": numbered("go # now -> a", 100) + test.splitlines()[0].upper().replace("> A", "> a")})
    write(folder, {"d/test.nlu": test})
    assert "Moved 1 training sample" in slotwise("split", "d", "-o", "out").stderr
    parts = {name: (folder / f"out/{name}.nlu").read_text().splitlines() for name in ("train", "dev", "test")}
    assert set(test.splitlines()) < set(parts["test"])
    assert list(map(len, parts.values())) == [90, 10, 21]
    slotwise("split", "d", "-o", "out", "--resplit")
    assert "check" in (folder / "out/train.nlu").read_text()


def test_measures_of_words_are_not_given_for_text_without_spaces():
    summary = Corpus.from_samples("明天去杭州 -> 订票\n今天天气怎么样 -> 天气\n").stats()
    assert (summary.samples, summary.ttr, summary.diversity) == (2, None, None)
