import pytest

from slotwise.formats.base import CannotEditError
from tests.formats.reading import changed, faults, fixed, lines, opened
from tests.support import load, write

FILES = {"seq.in": "to  Oslo\nhi\n", "seq.out": "O B-city \nO \n", "label": "book\ngreet\n"}
LINES = ["to { city Oslo } -> book", "hi -> greet"]


def seq(**files):
    return opened("seq", FILES | {name.replace("_", "."): text for name, text in files.items()})


@pytest.mark.parametrize("named", ["d", "d/seq.in", "d/seq.out", "d/label"])
def test_any_one_path_reads_the_source(folder, named):
    write(folder / "d", FILES)
    assert lines(load(named)) == LINES


def test_files_may_share_a_stem(folder):
    write(folder, {f"{split}.{name}": text for name, text in FILES.items() for split in ("train", "test")})
    assert lines(load(folder)) == LINES * 2


@pytest.mark.parametrize(
    ("absent", "expected", "refused"),
    [("seq.out", "to Oslo -> book", LINES[0]), ("label", "to { city Oslo }", LINES[0])],
)
def test_a_file_may_be_absent(folder, absent, expected, refused):
    write(folder, {name: text for name, text in FILES.items() if name != absent})
    dataset = load(folder)
    assert lines(dataset)[0] == expected
    with pytest.raises(CannotEditError, match=f"seq.in:1: .* no `{absent}` file"):
        changed(dataset, refused)


def test_blank_lines_at_the_end_do_not_count():
    dataset = seq(seq_out="O B-city\nO", label="book\ngreet\n\n\n")
    assert (lines(dataset), faults(dataset)) == (LINES, [])


def test_counts_that_differ_cost_one_sample():
    dataset = seq(seq_out="O B-city O\nO\n")
    assert lines(dataset) == LINES[1:]
    assert dataset.problems()[0].message == "The sample has 2 words but 3 tags."
    assert dataset.problems()[0].fix is None
    assert fixed(seq(seq_out="O\nO\n"))[1] == "O O\nO\n"


def test_a_stray_inside_tag_is_marked_in_its_own_file():
    dataset = seq(seq_out="O I-city\nO\n")
    assert (lines(dataset), faults(dataset)) == (LINES, [("tag-sequence", 1, "I-city")])
    assert fixed(dataset)[1] == "O B-city\nO\n"


def test_no_sample_gets_the_labels_of_another():
    dataset = seq(label="greet\n")
    assert lines(dataset) == []
    assert "`seq.in` has 2 lines, `seq.out` has 2 lines, `label` has 1 line" in dataset.problems()[0].message
    dataset = seq(seq_in="to Oslo\nand then more\nhi\n")
    assert (lines(dataset), faults(dataset)) == (LINES[:1], [("tag-count", 2, "and then more")])


def test_edits_keep_the_spacing():
    assert changed(seq(), "to { city Oslo } now -> go")[:2] == ["to  Oslo now\nhi\n", "O B-city O \nO \n"]
