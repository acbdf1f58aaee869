import pytest
from hypothesis import given
from hypothesis import strategies as st

from slotwise.formats.base import CannotEditError
from slotwise.formats.exports.snips import FORMAT
from tests.formats.export_support import problems, read, samples_of, sizes, written
from tests.support import MEMORY, in_memory, sample, samples


def test_chunks_with_their_true_places(folder):
    chunks = [{"text": "to\n"}, {"entity": "city", "text": "Oslo"}, {"text": "!"}]
    dataset = read(folder, "a.json", {"Go": [{"data": chunks}, {"data": 1}]}, "snips")
    assert samples_of(dataset) == [sample("to\\n{ city Oslo }! -> Go")]
    assert (dataset.place(0)[1] + 1, written(dataset, dataset.layout(0).slots[0])) == (6, "Oslo")
    assert problems(dataset) == [(17, "syntax-error")]
    with pytest.raises(CannotEditError, match="read-only"):
        dataset.edits({0: None})


def test_a_dataset_of_snips_nlu(folder):
    utterance = {"data": [{"text": "Oslo", "entity": "city", "slot_name": "destination"}]}
    content = {"entities": {"city": {}}, "intents": {"go": {"utterances": [utterance]}}, "language": "en"}
    dataset = read(folder, "a.json", content, "snips")
    assert samples_of(dataset) == [sample("{ destination Oslo } -> go")]
    assert dataset.documents[0].reader.left_behind() == {"entity definition": 1, "entity type": 1}


def test_an_emoji_written_as_two_surrogates_is_one_character(folder):
    content = b'{"a": [{"data": [{"text": "\xed\xa0\xbc\xed\xbd\x95 "}, {"text": "now", "entity": "t"}]}]}'
    dataset = read(folder, "a.json", content, "snips")
    assert samples_of(dataset) == [sample("🍕 { t now } -> a")]
    assert written(dataset, dataset.layout(0).slots[0]) == "now"


@given(st.lists(samples(), max_size=4))
def test_what_fits_reads_back(drawn):
    fitted = list(filter(None, map(FORMAT.writer.fit, drawn)))
    (text,) = FORMAT.writer.write(fitted, MEMORY).values()
    assert sorted(samples_of(in_memory({"a.json": text}, "snips")), key=repr) == sorted(fitted, key=repr)


def test_real_files(data):
    found = sizes(data / "snips-json")
    assert [sum(found[name] for name in found if name.startswith(split)) for split in ("train", "val")] == [13784, 700]
