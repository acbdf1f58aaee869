"""Helpers and Hypothesis strategies that several test modules use."""

from pathlib import Path

from hypothesis import strategies as st

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import Fields
from slotwise.formats.registry import format_named
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import find_inputs
from slotwise.loading.source import OpenSource, Source
from slotwise.loading.splits import SplitFinder
from slotwise.syntax.line import parse_line
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position

MEMORY = Path("/memory").absolute()


def sample(line):
    """The sample of one `.nlu` line."""
    parsed = parse_line(line)
    assert isinstance(parsed, Sample), parsed
    return parsed


def write(folder, files):
    """Create files, byte for byte, from a dict of relative paths to text or bytes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def load(*paths):
    return Dataset.load(find_inputs(paths))


def in_memory(files, format="nlu", fields=None):
    """A dataset from one text, or from a dict of names to texts. Its files are under `MEMORY`."""
    texts = {MEMORY / name: text for name, text in ({"a.nlu": files} if isinstance(files, str) else files).items()}
    kind = format_named(format)
    groups = dict.fromkeys(kind.files(path) for path in texts)
    sources = [
        Source(paths, kind, fields or Fields(), named_split=SplitFinder().split_of(paths[0])) for paths in groups
    ]
    return Dataset(OpenSource(source, lambda path: TextFile.of(path, texts[path])) for source in sources)


def reloaded(dataset):
    """A fresh dataset from another one's files as they now are."""
    return Dataset(OpenSource(doc.source, lambda path: dataset.file(path).copy()) for doc in dataset.documents)


def contents(dataset):
    """All that must be equal between an edited dataset and a fresh one."""
    index = dataset.index
    rows = [row for document in dataset.documents for row in document.rows.tolist()]
    assert sorted(rows) == sorted(index.rows().tolist())
    samples = [(dataset.layout(row).whole, index.sample(row), index.by_row.split[row]) for row in rows]
    return samples, dataset.problems(), dataset.synonyms()


def random_edit(random, dataset, path, snippets):
    """Replace a short random range of a file with a random snippet."""
    lines = dataset.file(path).lines
    line = random.randrange(len(lines))
    start = Position(line, random.choice([0, len(lines[line]), random.randint(0, len(lines[line]))]))
    end = random.choice(
        [
            start,
            start,
            Position(line, start.column + random.randint(1, 6)),
            Position(line + random.randint(1, 2), 0),
        ]
    )
    dataset.edit(path, start, end, random.choice(["", *snippets]))


SYNTAX = [
    *"{}()[]\\,#\"'=:;-> \t\n\r\0nr0",
    "->",
    "\u2028",
    "\x85",
    "\xa0",
    "\u3000",
    "\ufeff",
    "😀",
    "明",
    "é",
    "a",
    "B",
]
texts = st.lists(st.sampled_from(SYNTAX) | st.characters(), max_size=12).map("".join)
names = texts.filter(bool)


@st.composite
def samples(draw, texts=texts, names=names):
    """Any sample at all, by default."""
    text = draw(texts)
    edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
    attributes = st.tuples(*[st.none() | texts] * 3)
    slots = [
        Slot(draw(names), start, end, *draw(attributes)) for start, end in zip(edges[::2], edges[1::2], strict=False)
    ]
    return Sample(text, tuple(draw(st.lists(names, max_size=3))), tuple(slots))


def rereads_of(dataset, monkeypatch):
    """A list that fills with what the first document's reader reads again."""
    reader, read = dataset.documents[0].reader, []
    reread = reader.reread
    monkeypatch.setattr(reader, "reread", lambda *change: read.append(reread(*change)) or read[-1])
    return read
