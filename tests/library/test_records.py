"""Dicts, frames and data sets are read like the same records in a file."""

import copy
import json

import pandas as pd
import pytest

from slotwise import Corpus, Sample, SlotwiseError
from tests.support import write

CASES = [
    ({"text": "to Oslo", "entities": [{"entity": "city", "start": 3, "end": 7}]}, "to { city Oslo }"),
    ({"text": "to Oslo", "intent": "go", "slots": [("city", 3, 7)]}, "to { city Oslo } -> go"),
    ({"tokens": ["to", "Oslo"], "tags": ["O", "B-city"]}, "to { city Oslo }"),
    ({"tokens": ["to", "Oslo"], "ner_tags": ["O", "B-city"]}, "to { city Oslo }"),
    ({"text": "hi", "category": "greet"}, "hi -> greet"),
    ({"utterance": "hi", "label": 3}, "hi -> 3"),
]


@pytest.mark.parametrize(("record", "line"), CASES)
def test_a_record_reads_the_same_from_anywhere(folder, record, line):
    write(folder, {"a.jsonl": json.dumps(record)})
    corpora = Corpus("a.jsonl"), Corpus.from_samples([record]), Corpus.from_pandas(pd.DataFrame([record]))
    assert [list(map(str, corpus)) for corpus in corpora] == [[line]] * 3


def test_records_of_different_shapes_can_be_mixed():
    records, lines = zip(*CASES, strict=True)
    assert list(map(str, Corpus.from_samples(["first line", *records]))) == ["first line", *lines]


def test_labels_that_cannot_be_read_are_an_error_and_fields_can_be_named():
    with pytest.raises(SlotwiseError, match="Sample 1"):
        Corpus.from_samples([{"tokens": ["to", "Oslo"], "ner_tags": [0, 1]}])
    with pytest.raises(SlotwiseError, match="Absicht"):
        Corpus.from_samples([{"text": "hi", "Absicht": "greet"}])
    assert str(Corpus.from_samples([{"text": "hi", "Absicht": "greet"}], intent="Absicht")[0]) == "hi -> greet"


def test_a_data_set_gives_the_names_of_its_classes():
    datasets = pytest.importorskip("datasets")
    features = {
        "tokens": datasets.List(datasets.Value("string")),
        "ner_tags": datasets.List(datasets.ClassLabel(names=["O", "B-city"])),
        "label": datasets.ClassLabel(names=["stay", "go"]),
    }
    columns = {"tokens": [["to", "Oslo"]], "ner_tags": [[0, 1]], "label": [1]}
    info = datasets.DatasetInfo(features=datasets.Features(features))
    corpus = Corpus.from_samples(
        datasets.Dataset(datasets.table.InMemoryTable.from_pydict(columns), info, fingerprint="a")
    )
    assert list(map(str, corpus)) == ["to { city Oslo } -> go"]


def test_a_frame_is_read_whole_however_it_is_given():
    frame = pd.DataFrame({"text": ["hi"], "intent": ["greet"]})
    for corpus in (Corpus.from_samples(frame), Corpus.from_pandas(frame.set_index("intent"))):
        assert list(map(str, corpus)) == ["hi -> greet"]
    with pytest.raises(SlotwiseError, match="not one dict"):
        Corpus.from_samples({"text": ["hi"], "intent": ["greet"]})


def test_a_sample_keeps_its_details_through_changes_copies_and_frames():
    details = {"id": "a7", "meta": {"annotator": "m"}, "context": [{"role": "user", "text": "hello"}]}
    corpus = Corpus.from_samples([Sample("to Oslo", "go", [("city", 3, 7)], **details)])
    corpus.rename("slot", "city", "place")
    corpus[0].intents = "fly"
    for sample in (corpus[0], copy.copy(corpus[0]), Corpus.from_pandas(corpus.to_pandas())[0]):
        assert (str(sample), sample.id, sample.meta) == ("to { place Oslo } -> fly", "a7", details["meta"])
        assert list(sample.context) == details["context"]
