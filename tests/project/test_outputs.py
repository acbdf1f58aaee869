"""A new output takes the place of nothing that would be lost."""

import pytest

from slotwise import Corpus
from slotwise.errors import SlotwiseError
from tests.support import load, write

MANY = "".join(f"{'a' * number} {'b' * number} -> x\n" for number in range(1, 31))


def test_another_file_is_replaced_only_by_force(folder, slotwise):
    write(folder, {"a.nlu": "a -> x\n", "b.nlu": "my work\n"})
    result = slotwise("convert", "a.nlu", "-o", "b.nlu")
    assert (result.exit_code, (folder / "b.nlu").read_text()) == (2, "my work\n")
    assert "`--force`" in result.stderr
    assert slotwise("convert", "a.nlu", "-o", "b.nlu", "--force").exit_code == 0
    assert (folder / "b.nlu").read_text() == "a -> x\n"
    assert "this is an input" in slotwise("convert", "a.nlu", "-o", "a.nlu", "--force").stderr


@pytest.mark.parametrize("content", ["", "a -> x\n"])
def test_a_file_with_nothing_to_lose_is_written(folder, slotwise, content):
    write(folder, {"a.nlu": "a -> x\n", "b.nlu": content})
    assert slotwise("convert", "a.nlu", "-o", "b.nlu").exit_code == 0


@pytest.mark.parametrize("output", ["all.jsonl", "data/all.jsonl.gz", "data/columns"])
def test_a_conversion_can_be_run_again_after_its_input_changed(folder, slotwise, output):
    write(folder, {"data/a.nlu": "a -> x\n"})
    slotwise("convert", "data", "-o", output)
    write(folder, {"data/a.nlu": "a -> y\n", "data/b.nlu": "b -> z\n"})
    assert slotwise("convert", "data", "-o", output).exit_code == 0
    assert load(output).index.name_counts("intent") == {"y": 1, "z": 1}


def test_an_output_that_was_edited_or_has_other_inputs_is_kept(folder, slotwise):
    write(folder, {"a.nlu": "a -> x\n", "b.nlu": "b -> y\n"})
    slotwise("convert", "a.nlu", "-o", "out.nlu")
    assert slotwise("convert", "b.nlu", "-o", "out.nlu").exit_code == 2
    write(folder, {"out.nlu": "a -> corrected\n"})
    assert slotwise("convert", "a.nlu", "-o", "out.nlu").exit_code == 2


def test_a_split_can_be_run_again_but_leaves_no_stale_part(folder, slotwise):
    write(folder, {"a.nlu": MANY})
    assert [slotwise("split", ".", "-o", "out", "--seed", seed).exit_code for seed in (0, 1)] == [0, 0]
    assert len(load("out").index) == 30
    assert "dev.nlu: this run makes no dev split" in slotwise("split", "a.nlu", "-o", "out", "--dev", "0").stderr
    write(folder, {"out/test.nlu": "my work\n"})
    before = (folder / "out/train.nlu").read_text()
    assert "test.nlu: this file exists" in slotwise("split", "a.nlu", "-o", "out").stderr
    assert (folder / "out/train.nlu").read_text() == before


def test_the_library_keeps_other_files_too(folder):
    write(folder, {"a.nlu": "a -> x\n", "b.nlu": "my work\n"})
    corpus = Corpus("a.nlu")
    with pytest.raises(SlotwiseError, match="force=True"):
        corpus.save("b.nlu")
    with pytest.raises(SlotwiseError, match="not an HTML file"):
        corpus.report("b.nlu")
    corpus.save("b.nlu", force=True)
    corpus.rename("intent", "x", "y").save("b.nlu")
    assert (folder / "b.nlu").read_text() == "a -> y\n"
