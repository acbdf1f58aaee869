"""Ids, metadata, context and calls: how they are read, and that they survive being written."""

import json
import random

import pytest

from slotwise import Corpus
from slotwise.formats.details import as_text, detail_fields
from tests.formats.reading import changed, lines, opened
from tests.support import load, write

NATIVE = {
    "text": "to Oslo",
    "intents": ["book"],
    "slots": [{"label": "city", "start": 3, "end": 7}],
    "id": "a7",
    "meta": {"language": "de", "annotator": "no"},
    "context": [{"role": "user", "text": "hi"}],
    "calls": [{"name": "book", "arguments": {"city": "Oslo", "days": 2}}],
}
OUTPUTS = ["b.jsonl", "b.csv", "b.tsv", "b.bio", "b.yml"]


def details(dataset):
    return [sample.details for sample in dataset.index.samples()]


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("jsonl", jsonl({"id": "7", "text": "hi", "intent": "greet", "lang": "de", "split": "dev", "note": None})),
        ("jsonl", jsonl({"id": "7", "text": "hi", "intent": "greet", "meta": {"lang": "de"}})),
        ("json", '[{"id": "7", "text": "hi", "intent": "greet", "lang": "de"}]'),
        ("csv", "ID,text,intent,lang,note\n7,hi,greet,de,\n"),
        ("bio", "# id: 7\n# text = hi\n# lang = de\n# intent = greet\n# slots:\n# just a remark\nhi\tO\n"),
        ("rasa", "nlu:\n- intent: greet\n  metadata: {lang: de}\n  examples:\n  - text: hi\n    metadata: {id: '7'}\n"),
    ],
)
def test_other_fields_are_details(format, text):
    dataset = opened(format, text)
    assert (lines(dataset), details(dataset)) == (["hi -> greet"], [{"id": "7", "meta": {"lang": "de"}}])
    assert dataset.index.scope_of(0).language == "de"
    if format != "json":
        assert changed(dataset, "hi -> hello") == text.replace("greet", "hello")


def test_rasa_metadata_has_json_values():
    text = "nlu:\n- intent: a\n  metadata: {id: 1, m: [2.5, true, ~, no, 2020-01-02, .inf]}\n  examples: |\n    - hi\n"
    assert details(opened("rasa", text)) == [{"meta": {"id": 1, "m": [2.5, True, None, "no", "2020-01-02", ".inf"]}}]


@pytest.mark.parametrize(
    "copy",
    [
        {"utt": "to Oslo"},
        {"label": 3},
        {"label": "book"},
        {"intent_id": 3},
        {"entities": [[3, 7, "city"]]},
        {"entities": [{"span": [1], "type": "city"}]},
        {"tags": "O B-city"},
        {"marked": "to [Oslo](city)"},
    ],
)
def test_a_copy_of_the_sample_is_no_metadata(copy):
    record = {"annot_utt": "to [city : Oslo]", "intent": "book", "category": "travel", **copy}
    dataset = opened("jsonl", jsonl(record))
    assert details(dataset) == [{"meta": {"category": "travel"}}]
    assert dataset.documents[0].reader.unread_labels() == []


@pytest.mark.parametrize("output", OUTPUTS)
def test_details_survive_a_conversion_and_the_way_back(slotwise, folder, output):
    plain = {"text": "hello", "intents": ["greet"], "slots": []}
    write(folder, {"a.jsonl": jsonl(NATIVE, plain)})
    assert "Left behind" not in slotwise("convert", "a.jsonl", "-o", output).stderr
    assert slotwise("convert", output, "-o", "-", "--to", "jsonl").stdout == jsonl(NATIVE, plain)
    assert load(output).index.scope_of(0).language == "de"


@pytest.mark.parametrize("output", OUTPUTS)
def test_any_metadata_is_kept_or_named(slotwise, folder, output):
    names = [
        "text",
        "intent",
        "label",
        "slots",
        "id",
        "meta",
        "meta.x",
        "split",
        "a b",
        "a=b",
        "=x",
        "examples",
        "é",
        "1",
    ]
    values = ["to Oslo", "O B-city", "a\tO", "two\nlines", " x ", "=1", "\\u0041", "é", 3, 0.5, False, [[3, 7, "city"]]]
    choose = random.Random(0)
    metas = [{name: choose.choice(values) for name in choose.sample(names, 3)} for _ in range(150)]
    records = [{"text": "to Oslo", "intents": ["go"], "slots": [], "id": n, "meta": m} for n, m in enumerate(metas)]
    write(folder, {"a.jsonl": jsonl(*records)})
    result = slotwise("convert", "a.jsonl", "-o", output)
    assert result.exit_code == 0, result.stderr
    for meta, sample in zip(metas, load(output).index.samples(), strict=True):
        for name, value in meta.items():
            is_kept = as_text((sample.meta or {}).get(name)) == as_text(value)
            assert is_kept or (output == "b.bio" and f"`{name}` field" in result.stderr)
        assert "id" in detail_fields(sample)


def test_what_a_format_cannot_hold_is_named(slotwise, folder):
    write(folder, {"a.jsonl": jsonl(NATIVE)})
    result = slotwise("convert", "a.jsonl", "-o", "b.nlu")
    assert result.exit_code == 0
    assert all(f"1 `{name}` field" in result.stderr for name in ("id", "language", "annotator", "context", "calls"))


def test_metadata_that_an_intent_shares_stays_on_its_item(slotwise, folder):
    write(folder, {"a.csv": "text,intent,language\nhallo,greet,de\nmoin,greet,de\n"})
    written = slotwise("convert", "a.csv", "-o", "-", "--to", "rasa").stdout
    assert written.endswith('  metadata: {"language": "de"}\n  examples: |\n    - hallo\n    - moin\n')


def test_details_survive_a_split_and_a_save(slotwise, folder):
    write(folder, {"a.csv": "id,text,intent\n" + "".join(f"s{n},word{n} other{n},x\n" for n in range(20))})
    assert slotwise("split", "a.csv", "-o", "parts").exit_code == 0
    with pytest.warns(UserWarning, match="Left behind: the splits"):
        Corpus("parts").save("b.bio")
    assert {(s.id, s.text) for s in load("b.bio").index.samples()} == {
        (f"s{n}", f"word{n} other{n}") for n in range(20)
    }
