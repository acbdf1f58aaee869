import json

from tests.formats.export_support import read, samples_of, sizes
from tests.support import sample, write

CHUNKS = [
    {"text": "fix", "meta": "@sys.ignore"},
    {"text": " at ", "userDefined": False},
    {"text": "two", "alias": "start", "meta": "@sys.time"},
    {"text": "pm", "meta": "@half"},
]


def test_es_takes_the_name_from_the_intents_own_file(folder):
    write(folder, {"intents/a_b.json": json.dumps({"id": "1", "name": "a/b"}), "package.json": '{"version": "1"}'})
    phrases = [{"data": CHUNKS}, {"data": [{"text": "@sys.any:x"}], "isTemplate": True}]
    dataset = read(folder, "intents/a_b_usersays_pt-br.json", phrases, "dialogflow")
    assert samples_of(dataset) == [sample("fix at { start two }{ half pm } -> a/b")]
    assert dataset.documents[0].reader.left_behind() == {"template": 1}


def test_older_exports_have_one_file_for_an_intent(folder):
    dataset = read(folder, "x.json", {"userSays": [{"data": CHUNKS[:2]}], "name": "book"}, "dialogflow")
    assert [(found.text, found.intents) for found in samples_of(dataset)] == [("fix at ", ("book",))]


def test_cx(folder):
    content = {"trainingPhrases": [{"parts": [{"text": "to "}, {"text": "Oslo", "parameterId": "city"}]}]}
    dataset = read(folder, "intents/go/trainingPhrases/en.json", content, "dialogflow")
    assert samples_of(dataset) == [sample("to { city Oslo } -> go")]


def test_real_files(data):
    assert sum(sizes(data / "dialogflow").values()) == 13


def test_languages_and_input_contexts_are_the_scope(folder):
    write(folder, {"intents/yes.json": json.dumps({"name": "yes", "contexts": ["Pay-followup", "cart"]})})
    dataset = read(folder, "intents/yes_usersays_pt-br.json", [{"data": [{"text": "sim"}]}], "dialogflow")
    assert dataset.index.scope_of(0) == ("pt", ("cart", "pay-followup"))
