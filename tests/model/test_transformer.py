"""The real small encoder is trained once. The variants run on a tiny one with random weights."""

import shutil
import string
from pathlib import Path

import pytest

from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.model import storage
from slotwise.model.evaluation import evaluate
from slotwise.model.labels import Labels
from slotwise.model.options import ModelOptions, TransformerOptions
from slotwise.model.training import distinct_examples, fit, train
from tests.model.corpus import corpus
from tests.support import sample

REASON = "the `model` extra is not installed"
torch = pytest.importorskip("torch", reason=REASON)
transformers = pytest.importorskip("transformers", reason=REASON)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """More threads only fight with the other test workers."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def options(epochs, robust="off", **settings):
    return ModelOptions("transformer", epochs=epochs, robust=robust, transformer=TransformerOptions(**settings))


def fitted(options, samples=None, **arguments):
    samples = samples or corpus(120)
    labels = Labels.of(samples)
    return fit(distinct_examples(samples, labels), labels, options, **arguments)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word for each in corpus() for word in each.text.split()} | {"#", "book", "get", "music"})
    letters = [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters])
    transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return {"encoder": str(folder), "learning_rate": 5e-3, "fast_weight": 0}


def test_the_small_encoder_learns_and_is_saved_whole(tmp_path):
    tagger = train(corpus(150), options(epochs=5), dev=corpus(150, seed=1))
    storage.save(tagger, tmp_path)
    loaded = storage.load(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".npz", ".safetensors"}
    texts = [Sample(each.text) for each in corpus(20, seed=2)]
    assert list(loaded.predict(texts)) == list(tagger.predict(texts))
    assert evaluate(loaded, corpus(100, seed=2)).overall.frame_accuracy > 0.9
    assert loaded.suggest(sample("will it rain in Lisbon { mine today }?"), 0).sample == sample(
        "will it rain in { place Lisbon } { mine today }? -> GetWeather"
    )


@pytest.mark.parametrize(
    "variant",
    [
        {"intent_feature": "none", "crf": False},
        {"intent_feature": "text", "split_camel_case": False},
        {"intent_feature": "concatenate", "pooling": "sum", "robust": "on"},
        {"intent_feature": "add", "pooling": "mean", "crf": False},
        {"intent_feature": "transform", "pooling": "sum"},
    ],
    ids=lambda variant: variant["intent_feature"],
)
def test_every_variant_learns_and_uses_the_intent_if_it_should(tiny, variant):
    tagger = fitted(options(40, **tiny, **variant))
    assert evaluate(tagger, corpus(60, seed=1)).overall.slot_f1 > 0.7
    first, second = (tagger.labels.example(sample(f"oslo -> {intent}")) for intent in ("GetWeather", "BookFlight"))
    same = (tagger.scorer.emissions([first]) == tagger.scorer.emissions([second])).all()
    assert same == (variant["intent_feature"] == "none")


@pytest.mark.parametrize(
    ("split", "name"), [(True, ["play", "music"]), (False, ["play", *(f"##{c}" for c in "music")])]
)
def test_the_intent_follows_a_hash(tiny, split, name):
    builder = fitted(options(1, split_camel_case=split, **tiny)).scorer.builder
    (window,) = builder.windows(("some", "jazz"), ["PlayMusic"])
    pieces = list(map(builder.tokenizer.id_to_token, window.ids))
    assert pieces == ["[CLS]", "some", "jazz", "#", *name, "[SEP]"]
    assert [pieces[at] for at in window.intent] == name


@pytest.mark.parametrize("dropped", [{}, {"slots": ()}, {"intents": ()}, {"intents": ("a", "b")}])
def test_any_corpus_and_any_text(tiny, dropped):
    long = sample("play some { genre jazz } " * 100 + "-> PlayMusic")
    tagger = fitted(options(1, **tiny), [each.replace(**dropped) for each in [long, *corpus(30)]])
    texts = ["", "\ud800 \u200b 😀", "x" * 5000, long.text]
    assert [guess.sample.text for guess in tagger.predict(map(Sample, texts))] == texts


def test_training_stops_when_held_out_samples_gain_nothing(tiny, monkeypatch):
    scores = iter([0.9, 0.5, 0.4, 0.3, 0.2])
    monkeypatch.setattr("slotwise.model.training._quality", lambda guesses, examples: next(scores))
    steps = []
    held_out = [Labels.of(corpus()).example(each) for each in corpus(5)]
    fitted(options(10, patience=2, **tiny), report=steps.append, held_out=held_out)
    assert steps[-1].done < steps[-1].total
    assert next(scores) == 0.3


def test_pickled_weights_are_refused(tiny, tmp_path):
    encoder = transformers.AutoModel.from_pretrained(tiny["encoder"])
    encoder.config.save_pretrained(tmp_path)
    torch.save(encoder.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(SlotwiseError, match=r"Cannot load the encoder .* safetensors"):
        fitted(options(1, encoder=str(tmp_path)))


@pytest.mark.parametrize("damage", ["weights", "tokenizer"])
def test_an_encoder_that_does_not_load_whole_is_refused(tiny, tmp_path, damage):
    from safetensors.torch import load_file, save_file

    folder = Path(shutil.copytree(tiny["encoder"], tmp_path / "encoder"))
    if damage == "weights":
        weights = load_file(folder / "model.safetensors")
        save_file({f"other.{name}": tensor for name, tensor in weights.items()}, folder / "model.safetensors")
    else:
        for path in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
            path.unlink()
    with pytest.raises(SlotwiseError, match=damage):
        fitted(options(1, encoder=str(folder)))
