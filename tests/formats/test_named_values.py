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
    with pytest.raises(CannotEditError, match="first place"):
        changed(opened("jsonl", '{"text": "a a", "slots": {}}'), "a { x a }")


def test_a_first_slot_is_kept_as_the_other_records_keep_theirs():
    dataset = opened("jsonl", '{"text": "to Bern"}\n' + RECORD)
    assert changed(dataset, "to { to Bern }").startswith('{"text": "to Bern", "slots": {"to": "Bern"}}')
