"""A file that is changed in many places at once reads as it does afresh."""

import random

import pytest

from slotwise.changing.draft import Draft
from slotwise.changing.renaming import Rename
from slotwise.formats.registry import format_named
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position
from tests.support import MEMORY, contents, in_memory, reloaded, rereads_of, sample

SAMPLES = [
    sample(f"go {n % 50} to {{ c{n % 20} x }} {'and ' * (n % 12)}{{ c{n % 20} y }} -> i{n // 40}") for n in range(200)
]
FORMATS = ["nlu", "rasa", "bio", "seq", "jsonl", "csv"]


def dataset_in(format, folder):
    texts = format_named(format).writer.write(SAMPLES, folder / "corpus")
    return in_memory({MEMORY / path.relative_to(folder): text for path, text in texts.items()}, format)


def change_in_place(lines, chance):
    for line in chance.sample(range(len(lines)), chance.choice([2, 5, 20])):
        lines[line] = chance.choice([chance.choice(lines), lines[line].replace("c", "k"), "", '"', lines[line][1:]])


def come_and_go(lines, chance):
    for _ in range(chance.choice([2, 5, 20])):
        at = chance.choice([0, len(lines), *chance.choices(range(len(lines)), k=20)])
        added = chance.choices([*lines, *["", '"', "{ a", "- intent: other"] * 5], k=chance.randrange(3))
        lines[at : at + chance.randrange(3)] = added
    if chance.random() < 0.5:
        lines[:] = [line.replace("intent: i", "intent: j") for line in lines]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("change", [change_in_place, come_and_go])
def test_many_lines_that_change_at_once(change, format, seed, folder):
    dataset, chance = dataset_in(format, folder), random.Random(seed)
    (document,) = dataset.documents
    for _ in range(6):
        old = chance.choice(document.reader.files)
        lines = old.lines.copy()
        change(lines, chance)
        document.revise(new := TextFile.of(old.path, "\n".join(lines)))
        assert old.text == new.text
        assert contents(dataset) == contents(reloaded(dataset))


@pytest.mark.parametrize("format", sorted({*FORMATS} - {"seq"}))
def test_removing_samples_does_not_read_the_lines_between_them(format, folder, monkeypatch):
    dataset = dataset_in(format, folder)
    read = rereads_of(dataset, monkeypatch)
    Draft(dataset).change(dict.fromkeys([10, 100, 190]))
    assert len(dataset.index) == 197
    assert sum(len(each.entries) for each in read) < 30


@pytest.mark.parametrize("format", FORMATS)
def test_a_rename_does_not_read_the_lines_between_its_edits(format, folder, monkeypatch):
    dataset = dataset_in(format, folder)
    read = rereads_of(dataset, monkeypatch)
    Draft(dataset).change(Rename.of(dataset.index, "slot", "c3", "city").changes())
    assert dataset.index.name_counts("slot")["city"] == 20
    assert sum(len(each.entries) for each in read) < 30


@pytest.mark.parametrize("name", ["other", "i1", "i1  ", "i0", "true", "404", "a/b/c", "", "a: b", "é"])
@pytest.mark.parametrize("below", ["", "  bad: [\n", "    more\n", "  intent: second\n", "  synonym: s\n"])
def test_typing_in_a_rasa_heading(name, below):
    examples = "  examples: |\n    - to [Oslo](city)\n    stray\n    - to [Rome] (city)\n"
    text = f"nlu:\n- intent: i0\n{examples}- intent: i1\n{below}{examples}{below}- intent: i2\n{examples}"
    dataset = in_memory({"a.yml": text}, "rasa")
    for typed in (name, "back"):
        dataset.edit(MEMORY / "a.yml", Position(6, 10), Position(6, 99), typed)
        assert contents(dataset) == contents(reloaded(dataset))
