import json

import pytest

from slotwise.formats.base import CannotEditError
from tests.formats.reading import changed, faults, lines, opened

RECORD = '{"text": "New York to York for 2", "slots": {"to": "york", "from": ["New York"], "day": null, "seats": 2}}'


def test_values_are_found_in_the_text():
    assert lines(opened("jsonl", RECORD)) == ["{ from New York } to { to York } for { seats 2 }"]


def test_a_value_that_the_text_lacks_is_a_fault():
    dataset = opened("jsonl", '{"text": "a", "slots": {"x": "b"}}\n{"text": "a", "slots": {"x": {}}}')
    assert faults(dataset) == [("offset-mismatch", 1, '{"x": "b"}'), ("syntax-error", 2, '{"x": {}}')]


def test_an_edit_changes_only_its_own_label():
    edited = changed(opened("jsonl", RECORD), "{ from New York } to { to York } for { people 2 }")
    assert edited == RECORD.replace('"seats": 2', '"people": "2"')
    assert changed(opened("jsonl", '{"text": "a b", "slots": {}}'), "{ x a } { x b }").endswith('{"x": ["a", "b"]}}')


def test_a_later_place_of_a_value_is_refused():
    with pytest.raises(CannotEditError, match="exactly once"):
        changed(opened("jsonl", '{"text": "a a", "slots": {}}'), "a { x a }")


def test_a_first_slot_is_kept_as_the_other_records_keep_theirs():
    dataset = opened("jsonl", '{"text": "to Bern"}\n' + RECORD)
    assert changed(dataset, "to { to Bern }").startswith('{"text": "to Bern", "slots": {"to": "Bern"}}')


@pytest.mark.parametrize("as_list", [False, True])
@pytest.mark.parametrize(
    ("text", "values", "expected", "unread"),
    [
        ("a smart lamp", {"kind": "art"}, "a smart lamp", 1),
        ("smart art", {"kind": "art"}, "smart { kind art }", 0),
        ("2 seats at 2 in Bern", {"hour": "2", "people": "2", "city": "Bern"}, "2 seats at 2 in { city Bern }", 2),
        ("Bern to Bern", {"to": "Bern"}, "Bern to Bern", 1),
        ("in Bern", {"from": "Bern", "to": "Bern"}, "in Bern", 2),
        ("2 at 2:30", {"people": "2"}, "{ people 2 } at 2:30", 0),
        ("pay $80", {"amount": "80"}, "pay ${ amount 80 }", 0),
        ("明天去杭州", {"city": "杭州"}, "明天去{ city 杭州 }", 0),
    ],
)
def test_a_value_with_no_sure_place_has_no_span(text, values, expected, unread, as_list):
    slots = [{"entity": label, "value": value} for label, value in values.items()] if as_list else values
    dataset = opened("jsonl", json.dumps({"text": text, "slots": slots}))
    assert lines(dataset) == [expected]
    assert len(dataset.documents[0].reader.unread_labels()) == len(dataset.problems()) == unread


def test_an_edit_does_not_overwrite_a_value_with_no_place():
    dataset = opened("jsonl", '{"text": "a smart lamp", "slots": {"kind": "art", "thing": "lamp"}}')
    with pytest.raises(CannotEditError, match="would be lost"):
        changed(dataset, "a smart { kind lamp }")
    assert changed(dataset, "a smart { item lamp }").endswith('{"kind": "art", "item": "lamp"}}')
