"""A file that is changed in many places at once reads as it does afresh."""

import random

import pytest

from slotwise.formats.registry import format_named
from slotwise.project.draft import Draft
from slotwise.query.rename import rename
from slotwise.text.file import TextFile
from tests.support import MEMORY, contents, in_memory, reloaded, sample

SAMPLES = [
    sample(f"go {n % 50} to {{ c{n % 20} x }} {'and ' * (n % 12)}{{ c{n % 20} y }} -> i{n // 40}") for n in range(200)
]
FORMATS = ["nlu", "rasa", "bio", "seq", "jsonl", "csv"]


def dataset_in(format, folder):
    texts = format_named(format).writer.write(SAMPLES, folder / "corpus")
    return in_memory({MEMORY / path.relative_to(folder): text for path, text in texts.items()}, format)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", range(8))
def test_lines_that_change_in_place(format, seed, folder):
    dataset, chance = dataset_in(format, folder), random.Random(seed)
    (document,) = dataset.documents
    for _ in range(6):
        old = chance.choice(document.reader.files)
        lines = old.lines.copy()
        for line in chance.sample(range(len(lines)), chance.choice([2, 5, 20])):
            lines[line] = chance.choice([chance.choice(lines), lines[line].replace("c", "k"), "", '"', lines[line][1:]])
        document.revise(TextFile.of(old.path, "\n".join(lines)))
        assert contents(dataset) == contents(reloaded(dataset))


@pytest.mark.parametrize("format", FORMATS)
def test_a_rename_does_not_read_the_lines_between_its_edits(format, folder, monkeypatch):
    dataset = dataset_in(format, folder)
    reader, read = dataset.documents[0].reader, []
    reread = reader.reread
    monkeypatch.setattr(reader, "reread", lambda *change: read.append(reread(*change)) or read[-1])
    Draft(dataset).change(rename(dataset.index, "slot", "c3", "city"))
    assert dataset.index.label_counts()["city"] == 20
    assert sum(len(each.entries) for each in read) < 30
