import pytest

from slotwise.formats.joined_intents import join_intents, rejoined, split_intents


@pytest.mark.parametrize("written", ["C#", "#greeting", "C#_course", "C# basics", "issue#12", "issue #12"])
def test_a_hash_that_belongs_to_a_name_stays(written):
    assert split_intents(written) == (written,)


@pytest.mark.parametrize("intents", [("flight", "airfare"), ("3", "12"), ("a", "12"), ("a", "_b", "c")])
def test_several_intents_read_back(intents):
    assert split_intents(join_intents(intents)) == split_intents(rejoined("x#y", intents)) == intents
