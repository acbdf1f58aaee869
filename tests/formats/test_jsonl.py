import json

import pytest

from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError
from tests.formats.reading import changed, faults, fixed, lines, opened
from tests.support import load, write

OSLO = "to { city Oslo }"


def jsonl(*records, **fields):
    written = (record if isinstance(record, str) else json.dumps(record) for record in records)
    return opened("jsonl", "".join(line + "\n" for line in written), **fields)


def span(start, end, **rest):
    return {"label": "city", "start": start, "end": end, **rest}


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"text": "to Oslo", "slots": [span(3, 7, role="to", value="OSL")]}, 'to { city(role=to, value="OSL") Oslo }'),
        ({"text": "to Oslo", "entities": [{"entity": "city", "start": 3, "end": 7, "value": "Oslo"}]}, OSLO),
        ({"text": "to Oslo", "entities": [{"entity": "city", "value": "Oslo"}]}, OSLO),
        ({"text": "to Oslo", "label": [[3, 7, "city"]], "cats": []}, OSLO),
        ({"text": "to Oslo", "entities": [{"id": 1, "label": "city", "start_offset": 3, "end_offset": 7}]}, OSLO),
        ({"words": ["to", "Oslo"], "labels": ["O", "B-city"]}, OSLO),
        ({"text": "to Oslo!", "tokens": ["to", "Oslo", "!"], "ner_tags": ["O", "B-city", "O"]}, OSLO + "!"),
        ({"text": "to [city : Oslo]"}, OSLO),
        ({"annot_utt": "to [city:Oslo], now"}, OSLO + ", now"),
        ({"sentence": "to Oslo", "sentence_annotation": "to [city : Oslo]", "entities": [{"span": [1]}]}, OSLO),
        ({"text": "[a : b]", "slots": []}, "[a : b]"),
        ({"text": "see [that](https://example.org)"}, "see [that](https://example.org)"),
        ({"text": "to [city\xa0:\xa0Oslo]"}, OSLO),
        ({"text": "to [city\u202f: Oslo]"}, OSLO),
        ({"text": "hi", "label": 3.0}, "hi -> 3"),
        ({"text": "hi", "label": float("nan")}, "hi"),
        ({"text": "S-Bahn", "labels": ["S-Bahn"]}, "S-Bahn -> S-Bahn"),
        ({"tokens": ["a", "b"], "labels": ["U-Bahn"]}, "a b -> U-Bahn"),
        ({"text": "Oslo", "labels": ["B-city"]}, "{ city Oslo }"),
        ({"text": "to Oslo", "slots": [["city", 3, 7]]}, OSLO),
        ({"text": "to Oslo", "slots": [span(3, 7, role=None, group=None, value=None)], "split": None}, OSLO),
        ({"text": None, "slots": None, "tokens": ["to", "Oslo"], "tags": ["O", "B-city"]}, OSLO),
        ({"text": "to Oslo", "annot_utt": None, "tokens": None, "tags": None, "entities": [span(3, 7)]}, OSLO),
        ({"text": "to Oslo", "slots": [], "tokens": ["to", "Oslo"], "tags": ["O", "B-city"]}, OSLO),
        ({"text": "😀 Oslo", "entities": [{"category": "city", "offset": 3, "length": 4}]}, "😀 { city Oslo }"),
        ({"text": "hi", "label": 3}, "hi -> 3"),
        ({"text": "hi", "label": 3, "label_text": "greet"}, "hi -> greet"),
        ({"text": "hi", "labels": ["e_mail", "a#b"], "tags": ["easy"]}, "hi -> e_mail, a#b"),
        ({"text": "hi", "cats": {"greet": 1.0, "leave": 0.0}}, "hi -> greet"),
        ({"text": "hi", "intent": {"name": "greet", "confidence": 0.9}, "entities": None}, "hi -> greet"),
        (["hi", "greet"], "hi -> greet"),
    ],
)
def test_reads(record, expected):
    dataset = jsonl(record)
    assert (lines(dataset), faults(dataset)) == ([expected], [])


def test_fields_name_unusual_keys():
    record = {"text": "no", "frage": "to Oslo", "ziel": "book", "teile": [[3, 7, "city"]], "w": ["a"], "t": ["B-x"]}
    assert lines(jsonl(record, text="frage", intent="ziel", slots="teile")) == [OSLO + " -> book"]
    assert lines(jsonl(record, tokens="w", tags="t")) == ["{ x a }"]


