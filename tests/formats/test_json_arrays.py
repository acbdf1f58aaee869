import json
import random

import pytest

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.formats.registry import detect
from tests.formats.export_support import problems, read, samples_of, sizes, written
from tests.support import MEMORY, contents, in_memory, load, random_edit, reloaded, sample, write

PAIRS = {"labels": ["hi"], "oos_val": [["good day", "hi"]], "train": [["hey there", "hi"], ["oh"]]}
RECORDS = [{"id": 1, "text": "to Oslo", "intent": "go", "entities": [{"start": 3, "end": 7, "label": "city"}]}]


def test_pairs_take_their_split_from_the_key(folder):
    dataset = read(folder, "a.json", PAIRS, "pairs")
    assert samples_of(dataset) == [sample("good day -> hi"), sample("hey there -> hi")]
    assert [dataset.index.split_of(row) for row in (0, 1)] == ["dev", "train"]
    assert (dataset.place(0)[1] + 1, written(dataset, dataset.layout(0).whole)) == (7, "good day")
    assert problems(dataset) == [(16, "syntax-error")]


@pytest.mark.parametrize("content", [RECORDS, json.dumps(RECORDS), {"version": 1, "data": RECORDS}])
def test_records(folder, content):
    dataset = read(folder, "a.json", content, "json")
    assert samples_of(dataset) == [sample("to { city Oslo } -> go")]
    assert written(dataset, dataset.layout(0).slots[0]) == "Oslo"
    assert sum(sample.id is not None for sample in dataset.index.samples()) == 1


@pytest.mark.parametrize(
    ("rest", "line", "cause"),
    [
        (',\n{"text": "cut', 2, "unterminated string"),
        ("\n\n{}]", 3, "expecting ','"),
        (",\n]", 2, "expecting value"),
        ("", 1, "ends too early"),
        ("]\n]", 2, "extra data"),
        (",\n" + "[" * 100_000, 2, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_json_keeps_what_came_before(folder, rest, line, cause):
    dataset = read(folder, "a.json", json.dumps(RECORDS)[:-1] + rest, "json")
    assert (len(dataset.index), problems(dataset)) == (1, [(line, "syntax-error")])
    assert cause in dataset.problems()[0].message


def test_a_named_file_that_is_broken_from_the_start_gets_a_place(folder):
    write(folder, {"a.json": "[\n{'text': 1}]"})
    assert problems(load(folder / "a.json")) == [(2, "syntax-error")]


@pytest.mark.parametrize(
    "content",
    [
        {"name": "x", "version": "1.0.0", "files": ["a", "b"], "contributors": [{"name": "a"}]},
        {"banking": ["transfer", "balance"]},
        ["card_arrival", "card_linking"],
        [["en", "English"], ["de", "German"]],
        {"intents": [{"name": "Hello", "samples": ["hi {name}"]}]},
        [{"value": "fix", "synonyms": ["mend"]}],
    ],
)
def test_other_json_is_left_alone(content):
    assert detect(MEMORY / "a.json", Fields(), named=False, head=json.dumps(content)) is None


@pytest.mark.parametrize("format", ["pairs", "json", "snips", "braun", "rasa-json", "dialogflow"])
def test_no_edit_makes_a_reader_raise(format):
    chunked = [{"data": [{"text": "a", "entity": "b"}]}]
    content = {"train": [*PAIRS["train"], *RECORDS], "userSays": chunked, "sentences": RECORDS}
    chance = random.Random(format)
    for _ in range(60):
        text = json.dumps({**content, "rasa_nlu_data": {"common_examples": RECORDS}}, indent=1)
        dataset = in_memory({"a.json": text}, format)
        random_edit(chance, dataset, MEMORY / "a.json", [*'[]{}",:\\1', "null", '"x"'])
        assert contents(dataset) == contents(reloaded(dataset))


def test_real_files(data):
    assert sizes(data / "clinc150") == {"data_full.json.gz": 23700}
    assert sizes(data / "hwu-intents") == {"hwu64.json.gz": 25716}
    with pytest.raises(SlotwiseError, match="no corpus files"):
        load(data / "alexa")
