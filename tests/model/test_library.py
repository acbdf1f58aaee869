import pytest

from slotwise import Corpus, Sample, SlotwiseError, Tagger
from tests.model.corpus import lines
from tests.support import write


def test_train_tag_evaluate_save_and_load(folder):
    write(folder, {"data/train.nlu": "\n".join(lines(200)), "data/test.nlu": "\n".join(lines(30, seed=1))})
    corpus = Corpus("data")
    corpus.train(seed=1).save("model")
    tagger = Tagger.load("model")
    assert tagger.tag("play some jazz") == Sample.parse("play some { genre jazz } -> PlayMusic")
    assert list(map(str, tagger.tag_all(["qzx", Sample("play some soul", "Mine")], threshold=0.8))) == [
        "qzx",
        "play some { genre soul } -> Mine",
    ]
    assert [word.text for word in tagger.suggest("play some zydeco").oov] == ["zydeco"]
    scores = tagger.evaluate(corpus, keep_learned=True).overall
    assert (scores.samples, scores.intent_accuracy) == (30, 1)


def test_a_query_trains_on_its_samples_with_unsaved_changes():
    music = Corpus.from_samples(lines(200)).query("* -> PlayMusic")
    music.rename("slot", "genre", "style")
    assert music.train().tag("will it play some jazz").values == [("style", "jazz")]


@pytest.mark.parametrize(("options", "message"), [({"epoch": 3}, "unknown field `epoch`"), ({"kind": "x"}, "`kind`")])
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(SlotwiseError, match=message):
        Corpus.from_samples(lines(20)).train(**options)