def test_a_field_that_no_record_has_is_a_fault():
    assert "`ziel`" in jsonl({"text": "hi", "intent": "greet"}, intent="ziel").problems()[0].message


def test_splits_and_rejected_tasks():
    dataset = jsonl(
        {"text": "a", "partition": "dev"},
        {"text": "b", "spans": [], "answer": "reject"},
        {"text": "c", "split": "Validation", "id": 7},
    )
    assert [dataset.index.split_of(row) for row in dataset.index.rows()] == ["dev", "dev"]
    assert dataset.documents[0].reader.left_behind() == {"rejected record": 1}


@pytest.mark.parametrize(
    ("line", "marked", "cause"),
    [
        ('{"text": "a",}', "}", "Not valid JSON"),
        ('{"text": "a', '"', "unterminated string"),
        ("7", "7", "one JSON object"),
        ("[" * 5000, "[" * 5000, "nests too deeply"),
        ('{"body": "a"}', '{"body": "a"}', "`body`"),
        ('{"text": null}', "null", "must be a string"),
        ('{"text": "a", "intent": [1.5]}', "[1.5]", "a list of names"),
        ('{"text": "a", "slots": {"city": {}}}', '{"city": {}}', "character spans"),
        ('{"text": "a", "slots": [["0", 1, "x"]]}', '["0", 1, "x"]', "whole numbers"),
        ('{"text": "abc", "slots": [[0, 2, "x"], [1, 3, "y"]]}', '[1, 3, "y"]', "overlaps"),
        ('{"tokens": ["a"], "ner_tags": [0]}', "[0]", "numbers by their names"),
        ('{"tokens": ["a", "b"], "labels": [0, 1]}', "[0, 1]", "numbers by their names"),
        ('{"text": "a", "labels": [0, 1, 0]}', "[0, 1, 0]", "no names"),
        ('{"tokens": "a b", "tags": "O B-x I-x"}', '"O B-x I-x"', "2 words but 3 tags"),
        ('{"annot_utt": "\\u00e9 [city : Oslo"}', "[city : ", "no `]`"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_names_its_cause_and_costs_no_other(line, marked, cause):
    dataset = jsonl({"text": "ok"}, line, "", {"text": "fine"})
    assert lines(dataset) == ["ok", "fine"]
    assert [fault[1:] for fault in faults(dataset)] == [(2, marked)]
    assert cause in dataset.problems()[0].message


@pytest.mark.parametrize(
    "wrong",
    [
        span(3, 15, text="Wilkes–Barre"),
        span(4, 16, text="Wilkes-Barre"),
        span(3, 14, text="Wilkes-Barre"),
        span(2, 14, text="Wilkes–Barre"),
        span(30, 42, text="wilkes-barre"),
        span(2, 14, value="Wilkes-Barre"),
    ],
)
def test_offsets_that_miss_their_text_get_the_real_span(wrong):
    dataset = jsonl({"text": "to Wilkes-Barre now", "slots": [wrong]})
    (problem,) = dataset.problems()
    assert (problem.rule, problem.fix.safe) == ("offset-mismatch", False)
    assert "`Wilkes-Barre` at 3 to 15" in problem.message
    (repaired,) = json.loads(fixed(dataset))["slots"]
    assert list(repaired.values()) == ["city", 3, 15, "Wilkes-Barre"]


def test_offsets_in_utf16_units_past_the_end_are_moved_back():
    assert json.loads(fixed(jsonl({"text": "😀 to Oslo", "entities": [[6, 10, "city"]]})))["entities"] == [
        [5, 9, "city"]
    ]


def test_a_stated_text_that_is_nowhere_gets_no_guess():
    (problem,) = jsonl({"text": "to Oslo", "slots": [span(3, 7, text="Paris")]}).problems()
    assert (problem.rule, problem.fix) == ("offset-mismatch", None)


def test_tag_faults_have_fixes():
    dataset = jsonl({"tokens": ["a", "b"], "tags": ["O"]}, {"tokens": ["a", "b"], "tags": ["O", "I-x"]})
    assert faults(dataset) == [("tag-count", 1, '["O"]'), ("tag-sequence", 2, "I-x")]
    assert [json.loads(line)["tags"] for line in fixed(dataset).splitlines()] == [["O", "O"], ["O", "B-x"]]


def test_edits_keep_spacing_escapes_and_other_fields():
    line = ' { "n":1.50 , "utt" : "\\u00e0 a\\/b", "annot_utt" : "\\u00e0 [x : a\\/b]" } '
    assert (
        changed(jsonl(line), "à { y a/b } é")
        == line.replace("[x", "[y").replace('b"', 'b \\u00e9"').replace(']"', '] \\u00e9"') + "\n"
    )


def test_a_moved_prodigy_span_keeps_its_tokens_true():
    tokens = [{"text": "New", "start": 0, "end": 3}, {"text": "York", "start": 4, "end": 8}]
    record = {"text": "New York", "tokens": tokens, "spans": [span(4, 8, token_start=1, token_end=1, by="x")]}
    assert json.loads(changed(jsonl(record), "{ city New York }"))["spans"] == [
        span(0, 8, token_start=0, token_end=1, by="x")
    ]
    with pytest.raises(CannotEditError, match="`tokens`"):
        changed(jsonl(record), "N{ city ew York }")


def test_a_first_slot_is_written_as_the_others_are():
    dataset = jsonl({"text": "to Oslo", "entities": [[3, 7, "city"]]}, {"text": "Rome"})
    assert changed(dataset, "{ city Rome }", 1).endswith('{"text": "Rome", "entities": [[0, 4, "city"]]}\n')


def test_scores_by_name_can_be_relabelled():
    record = {"text": "hi", "cats": {"a": 1.0, "b": 0.0}}
    assert json.loads(changed(jsonl(record), "hi -> b"))["cats"] == {"a": 0.0, "b": 1.0}
    assert changed(jsonl(record), "hi -> c") == json.dumps(record).replace('"a"', '"c"') + "\n"


def test_logs_are_not_corpora(folder):
    logs = {"app.jsonl": '{"level": "info", "message": "up", "category": "db"}\n', "docs.jsonl": '{"text": "a"}\n'}
    write(folder, logs)
    with pytest.raises(SlotwiseError, match="no corpus files"):
        load(folder)
    write(folder, {"train.json": '{"text": "a", "label": "x", "level": 1}\n{"text": "b", "label": "y"}\n'})
    assert lines(load(folder)) == ["a -> x", "b -> y"]
    assert lines(load("docs.jsonl")) == ["a"]


def test_markup_that_may_be_text_is_not_passed_over():
    dataset = jsonl({"text": "see [note: this]"})
    assert (lines(dataset), faults(dataset)) == (["see [note: this]"], [("misread-markup", 1, "[note: this]")])


def test_records_may_differ_in_their_keys():
    dataset = jsonl(
        {"text": "hi"},
        {"text": "to Oslo", "entities": [span(3, 7)]},
        {"text": "bye", "category": "leave"},
        {"tokens": ["Oslo"], "ner_tags": ["B-city"]},
    )
    assert (lines(dataset), faults(dataset)) == (["hi", OSLO, "bye -> leave", "{ city Oslo }"], [])


def test_a_category_beside_intents_does_not_stand_in_for_a_missing_one():
    dataset = jsonl({"text": "a", "intent": "x", "category": "c"}, {"text": "b", "category": "c"})
    assert lines(dataset) == ["a -> x", "b"]


def test_spans_and_tags_of_one_record_change_together():
    record = {"text": "to Oslo", "slots": [span(3, 7)], "tokens": ["to", "Oslo"], "tags": ["O", "B-city"]}
    assert changed(jsonl(record), "to { town Oslo }") == json.dumps(record).replace("city", "town") + "\n"


def test_offsets_of_luis_are_written_as_they_are_read():
    record = {"text": "😀 New York", "entities": [{"entity": "city", "startPos": 7, "endPos": 10}]}
    assert lines(jsonl(record)) == ["😀 New { city York }"]
    assert changed(jsonl(record), "😀 { city New York }") == json.dumps(record).replace("7", "3") + "\n"


def test_a_records_language_is_its_scope_through_edits():
    dataset = jsonl({"text": "a", "locale": "de-AT"}, {"text": "b", "lang": "TR"})
    changed(dataset, "d -> x", 1)
    assert [dataset.index.scope_of(row).language for row in dataset.documents[0].rows.tolist()] == ["de", "tr"]
