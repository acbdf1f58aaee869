import gzip
import json
from dataclasses import replace

import pytest

from slotwise.formats.base import Writer
from slotwise.operations import convert
from tests.formats.reading import lines
from tests.support import load, write

LINES = ["fly to { city New York } -> book, polite", "hi -> greet"]


@pytest.fixture(autouse=True)
def corpus(folder):
    write(folder, {"a.nlu": "# A comment\n" + "\n".join(LINES) + "\n"})


@pytest.mark.parametrize(
    ("output", "format"),
    [("b.jsonl", "jsonl"), ("b.bio", "bio"), ("b.csv", "csv"), ("b.TSV", "csv"), ("new/b", "seq"), ("b.nlu.gz", "nlu")],
)
def test_the_name_tells_the_format(slotwise, output, format):
    result = slotwise("convert", "a.nlu", "-o", output)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Left behind: 1 comment." in result.stderr
    assert f"Wrote 2 samples to {output} as {format}." in result.stderr
    assert lines(load(output)) == LINES


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "b.xyz"], "Choose one with `--to`"),
        (["-o", "b", "--to", "jsnl"], "Did you mean `jsonl`?"),
        (["-o", "./a.nlu"], "would be overwritten"),
        (["-o", "link.nlu"], "would be overwritten"),
        (["-o", "a.nlu/b.nlu"], "cannot write"),
    ],
)
def test_refusals(slotwise, folder, arguments, message):
    (folder / "link.nlu").symlink_to("a.nlu")
    before = (folder / "a.nlu").read_bytes()
    result = slotwise("convert", "a.nlu", *arguments)
    assert (result.exit_code, (folder / "a.nlu").read_bytes()) == (2, before)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("line", "output", "kind", "nearest"),
    [
        ("open { name Mia }'s file", "b.bio", "a word is cut in two", ["open { name Mia } 's file"]),
        ("two  spaces", "b", "white space changes, but no word", ["two spaces"]),
        ("to { city Oslo\\ }now", "b.bio", "white space at its edge", ["to { city Oslo } now"]),
        ("{ city(role=to) Oslo }", "b.bio", "role, group or value is lost", ["{ city Oslo }"]),
        ("{ a\\ b Oslo }", "b.bio", "label changes", ["{ a_b Oslo }"]),
        ("hi -> a#b", "b.csv", "intents change", ["hi -> a_b"]),
        ("a\\0b", "b.csv", "characters of the text change", ["a b"]),
        ("-> silence", "b.bio", "left out", []),
    ],
)
def test_a_loss_stops_it_unless_allowed(slotwise, folder, line, output, kind, nearest):
    write(folder, {"a.nlu": f"fine\n{line}\n"})
    result = slotwise("convert", "a.nlu", "-o", output)
    assert (result.exit_code, (folder / output).exists()) == (2, False)
    assert all(part in result.stderr for part in (kind, "a.nlu:2", "--lossy"))
    result = slotwise("convert", "a.nlu", "-o", output, "--lossy")
    assert (result.exit_code, lines(load(output))) == (0, ["fine", *nearest])
    assert kind in result.stderr


def test_a_dash_prints(slotwise, folder):
    assert slotwise("convert", "a.nlu", "-o", "-").stdout.splitlines() == LINES
    assert slotwise("convert", "a.nlu", "-o", "-", "--to", "seq").exit_code == 2
    assert [path.name for path in folder.iterdir()] == ["a.nlu"]


@pytest.mark.parametrize("line", ["{ city(role=to) Oslo } -> go", "see [a : b] -> go"])
def test_csv_keeps_what_inline_slots_cannot(slotwise, folder, line):
    write(folder, {"a.nlu": line})
    assert slotwise("convert", "a.nlu", "-o", "b.csv").exit_code == 0
    assert lines(load("b.csv")) == [line]


def test_unreadable_input_stops_it_unless_allowed(slotwise, folder):
    write(folder, {"a.nlu": "fine\nto { city Oslo\n", "b.jsonl": "old"})
    result = slotwise("convert", "a.nlu", "-o", "b.jsonl")
    assert (result.exit_code, (folder / "b.jsonl").read_text()) == (2, "old")
    assert all(part in result.stderr for part in ("a.nlu:2", "--lossy"))
    assert "a.nlu:2" in slotwise("convert", "a.nlu", "-o", "b.jsonl", "--lossy", "--force").stderr
    assert lines(load("b.jsonl")) == ["fine"]


def test_faults_that_cost_no_sample_are_named(slotwise, folder):
    write(folder, {"a.bio": "to O\nOslo I-city\n"})
    result = slotwise("convert", "a.bio", "-o", "b.nlu")
    assert result.exit_code == 0
    assert "a.bio:2: `I-city` continues a slot, but nothing starts one" in result.stderr


def test_splits_are_kept_or_reported(slotwise, folder):
    write(folder, {"d/train.nlu": "a -> x\n", "d/test.nlu": "b -> x\n"})
    assert "splits" not in slotwise("convert", "d", "-o", "all.jsonl.gz").stderr
    records = map(json.loads, gzip.decompress((folder / "all.jsonl.gz").read_bytes()).splitlines())
    assert {record["text"]: record["split"] for record in records} == {"a": "train", "b": "test"}
    assert "the splits (1 test, 1 train)" in slotwise("convert", "all.jsonl.gz", "-o", "all.nlu").stderr
    assert "splits" not in slotwise("convert", "d/train.nlu", "-o", "train.bio").stderr


def test_what_is_written_is_read_back_first(slotwise, folder, monkeypatch):
    careless = Writer(lambda samples, path: {path: "".join(sample.text + "\n" for sample in samples)})
    nlu = replace(convert.format_named("nlu"), writer=careless)
    monkeypatch.setattr(convert, "target_format", lambda *_: (nlu, careless))
    write(folder, {"a.nlu": "a\nb \\-> c\n"})
    run = slotwise("convert", "a.nlu", "-o", "b.nlu")
    assert run.exit_code == 2
    assert "read back as something else\n    a.nlu:2" in run.stderr
