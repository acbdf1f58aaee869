import json

import polars as pl

from slotwise import Corpus
from tests.support import write

FEATURES = {
    "tokens": {"_type": "List", "feature": {"_type": "Value", "dtype": "string"}},
    "ner_tags": {"_type": "List", "feature": {"_type": "ClassLabel", "names": ["O", "B-city"]}},
    "label": {"_type": "ClassLabel", "names": ["stay", "go"]},
}


def test_a_parquet_file_is_read_with_the_names_of_its_classes_and_never_changed(folder, slotwise):
    table = pl.DataFrame({"tokens": [["to", "Oslo"], ["hm"]], "ner_tags": [[0, 1], [0]], "label": [1, -1]})
    table.write_parquet("train.parquet", metadata={"huggingface": json.dumps({"info": {"features": FEATURES}})})
    before = (folder / "train.parquet").read_bytes()
    assert [(str(each), each.line, each.split) for each in Corpus(".")] == [
        ("to { city Oslo } -> go", 1, "train"),
        ("hm", 2, "train"),
    ]
    assert "read-only" in slotwise("rename", "slot", "city", "place", ".", "--write").stderr
    assert (folder / "train.parquet").read_bytes() == before


def test_a_damaged_parquet_file_is_named(folder, slotwise):
    write(folder, {"a.parquet": b"PAR1 and no more"})
    run = slotwise("check", "a.parquet")
    assert (run.exit_code, run.stderr) == (2, "Error: a.parquet: this is not a valid Parquet file.\n")


def test_no_text_is_written_under_the_name_of_a_parquet_file(folder, slotwise):
    write(folder, {"a.nlu": "hi -> greet\n"})
    run = slotwise("convert", "a.nlu", "--to", "jsonl", "-o", "b.parquet")
    assert (run.exit_code, (folder / "b.parquet").exists()) == (2, False)
    assert "cannot write it" in run.stderr
