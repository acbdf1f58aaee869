from tests.formats.reading import faults, lines
from tests.support import load, write

LINES = [
    "BOS to new york EOS\tO O B-city I-city flight#fare",
    "BOS hello EOS\t O O O ",
    "BOS one two EOS\tO O greet",
    "no marks",
]


def test_lines_are_read_and_a_bad_one_costs_only_itself(folder):
    write(folder, {"train.w-intent.iob": "\r\n".join(LINES)})
    dataset = load(folder)
    assert lines(dataset) == ["to { city new york } -> flight, fare", "hello"]
    assert [fault[:2] for fault in faults(dataset)] == [("tag-count", 3), ("syntax-error", 4)]
