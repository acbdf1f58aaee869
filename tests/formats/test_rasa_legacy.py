from slotwise.formats.base import Fields
from slotwise.formats.registry import detect
from tests.formats.export_support import problems, read, samples_of, sizes, written
from tests.support import MEMORY, sample

MARKDOWN = """\
<!-- Two
lines -->
## intent: travel <!-- note -->
- to [Oslo](city)
* to [NYC](city:New York)  <!-- note -->
+ to [Rome] (city)
forgot the dash

## synonym:New York
- the big apple
## regex:zip
- [0-9](x)
"""


def test_markdown(folder):
    dataset = read(folder, "nlu.md", MARKDOWN, "rasa-md")
    assert samples_of(dataset) == [
        sample("to { city Oslo } -> travel"),
        sample('to { city(value="New York") NYC } -> travel'),
        sample("to [Rome] (city) -> travel"),
    ]
    assert problems(dataset) == [(6, "misread-markup"), (7, "misread-markup")]
    assert written(dataset, dataset.layout(1).labels[0][0]) == "city"
    assert [synonym[:2] for synonym in dataset.synonyms()] == [("the big apple", "New York")]
    assert dataset.documents[0].reader.left_behind() == {"comment": 3, "synonym": 1, "regular expression": 1}


def test_readmes_and_stories_are_left_alone():
    for text in ["# Bot\n\n```md\n## intent:hi\n- hi\n- hey\n```\n", "## happy path\n* greet\n  - utter_hi\n"]:
        assert detect(MEMORY / "a.md", Fields(), named=False, head=text) is None


def test_json(folder):
    entities = [
        {"start": 0, "end": 3, "value": "New York", "entity": "city", "role": "from"},
        {"start": 7, "end": 11, "value": "Oslo", "entity": "city"},
    ]
    examples = [{"text": "NYC to Oslo", "intent": "go", "entities": entities}, {"text": "[a : b]", "intent": "x"}]
    dataset = read(
        folder, "a.json", {"rasa_nlu_data": {"regex_features": [{}], "common_examples": examples}}, "rasa-json"
    )
    assert samples_of(dataset) == [
        sample('{ city(role=from, value="New York") NYC } to { city Oslo } -> go'),
        sample("[a : b] -> x"),
    ]
    assert dataset.documents[0].reader.left_behind() == {"regular expression": 1}


def test_real_files(data):
    assert list(sizes(data / "rasa-legacy").values()) == [337, 1076]
    assert sizes(data / "rasa-demo-corrections/2020-01") == {"after.md": 4763, "before.md": 4764}
    assert sizes(data / "rasa-demo-corrections/2020-05") == {"after.md": 5115, "before.md": 5115}
