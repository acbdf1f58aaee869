"""Tables with one word in each row, and tags in unusual spellings."""

import csv
import io
from random import Random

import pytest

from slotwise.formats.base import CannotEditError
from tests.formats.reading import changed, lines, opened
from tests.support import MEMORY, contents, load, random_edit, reloaded, write

SENTENCES = [
    [("go", "O"), ("to", "O"), ("San", "B-city"), ("Jose", "I-city"), (",", "O"), ("now", "B-time")],
    [("stop", "O")],
    [("is", "O"), ("it", "O"), ("cold", "O"), ("in", "O"), ("Bern", "B-city")],
    [("leave", "O"), ("for", "O"), ("Riga", "B-city")],
]
LINES = ["go to { city San Jose } , { time now }", "stop", "is it cold in { city Bern }", "leave for { city Riga }"]
# The header, and a row from the numbers of its sentence and word, the word and the tag.
LAYOUTS = {
    "ids": (["sentence_id", "words", "labels"], lambda s, w, word, tag: [s, word, tag]),
    "first row": (
        ["Sentence #", "Word", "POS", "Tag"],
        lambda s, w, word, tag: ["" if w else f"Sentence: {s}", word, "," if word == "," else "NN", tag],
    ),
    "id last": (["tag", "token", "sent"], lambda s, w, word, tag: [tag, word, "abcd"[s]]),
    "row numbers": (["", "doc", "word", "tag"], lambda s, w, word, tag: [10 * s + w, f"s{s}", word, tag]),
    "positions": (["n", "word", "tag"], lambda s, w, word, tag: [w + 1, word, tag]),
    "two ids": (["doc_id", "sent_id", "word", "tag"], lambda s, w, word, tag: [s // 3, s % 3, word, tag]),
    "whole text": (["sentence", "word", "tag"], lambda s, w, word, tag: ["it is " + "abcd"[s], word, tag]),
    "german": (["Satz", "Wort", "Marke"], lambda s, w, word, tag: [s, word, tag]),
    "no header": (None, lambda s, w, word, tag: [f"s{s}", word, tag]),
    "no header, first row": (None, lambda s, w, word, tag: ["" if w else f"Sentence: {s}", word, tag]),
}


def table(layout, tags=lambda tag: tag, **style):
    header, row = LAYOUTS[layout]
    rows = [row(s, w, word, tags(tag)) for s, words in enumerate(SENTENCES) for w, (word, tag) in enumerate(words)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **style).writerows([header, *rows] if header else rows)
    return text.getvalue()


def columns(tags, gap=" "):
    return "\n".join("".join(f"{word}{gap}{tags(tag)}\n" for word, tag in words) for words in SENTENCES)


def found(folder, name, text):
    write(folder, {name: text})
    return load(folder / name)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_every_layout_is_read_and_edited(folder, layout, delimiter, quoting):
    style = {"delimiter": delimiter, "quoting": quoting}
    write(folder, {"a.csv": table(layout, **style)})
    dataset = load(folder)
    assert (lines(dataset), dataset.problems()) == (LINES, [])
    renamed = changed(dataset, LINES[0].replace("time", "day"))
    assert renamed == table(layout, lambda tag: tag.replace("time", "day"), **style)
    changed(dataset, None, 2)
    assert lines(reloaded(dataset))[1:] == [LINES[1], LINES[3]]


def test_an_empty_row_or_a_repeated_header_does_not_cut_a_sentence_with_an_id():
    text = table("ids").replace("0,Jose", ",,\n0,Jose").replace("2,cold", "sentence_id,words,labels\n2,cold")
    assert lines(opened("bio", text)) == LINES


def test_a_column_of_intents():
    text = "id,word,tag,intent\n1,to,O,go\n1,Bern,B-city,go\n2,stop,O,halt\n2,it,O,\n3,a,O,\n3,b,O,\n"
    dataset = opened("bio", text)
    assert lines(dataset) == ["to { city Bern } -> go", "stop it -> halt", "a b"]
    assert changed(dataset, "to { city Bern } -> fly") == text.replace("go", "fly")
    assert changed(dataset, "a b -> x", 2).endswith("3,a,O,x\n3,b,O,\n")
    assert "has another intent" in opened("bio", text.replace("it,O,", "it,O,go")).problems()[0].message


def test_adding_a_word_is_refused():
    with pytest.raises(CannotEditError, match="cannot be added"):
        changed(opened("bio", table("first row")), "stop it", 1)


def test_other_columns_are_named():
    assert opened("bio", table("first row")).documents[0].reader.unread_fields() == ["POS"]


@pytest.mark.parametrize("header", ["word\ttag\n", ""])
def test_a_table_with_no_ends_of_sentences_is_an_error(folder, header):
    dataset = found(folder, "a.tsv", header + columns(str, "\t").replace("\n\n", "\n"))
    assert lines(dataset) == []
    assert "where a sentence ends" in dataset.unreadable()[0].message


@pytest.mark.parametrize("layout", ["ids", "first row", "positions"])
def test_any_edits_equal_a_fresh_read(layout):
    random = Random(layout)
    for _ in range(15):
        dataset = opened("bio", table(layout))
        for _ in range(12):
            random_edit(random, dataset, MEMORY / "a", [*'\n,"#1O', "\n2,a,O\n", "# intent = a\n"])
            assert contents(dataset) == contents(reloaded(dataset))


@pytest.mark.parametrize("name", ["a.conll", "a.tsv", "a.txt"])
@pytest.mark.parametrize("mark", ["0", "_", "-", "none", "OUT", "NOTAG", "o"])
def test_other_marks_for_no_slot(folder, name, mark):
    dataset = found(folder, name, columns(lambda tag: mark if tag == "O" else tag, "\t"))
    assert (lines(dataset), dataset.problems()) == (LINES, [])
    assert changed(dataset, "leave for Riga", 3).endswith(f"Riga\t{mark.replace('o', 'O') if mark == 'o' else mark}\n")


@pytest.mark.parametrize(
    "spelled", [str.lower, lambda tag: tag.replace("-", "_"), lambda tag: tag[2:] or "0"], ids=["lower", "_", "bare"]
)
def test_other_spellings(folder, spelled):
    assert lines(found(folder, "a.conll", columns(spelled))) == LINES


@pytest.mark.parametrize("name", ["a.conll", "a.tsv", "a.csv"])
@pytest.mark.parametrize(
    ("spelled", "cause"),
    [
        (lambda tag: tag[0], "no label"),
        (lambda tag: str(["O", "B-city", "I-city", "B-time"].index(tag)), "numbers"),
        (lambda tag: "-".join(reversed(tag.split("-"))), "`city-B`"),
        (lambda tag: tag.replace("-", ":"), "`B:city`"),
        (lambda tag: tag.replace("-", ""), "`Bcity`"),
        (lambda tag: tag[2:] or "rest", "most have `rest`"),
        (lambda tag: tag.replace("B-city", "B-city|B-place"), "`B-city|B-place`"),
    ],
)
def test_tags_that_cannot_be_read_name_the_cause(folder, name, spelled, cause):
    text = table("ids", spelled) if name == "a.csv" else columns(spelled, " " if name == "a.conll" else "\t")
    dataset = found(folder, name, text)
    assert set(lines(dataset)) <= {"stop"}
    assert cause in dataset.unreadable()[0].message


def test_space_after_each_separator():
    assert lines(opened("bio", "id, word, tag\n1, to, O\n1, Bern, B-city\n2, stop, O\n")) == [
        "to { city Bern }",
        "stop",
    ]


def test_of_two_layers_of_slots_the_inner_one_is_reported_as_unread():
    dataset = opened("bio", "at O O\nthe O O\nBern B-place B-city\nZoo I-place O\n")
    assert lines(dataset) == ["at the { place Bern Zoo }"]
    assert [where.start for where in dataset.documents[0].reader.unread_labels()] == [(2, 13)]


def test_the_column_of_tags_may_have_no_heading():
    assert lines(opened("bio", "\tword\t\n1\tto\tO\n1\tBern\tB-city\n1\tnow\tO\n2\tstop\tO\n")) == [
        "to { city Bern } now",
        "stop",
    ]
