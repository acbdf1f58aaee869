"""`train`, `tag` and `evaluate`, and the folder between them."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from slotwise.cli.main import main
from slotwise.corpus.sample import Sample
from slotwise.model import kinds, storage
from slotwise.model.training import train
from tests.model.corpus import corpus, lines
from tests.support import write


@pytest.fixture
def model(folder, tagger):
    storage.save(tagger, folder / "model")
    return folder / "model"


def failure(result):
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def test_train_then_evaluate_on_the_test_split(folder, slotwise):
    write(folder, {"data/train.nlu": "\n".join([*lines(200), "not yet"]), "data/test.nlu": "\n".join(lines(30, 1))})
    trained = slotwise("train", "data", "-o", "model")
    assert (trained.exit_code, trained.stdout) == (0, "")
    assert "Left out 30 samples of the test split.\nLeft out 1 sample with no annotation." in trained.stderr
    scores = json.loads(slotwise("evaluate", "data", "--model", "model", "--format", "json").stdout)
    unseen = [line for line in lines(30, 1) if line not in lines(200)]
    assert (scores["samples"], scores["left_out_as_learned"]) == (len(unseen), 30 - len(unseen))
    assert min(scores["slot_f1"], scores["intent_accuracy"], scores["frame_accuracy"]) > 0.9
    report = slotwise("evaluate", "data", "--model", "model", "--keep-learned").stdout
    assert all(word in report for word in ("Slot F1", "OOV", "OOD", "GetWeather", "genre"))


def test_flags_win_over_settings(folder, slotwise):
    write(folder, {"a.nlu": "\n".join(lines(40)), "slotwise.toml": "[model]\nseed = 3\nthreshold = 0.5"})
    slotwise("train", "a.nlu", "-o", "model", "--seed", "0")
    options = storage.load(folder / "model").options
    assert (options.seed, options.threshold) == (0, 0.5)


def test_tag_keeps_lines_in_place_and_text_as_text(model, folder, slotwise):
    write(folder, {"in.txt": "\ufeffplay some jazz\r\n\r\n{ zq } -> vvk\r\n"})
    assert slotwise("tag", "in.txt", "--model", model, "--sure").stdout == (
        "play some { genre jazz } -> PlayMusic\n\n\\{ zq \\} \\-> vvk\n"
    )


def test_tag_reads_standard_input_and_writes_json(model):
    result = CliRunner().invoke(main, ["tag", "-", "--model", str(model), "--format", "json"], "\nplay some zydeco\n")
    (entry,) = json.loads(result.stdout)
    assert (entry["line"], entry["intents"], entry["oov"], entry["ood"]) == (2, ["PlayMusic"], ["zydeco"], [])
    assert entry["slots"] == [{"label": "genre", "start": 10, "end": 16, "confidence": pytest.approx(0.8, abs=0.2)}]
    assert entry["confidence"] <= entry["slots"][0]["confidence"]


def test_tag_completes_annotated_lines(model, folder, slotwise):
    write(folder, {"in.nlu": "# kept\nplay some jazz -> Mine\n", "bad.nlu": "ok\nplay { genre jazz\n"})
    assert slotwise("tag", "in.nlu", "--model", model).stdout == "# kept\nplay some { genre jazz } -> Mine\n"
    assert "bad.nlu:2: " in failure(slotwise("tag", "bad.nlu", "--model", model))


def test_what_cannot_be_trained_gets_a_plain_message(folder, slotwise, monkeypatch):
    write(folder, {"few.nlu": "\n".join(lines(3)), "a.nlu": "\n".join(lines(40))})
    assert "the corpus has 3" in failure(slotwise("train", "few.nlu", "-o", "model"))
    assert "`crf` is for the `transformer` tagger" in failure(slotwise("train", "a.nlu", "-o", "model", "--crf"))
    assert "a.nlu is not a writable folder" in failure(slotwise("train", "a.nlu", "-o", "a.nlu/model"))
    monkeypatch.setattr(kinds, "find_spec", lambda name: None)
    assert ".[model]" in failure(slotwise("train", "a.nlu", "-o", "model", "--model", "transformer"))
    assert not (folder / "model").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (storage.MANIFEST, None, "no model is here"),
        (storage.MANIFEST, '{"format_version": 99}', "format version 99"),
        (storage.MANIFEST, "{", "damaged"),
        (storage.MANIFEST, '{"format_version": 1}', "damaged"),
        ("slotwise-weights.npz", "cut short", "slotwise-weights.npz has changed"),
        ("slotwise-lexicon.json", None, "damaged"),
    ],
)
def test_a_model_that_cannot_be_read(model, folder, slotwise, name, content, message):
    write(folder, {"in.txt": "hello"})
    (model / name).unlink()
    write(model, {name: content} if content else {})
    assert message in failure(slotwise("tag", "in.txt", "--model", model))


def test_a_saved_model_answers_as_before(folder):
    tagger = train([*corpus(60), Sample("lone \ud83c surrogate", ("odd\ud83c",))])
    storage.save(tagger, folder)
    texts = [Sample(each.text) for each in corpus(30, seed=1)]
    assert list(storage.load(folder).predict(texts)) == list(tagger.predict(texts))


def test_a_model_in_a_project_is_not_read_as_a_corpus(model, folder, slotwise):
    write(folder, {"a.nlu": "\n".join(lines(40))})
    assert "on 40 samples" in slotwise("train", ".", "-o", model).stderr


def test_the_fast_tagger_never_imports_torch(model):
    script = "import sys, pathlib, slotwise.cli.train as t; t.storage.load(pathlib.Path('model')); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "slotwise.model.fast.scorer" in modules
    assert not {"torch", "transformers"} & set(modules)
