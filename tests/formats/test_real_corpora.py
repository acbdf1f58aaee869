"""Every format on public corpora, with the sizes that their sources state."""

import gzip
import statistics
from collections import Counter

import pytest

from slotwise.changing.draft import Draft, write_drafts
from slotwise.operations.checking import linter_for
from slotwise.operations.convert import write_samples
from tests.support import load


def by_split(pattern, *sizes, splits=("train", "dev", "test")):
    return {pattern.format(split): size for split, size in zip(splits, sizes, strict=True)}


SIZES = {
    **by_split("atis/{}", 4478, 500, 893),
    **by_split("snips/{}", 13084, 700, 700),
    **by_split("snips-json/**/{}_*.json", 13784, 700, splits=("train", "validate")),
    **by_split("mit-movie/eng{}.bio", 9775, 2443, splits=("train", "test")),
    **by_split("mit-restaurant/*{}.bio", 7660, 1521, splits=("train", "test")),
    **by_split("braun2017/{}Corpus.json", 162, 89, 206, splits=("AskUbuntu", "WebApplications", "Chatbot")),
    **by_split("hwu64/{}set", 9960, 1076, splits=("train", "test")),
    **by_split("mixatis-clean/{}.txt", 759, 828, splits=("dev", "test")),
    **by_split("mixsnips-clean/{}.txt", 2198, 2199, splits=("dev", "test")),
    **by_split("wnut17/*{}.*", 3394, 1009, 1287),
    **by_split("banking77/{}.csv", 10003, 3080, splits=("train", "test")),
    **by_split("rasa-demo-corrections/2020-01/{}.md", 4764, 4763, splits=("before", "after")),
    **by_split("rasa-demo-corrections/2020-05/{}.md", 5115, 5115, splits=("before", "after")),
    "hwu-intents": 25716,
    "clinc150": 15000 + 3000 + 4500 + 100 + 100 + 1000,
    "massive/en-US*": 16521,
    "massive/de-DE*": 2974,
    "rasa-yaml/rasa-demo": 4997,
    "rasa-yaml/financial-demo": 578,
    "rasa-yaml/helpdesk-assistant": 452,
    "rasa-yaml/packt-book": 43,
    "rasa-yaml/rasa-roles-groups": 29,
    "rasa-yaml/rasa-ch-faq": 345,
    "rasa-legacy/*.md": 337,
    "rasa-legacy/*.json": 1076,
    "luis": 1873,  # Of 1,908 lines that start with a dash; the other 35 are patterns.
    "dialogflow": 13,
}
IN_PLACE = [
    "atis/test",
    "snips/test",
    "mit-movie/engtest.bio",
    "mit-restaurant/restauranttest.bio",
    "mixatis-clean/dev.txt",
    "wnut17/wnut17train.conll",
    "massive/de-DE_test.jsonl.gz",
    "hwu64/testset",
    "banking77/test.csv",
    "rasa-yaml",
]


def samples_of(dataset):
    return [sample for document in dataset.documents for sample in dataset.index.samples(document.rows)]


@pytest.mark.parametrize(("pattern", "size"), SIZES.items())
def test_loads_whole_and_survives_nlu_and_json_lines(data, tmp_path, pattern, size):
    dataset = load(*sorted(data.glob(pattern)))
    samples = samples_of(dataset)
    assert (len(samples), dataset.unreadable()) == (size, [])
    for path in (tmp_path / "a.nlu", tmp_path / "a.jsonl"):
        write_samples(samples, path)
        assert samples_of(load(path)) == samples


def test_findings_are_the_same_in_every_format(data, tmp_path):
    samples = samples_of(load(data / "snips/test"))
    found = []
    for name in ("a.nlu", "a.jsonl", "a.csv", "a.bio", "a.yml", "a.json", "seq"):
        write_samples(samples, tmp_path / name)
        found.append(Counter(finding.rule for finding in linter_for(load(tmp_path / name)).run().all()))
    assert found[0]
    assert found == [found[0]] * len(found)


def rename(folder, labels, intents):
    dataset = load(folder)
    changes = {
        row: sample.replace(
            intents=tuple(intents.get(name, name) for name in sample.intents),
            slots=tuple(slot._replace(label=labels.get(slot.label, slot.label)) for slot in sample.slots),
        )
        for row, sample in zip(dataset.index.rows().tolist(), dataset.index.samples(), strict=True)
    }
    draft = Draft(dataset)
    draft.change(changes)
    write_drafts([draft])


def file_bytes(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", IN_PLACE)
@pytest.mark.parametrize("saved_on_windows", [False, True])
def test_renaming_and_back_leaves_every_byte(data, tmp_path, name, saved_on_windows):
    source = data / name
    for path, content in (file_bytes(source) if source.is_dir() else {source: source.read_bytes()}).items():
        content = gzip.decompress(content) if path.suffix == ".gz" else content
        if saved_on_windows:
            content = b"\xef\xbb\xbf" + content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
        copy = tmp_path / str(path.relative_to(source.parent)).removesuffix(".gz")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    before, samples = file_bytes(tmp_path), samples_of(load(tmp_path))
    label = statistics.mode([slot.label for sample in samples for slot in sample.slots] or [None])
    intent = statistics.mode([intent for sample in samples for intent in sample.intents] or [None])
    rename(tmp_path, {label: "new.slot"}, {intent: "new-intent"})
    assert file_bytes(tmp_path) != before
    rename(tmp_path, {"new.slot": label}, {"new-intent": intent})
    assert file_bytes(tmp_path) == before
