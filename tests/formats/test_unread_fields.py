"""A field that may hold labels is read, or is an error. It never leaves a corpus unlabelled in silence."""

import json

import pytest

from slotwise.errors import SlotwiseError
from slotwise.text.ranges import Position
from tests.formats.reading import lines, opened
from tests.support import MEMORY, contents, load, reloaded

INTENT, SLOTS = "--intent-field", "--slots-field"
FIVE = [
    "fly to { city New York } { day today }",
    "cancel my trip to { city Oslo }",
    "book a seat to { city Turin }",
    "what is my balance",
    "drop the { city Bergen } booking",
]


def records(format, items, **fields):
    return opened(format, json.dumps(items) if format == "json" else "\n".join(map(json.dumps, items)), **fields)


@pytest.mark.parametrize("format", ["json", "jsonl"])
@pytest.mark.parametrize(
    ("rest", "flag"),
    [
        ({"answers": ["book"]}, INTENT),
        ({"ziel": "book"}, INTENT),
        ({"y": 2}, INTENT),
        ({"label_id": 2}, INTENT),
        ({"entities": [[3, 7, "city"]], "goal": "book"}, INTENT),
        ({"intent": None, "category": "book"}, INTENT),
        ({"intent": "book", "marks": [{"was": "city", "von": 3, "bis": 7}]}, SLOTS),
        ({"intent": "book", "mentions": [{"start": 1, "stop": 2, "kind": 4}]}, SLOTS),
        ({"intent": "book", "marks": [[3, 7, "city"]]}, SLOTS),
        ({"intent": "book", "parameters": {"city": "Oslo"}}, SLOTS),
        ({"intent": "book", "sequence": "O B-city"}, SLOTS),
        ({"intent": "book", "ner": [0, 1]}, SLOTS),
        ({"intent": "book", "slots": "3:7:city"}, SLOTS),
        ({"intent": "book", "marked": "to [Oslo](city)"}, SLOTS),
    ],
)
def test_one_error_names_the_field_and_the_flag(format, rest, flag):
    items = [{"id": number, "query": "to Oslo", **rest} for number in range(3)]
    dataset = records(format, items)
    (problem,) = dataset.unreadable()
    assert lines(dataset) == []
    assert f"`{list(rest)[-1]}`" in problem.message
    assert flag in problem.message
    assert len(lines(records(format, items, **{"intent" if flag == INTENT else "slots": "none"}))) == 3


@pytest.mark.parametrize(
    "rest",
    [
        lambda n: {"id": n, "createdAt": "2020-01-02", "user_id": 7, "source": "web", "meta": {"a": "b"}},
        lambda n: {"Nummer": f"A-{n}", "when": "2020-01-02T10:00", "p": 0.5},
        lambda n: {"intent": "book", "scenario": "Oslo", "tags": ["easy"], "reply": "Booked to Oslo"},
        lambda n: {"intent": "book", "reply": "O voo parte: [aqui](site)", "votes": [{"by": "x", "a": 1, "b": 1}]},
        lambda n: {"tokens": ["to", "Oslo"], "ner_tags": ["O", "B-city"], "pos_tags": [4, 9]},
    ],
)
def test_fields_that_only_describe_a_record_are_no_error(rest):
    dataset = records("jsonl", [{"text": "to Oslo", **rest(number)} for number in range(3)])
    assert (len(lines(dataset)), dataset.problems()) == (3, [])


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_fields_that_appear_late_count(format):
    items = [{"text": "hi", "id": 1}] * 150 + [{"text": "ho", "note": "x"}, {"text": "ha", "ziel": "laugh"}]
    dataset = records(format, items)
    assert (len(lines(dataset)), len(dataset.unreadable())) == (151, 1)
    assert dataset.documents[0].reader.unread_fields() == ["id", "note", "ziel"]


def test_mending_a_heading_lifts_the_error():
    dataset = opened("csv", "text,inten\n" + "hi there,greet\n" * 150)
    dataset.edit(MEMORY / "a", Position(140, 0), Position(140, 0), "o")
    assert contents(dataset) == contents(reloaded(dataset))
    dataset.edit(MEMORY / "a", Position(0, 10), Position(0, 10), "t")
    assert (len(lines(dataset)), dataset.problems()) == (150, [])


def test_a_list_whose_first_record_has_no_label_is_read():
    assert lines(records("json", {"data": [{"text": "a"}, {"text": "b", "intent": "x"}]})) == ["a", "b -> x"]


@pytest.mark.parametrize(
    "name", ["word-rows.csv", "sentence-ids.csv", "zero-outside.conll", "luis-utterances.json", "luis-app.json"]
)
def test_known_inputs_are_read(cases, name):
    dataset = load(cases / "files" / name)
    assert ([line.partition(" ->")[0] for line in lines(dataset)], dataset.problems()) == (FIVE, [])


@pytest.mark.parametrize(
    "pattern",
    [
        "cases/files/bare-tags.conll",
        "cases/files/numbered-tags.jsonl",
        "cases/files/numpy-lists.csv",
        "cases/files/label-studio.*",
        "data/tool-calls/**/*.json*",
        "data/exports/watson/*.json",
        "data/exports/label-studio/*.json",
    ],
)
def test_known_inputs_are_refused(cases, pattern):
    def is_refused(path):
        try:
            return bool(load(path).unreadable())
        except SlotwiseError:
            return True

    paths = list(cases.parent.glob(pattern))
    assert paths
    assert all(map(is_refused, paths))
