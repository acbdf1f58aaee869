"""Labels that a file has twice, or beside those that are read."""

import json

import pytest

from tests.formats.reading import changed, lines, opened
from tests.support import load, write

XSID = (
    "# text = to Oslo, ok\n# intent: book\n# slots: 3:7:city\n"
    "1\tto\tbook\tO\n2\tOslo\tbook\tB-city\n3\t,\tbook\tO\n4\tok\tbook\tO\n"
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"text": "to Oslo now", "intent": "a", "slots": [[3, 7, "city"]], "entities": [[8, 11, "t"]]}'),
        ("a.jsonl", '{"annot_utt": "to [city : Oslo] now", "intent": "a", "entities": {"t": "now"}}'),
        ("a.json", '[{"text": "hi", "intent": "a", "second_intent": "b"}]'),
        ("a.csv", "text,intent,intent2\nhi,a,b\nho,a,\nhe,a,a\n"),
    ],
)
def test_a_second_label_is_not_dropped_in_silence(slotwise, folder, name, text):
    write(folder, {name: text})
    assert len(load(name).documents[0].reader.unread_labels()) == 1
    assert "1 label" in slotwise("check", name).stderr
    assert slotwise("convert", name, "-o", "b.jsonl").exit_code == 2
    assert slotwise("convert", name, "-o", "b.jsonl", "--lossy").exit_code == 0
    assert "meta" not in (folder / "b.jsonl").read_text()


def test_a_column_with_no_heading_may_hold_the_intents():
    text = "to\tO\tbook\nOslo\tB-city\tbook\n\nhi\tO\tgreet\n"
    (problem,) = opened("bio", text).unreadable()
    assert "--intent-field 3" in problem.message
    assert opened("bio", "Oslo\tB-city\tbook\n").unreadable()
    assert lines(opened("bio", text, intent="3")) == ["to { city Oslo } -> book", "hi -> greet"]
    assert lines(opened("bio", text, intent="none")) == ["to { city Oslo }", "hi"]
    assert lines(opened("bio", text.replace("book", "en").replace("greet", "de"))) == ["to { city Oslo }", "hi"]


@pytest.mark.parametrize(
    ("line", "replacements"),
    [
        ("to { town Oslo } , ok -> go", {"city": "town", "book": "go"}),
        ("to { city Oslo } , { x ok } -> book", {":city": ":city,9:11:x", "ok\tbook\tO": "ok\tbook\tB-x"}),
        ("to Oslo , ok -> book", {"3:7:city": "", "B-city": "O"}),
        ("for { city Oslo } , ok -> book", {"to Oslo,": "for Oslo ,", "3:7": "4:8", "\tto": "\tfor"}),
    ],
)
def test_every_copy_in_a_conll_block_follows_an_edit(line, replacements):
    expected = XSID
    for old, new in replacements.items():
        expected = expected.replace(old, new)
    assert changed(opened("bio", XSID), line) == expected


def test_a_span_keeps_its_other_keys_or_they_are_named(slotwise, folder):
    span = {"label": "city", "start": 3, "end": 7, "normalized": "OSL"}
    text = json.dumps({"text": "to Oslo", "intent": "book", "slots": [span]})
    new = json.loads(changed(opened("jsonl", text), "{ town to Oslo } -> book"))
    assert new["slots"] == [span | {"label": "town", "start": 0}]
    rasa = 'nlu:\n- intent: book\n  examples: |\n    - to [Oslo]{"entity": "city", "normalized": "OSL"}\n'
    write(folder, {"a.jsonl": text, "a.yml": rasa})
    for name in ("a.jsonl", "a.yml"):
        assert "1 `normalized` slot field" in slotwise("convert", name, "-o", "-").stderr


def test_an_empty_cell_for_marked_text_leaves_the_plain_text():
    text = "text,annotated_text,intent\nto Oslo,to [city : Oslo],book\nhi Mia,,greet\nwhat,,\n"
    assert lines(opened("csv", text)) == ["to { city Oslo } -> book", "hi Mia -> greet", "what"]
    assert changed(opened("csv", text), "hi { name Mia } -> greet", 1) == text.replace("Mia,,", "Mia,hi [name : Mia],")
