import copy
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slotwise import Corpus, Sample, Slot, SlotwiseError, register_similarity, register_sort
from slotwise.query.functions import SORT_KEYS
from tests.support import samples, write

TEXT = (
    "\ufeff# flights\r\nfly to {CITY Oslo}   ->  book\r\nhello -> greet\r\nhello -> greet\r\n"
    "to New { CITY(role=to) York }? -> book\r\n"
)


@pytest.fixture
def corpus(folder):
    write(folder, {"a.nlu": TEXT})
    return Corpus("a.nlu")


def lines(corpus):
    return list(map(str, corpus))


def test_the_command_line_does_not_pay_for_the_library():
    script = "import sys, slotwise.cli.main; assert 'numpy' not in sys.modules; from slotwise import *; print(Corpus)"
    assert "Corpus" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout


def test_a_corpus_is_a_sequence(corpus, folder):
    last = corpus[-1]
    assert (len(corpus), last.values, last.path, last.line) == (4, [("CITY", "York")], folder / "a.nlu", 5)
    assert Sample("hello", "greet") in corpus
    assert lines(corpus[::-2].query('"hello"')) == ["hello -> greet"]
    assert lines(corpus.filter(lambda sample: "?" in sample.text)) == [str(last)]
    assert not corpus[:0].filter(bool)
    assert (corpus.intent_counts(), corpus.slot_counts()) == ({"book": 2, "greet": 2}, {"CITY": 2})
    assert repr(corpus[1:2]) == "Corpus of 1 sample\n  hello -> greet"


def test_a_change_shows_everywhere_with_no_refresh(corpus):
    found = corpus.query("* -> greet")
    found[1].intents = "chat"
    assert [each.intents for each in corpus[1:3]] == [("greet",), ("chat",)]
    assert (len(found), len(corpus.query("* -> greet")), found.intent_counts()) == (2, 1, {"greet": 1, "chat": 1})


def test_a_copy_belongs_to_no_corpus(corpus):
    copied = copy.copy(corpus[0])
    assert copied == corpus[0]
    copied.intents = "other"
    assert corpus.diff() == ""


def test_labels_can_be_set_in_any_order_and_keep_spelling_and_attributes(corpus):
    _, new, york, mark = corpus[3].annotated_tokens
    assert (new.token, new.text, new.label, york.label, york.slot) == ("new", "New", "O", "B-City", "CITY")
    york.set_label("i", "city")
    new.set_label("b", "city")
    assert str(corpus[3]) == "to { CITY(role=to) New York }? -> book"
    mark.set_label("B-mark")
    york.set_label("o")
    assert corpus[3].values == [("CITY", "New"), ("mark", "?")]
    with pytest.raises(SlotwiseError, match="not a label"):
        new.set_label("city")


def test_stale_tokens_cannot_undo_a_change(corpus):
    tokens = corpus[0].annotated_tokens
    corpus[0].intents = "other"
    with pytest.raises(SlotwiseError, match="has changed"):
        tokens[0].set_label("b", "verb")


@given(samples())
def test_setting_the_labels_that_tokens_have_changes_nothing(plain):
    sample = Sample(plain.text, plain.intents, plain.slots)
    for token in sample.annotated_tokens:
        token.set_label(token.label[0], token.slot)
    assert sample == Sample(plain.text, plain.intents, plain.slots)


@given(st.lists(samples(), max_size=5))
def test_any_samples_make_a_corpus(plain):
    corpus = Corpus.from_samples(each.to_json() for each in plain)
    assert [each.to_dict() for each in corpus] == [each.to_json() for each in plain]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": "go to Oslo now"}, "moves the slots"),
        ({"slots": [("A", 0, 5), ("B", 4, 6)]}, "not overlap"),
        ({"slots": [("A", 0, 99)]}, "inside the text"),
        ({"slots": [{"label": "A"}]}, "expected"),
        ({"intents": [3]}, "expected"),
        ({"intents": ""}, "empty name"),
    ],
)
def test_bad_changes_are_refused(corpus, change, message):
    with pytest.raises(SlotwiseError, match=message):
        corpus[0].update(**change)
    assert corpus.diff() == ""


def test_saving_changes_only_what_was_changed(corpus, folder):
    assert lines(corpus.rewrite('"new { CITY * }"', "{ CITY * }")) == ["to { CITY(role=to) New York }? -> book"]
    corpus[2:].rename("intent", "greet", "chat")
    assert "+hello -> chat" in corpus.diff()
    assert (folder / "a.nlu").read_bytes() == TEXT.encode()
    assert corpus.save() == [folder / "a.nlu"]
    expected = TEXT.replace("greet\r\nto New { CITY(role=to) York", "chat\r\nto { CITY(role=to) New York")
    assert (folder / "a.nlu").read_bytes() == expected.encode()
    assert corpus.save() == []


