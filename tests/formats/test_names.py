"""The names of languages, splits and files of intents."""

import pytest

from slotwise.formats.languages import language_scope
from slotwise.formats.split_names import split_named
from tests.formats.reading import lines
from tests.support import load, write


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("en", ["en", "English", "eng", "EN_us", "English (US)", "American English"]),
        ("de", ["de-AT", "ger", "deu", "Deutsch"]),
        ("gsw", ["gsw", "gsw-CH"]),
        ("", ["", "42", "not known"]),
    ],
)
def test_one_language_has_one_code(code, names):
    assert {language_scope(name).language for name in names} == {code}


def test_a_leak_is_found_whatever_the_language_is_called(slotwise, folder):
    rows = "text,intent,language\nbook a table for two,book,{}\n"
    write(folder, {"train.csv": rows.format("en"), "eval.csv": rows.format("English")})
    assert "leak" in slotwise("check", ".").stdout


@pytest.mark.parametrize("name", ["eval", "Evaluation", "eval_set", "holdout", "held-out", "heldout"])
def test_held_out_data_is_test_data(slotwise, folder, name):
    assert split_named(name) == "test"
    write(folder, dict.fromkeys(["train.nlu", f"{name}.nlu"], "book a table for two -> book\n"))
    assert "leak" in slotwise("check", ".").stdout


@pytest.mark.parametrize("stem", ["", "train."])
@pytest.mark.parametrize("name", ["label.txt", "labels", "intent", "seq.label"])
def test_the_intents_of_seq_files(folder, stem, name):
    write(folder, {f"d/{stem}seq.in": "to Oslo\n", f"d/{stem}seq.out": "O B-city\n", f"d/{stem}{name}": "book\n"})
    for path in ("d", f"d/{stem}seq.in", f"d/{stem}{name}"):
        assert lines(load(path)) == ["to { city Oslo } -> book"]


def test_a_list_of_all_labels_is_not_the_file_of_intents(folder):
    write(folder, {"d/seq.in": "hi\n", "d/label": "greet\n", "d/labels.txt": "a\nb\n", "d/intent_label.txt": "a\nb\n"})
    assert lines(load("d")) == ["hi -> greet"]