@pytest.mark.parametrize("name", ["a.nlu", "a.jsonl", "a.csv", "a.yml"])
def test_files_follow_any_run_of_edits_and_saves(folder, name):
    generator = random.Random(name)
    Corpus.from_samples(f"say {{ W w{n % 9} }} -> {'abc'[n // 10]}" for n in range(30)).save(name)
    corpus = Corpus(name)
    for step in range(25):
        chosen = generator.choice(corpus)
        match generator.randrange(3):
            case 0:
                corpus.remove(chosen)
            case 1:
                chosen.intents = generator.choice("abc")
            case 2:
                chosen.annotated_tokens[0].set_label("b", "V")
        if step % 3 == 0:
            corpus.save()
            arranged = sorted if name == "a.yml" else list  # Rasa keeps an intent's samples together.
            assert arranged(lines(Corpus(name))) == arranged(lines(corpus))


def test_a_file_that_changed_meanwhile_is_not_overwritten(corpus, folder):
    corpus.remove(corpus.query('"hello"'))
    write(folder, {"a.nlu": "newer\n"})
    with pytest.raises(SlotwiseError, match="changed after it was read"):
        corpus.save()
    assert len(Corpus(*corpus.save("rescued.nlu"))) == 2


def test_saving_elsewhere_loses_nothing_silently(corpus, folder):
    with pytest.raises(SlotwiseError, match="would be overwritten"):
        corpus[:1].save("a.nlu")
    with pytest.raises(SlotwiseError, match="would change"):
        corpus.save("a.bio")
    with pytest.warns(match="a word is cut in two"):
        corpus.save("a.bio", lossy=True)
    with pytest.raises(SlotwiseError, match="Give a path"):
        Corpus.from_samples(corpus).save()


def test_check_sees_unsaved_changes(corpus):
    def conflicts(samples):
        return {finding.range.start.line for finding in samples.check() if finding.rule == "conflicting-intents"}

    assert conflicts(corpus) == set()
    corpus[2].intents = "book"
    assert (conflicts(corpus), conflicts(corpus[2:])) == ({2}, {3})


def test_surprises_are_warnings(corpus, folder):
    with pytest.warns(match="Did you mean `CITY`"):
        corpus.query("{ CTY * }")
    write(folder, {"b.nlu": "fine\n{ broken\n"})
    with pytest.warns(match="b.nlu:2"):
        assert len(Corpus("b.nlu")) == 1


def test_lines_may_come_as_one_string_or_from_a_file(corpus, folder):
    with (folder / "a.nlu").open(encoding="utf-8-sig") as file:
        assert list(Corpus.from_samples(file)) == list(Corpus.from_samples(TEXT[1:])) == list(corpus)


def test_users_register_functions(corpus):
    register_sort("marks", lambda sample: sum(token.token == "?" for token in sample.annotated_tokens))
    register_similarity(lambda wanted, token: wanted[0] == token[0])
    try:
        assert corpus.query("* sortby:marks")[0] == corpus[3]
        assert lines(corpus.query('~"fish"')) == [str(corpus[0])]
    finally:
        register_similarity(None)
        del SORT_KEYS["marks"]


def test_notebooks_show_text_as_text():
    html = Corpus.from_samples([Sample("<i>a</i>", "<u>", [Slot("<s>", 0, 3)])])._repr_html_()
    assert all(f"&lt;{tag}&gt;" in html and f"<{tag}>" not in html for tag in "ius")


def test_pandas_both_ways(corpus):
    pandas = pytest.importorskip("pandas")
    assert list(Corpus.from_pandas(corpus.to_pandas())) == list(corpus)
    assert corpus.to_pandas("slot")[["sample", "text", "line"]].to_numpy().tolist() == [[0, "Oslo", 2], [3, "York", 5]]
    table = pandas.DataFrame({"text": ["a", "b"], "intent": ["x", None], "split": ["validation", None]})
    assert lines(Corpus.from_pandas(table).split("dev")) == ["a -> x"]
    numbered = pandas.DataFrame({"text": ["a", "b"], "label": [1, None]})
    assert lines(Corpus.from_pandas(numbered)) == ["a -> 1", "b"]


def test_hugging_face_both_ways(corpus):
    pytest.importorskip("datasets")
    dataset = corpus.to_dataset()
    assert (dataset[3]["tokens"], dataset[3]["tags"]) == (["to", "New", "York", "?"], ["O", "O", "B-CITY", "O"])
    assert list(Corpus.from_samples(dataset)) == list(corpus)
