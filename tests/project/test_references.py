"""Renaming a label leaves a Rasa project whole. In these files, `‹old›` marks each name that must follow."""

import re

import pytest

from slotwise import Corpus
from slotwise.changing.draft import edited_files
from slotwise.changing.plans import plan_rename
from slotwise.text.file import TextFile
from tests.support import load, write

PROJECT = {
    "config.yml": "pipeline:\n- name: ResponseSelector\n  retrieval_intent: ‹faq›\n"
    "policies:\n- name: UnexpecTEDIntentPolicy\n  ignore_intents_list: [‹book›]\n",
    "data/flows/trip.yml": """\
flows:
  book:
    description: book
    nlu_trigger:
    - intent: ‹book›
    - intent: {name: ‹book›, confidence_threshold: 0.9}
    steps:
    - collect: city
      metadata: {intent: book}
      next:
      - if: slots.city
        then:
        - action: utter_‹faq›
    - link: book
""",
    "markers.yml": "booked:\n  seq:\n  - intent: ‹book›\n  - not_intent: ‹faq›/‹hours›\n  - slot_was_set: city\n",
    "e2e/cases.yml": """\
test_cases:
- test_case: book
  steps:
  - user: '/‹book›{"‹city›": "Oslo"}'
  - utter: utter_‹faq›
  - user: book
    assertions:
    - flow_started: book
    - bot_uttered:
        buttons: [{title: book, payload: /‹book›}]
""",
    "tests/held.yml": """\
nlu:
- intent: ‹book›
  examples: |
    - to [Bern](‹city›) or [Kiel][{"entity": "date"}, {"entity": "‹city›"}]
- intent: ‹faq›/‹hours›
  examples: |
    - open when
""",
    "domain.yml": """\
version: "3.1"
intents:
- ‹book›:  # book
    use_entities: [‹city›, date]
- greet:
    ignore_entities:
    - "‹city›"
- ‹faq›
entities:
- ‹city›:
    roles: [from, city]
- date
slots:
  city:
    type: text
    mappings:
    - type: from_entity
      entity: &place ‹city›
      intent: ‹book›
      not_intent: [greet, '‹faq›']
    - {type: from_intent, intent: ‹book›, value: book}
    - {type: from_entity, entity: *place, role: from}
forms:
  book:
    ignored_intents: ‹faq›
    required_slots: [city]
actions: [utter_‹faq›]
responses:
  utter_book:
  - text: book a trip to {city}?
    buttons:
    - title: book
      payload: '/‹book›{{"‹city›": "city", "date": "today"}}'
    - {title: é, payload: "/‹book›@0.9{\\"‹city›\\": \\"Oslo\\"}"}
    - {title: other, payload: /booking}
""",
    "data/nlu.yml": """\
nlu:
- intent: ‹book›
  examples: |
    - book to [Oslo](‹city›) [today](date)
    - to [Kiel][{"entity": "‹city›"}, {"entity": "‹city›", "role": "to"}]
- intent: greet
  examples: |
    - hi
- intent: ‹book›
  examples: |
- lookup: ‹city›
  examples: |
    - Rome
- intent: ‹faq›/‹hours›
  examples: |
    - when
- intent: ‹faq›/price
  examples: |
    - how much
responses:
  utter_‹faq›/‹hours›:
  - text: Always
  utter_‹faq›/price:
  - text: Little
""",
    "data/stories.yml": """\
stories:
- story: book
  steps:
  - intent: ‹book›
    entities:
    - role: from
      ‹city›: Oslo
    - ‹city›
  - slot_was_set:
    - city: Oslo
  - action: book
  - active_loop: book
  - or:
    - intent: greet
    - intent: /‹book›
  - action: utter_book
rules:
- rule: faq
  steps:
  - intent: ‹faq›
  - action: utter_‹faq›
""".replace("\n", "\r\n"),
    "tests/test_stories.yml": """\
stories:
- story: a trip
  steps:
  - user: |
      book a city trip from [Köln]{"entity": "‹city›", "role": "from"} to [Oslo](‹city›)
    intent: ‹book›
  - user: '[Kiel][{"entity": "‹city›"}, {"entity": "‹city›", "role": "to"}]'
  - checkpoint: book
  - user: when
    intent: ‹faq›/‹hours›
""",
    "other/domain.yml": "intents: [book, faq]\nentities: [city]\n",
}
SMALL = "nlu:\n- intent: a\n  examples: |\n    - [x](e)\n- intent: b\n  examples: |\n    - [y](f)\n"
RENAMES = [
    ("intent", "book", "travel", {"book": "travel"}),
    ("slot", "city", "place", {"city": "place"}),
    ("intent", "faq", "help", {"faq": "help"}),
    ("intent", "faq/hours", "faq/times", {"hours": "times"}),
]


def project(**names):
    return {path: re.sub(r"‹(\w+)›", lambda old: names.get(old[1], old[1]), text) for path, text in PROJECT.items()}


def on_disk(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in folder.rglob("*.yml")}


@pytest.mark.parametrize(("kind", "old", "new", "names"), RENAMES)
def test_the_command_renames_every_reference_and_nothing_else(folder, slotwise, kind, old, new, names):
    write(folder, project())
    assert "+++ tests/test_stories.yml" in slotwise("rename", kind, old, new, "data").stdout
    assert on_disk(folder) == project()
    assert "warning" not in slotwise("rename", kind, old, new, "data", "--write").stderr
    assert on_disk(folder) == project(**names)


def test_the_library_follows_renames_one_after_another(folder):
    write(folder, project())
    corpus = Corpus("data")
    for kind, old, new in [("intent", "book", "x"), ("intent", "faq", "book"), ("intent", "x", "faq")]:
        corpus.rename(kind, old, new)
    assert not [finding for finding in corpus.check() if finding.rule == "unknown-label"]
    assert folder / "domain.yml" in corpus.save()
    corpus.rename("slot", "city", "place")
    corpus.save()
    assert on_disk(folder) == project(book="faq", faq="book", city="place")


@pytest.mark.parametrize(("kind", "old", "new", "names"), RENAMES[:2])
def test_edits_are_for_what_an_editor_holds(folder, kind, old, new, names):
    write(folder, project())
    dataset = load("data")
    buffers = {folder / "domain.yml": TextFile.of(folder / "domain.yml", "# unsaved\n" + project()["domain.yml"])}

    def read(path):
        return buffers.get(path) or TextFile.read(path)

    plan = plan_rename(dataset, kind, old, new, read)
    pairs = edited_files([*dataset.edits(plan.samples), *plan.edits], read)
    edited = {new.path.relative_to(folder).as_posix(): new.text.removeprefix("# unsaved\n") for _, new in pairs}
    assert project() | edited == project(**names)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("intents:\n- a\n- b  # kept\n", "intents:\n- b  # kept\n"),
        ("intents: [a, b, c]\n", "intents: [b, c]\n"),
        ("intents: [c, b, 'a']\n", "intents: [c, b]\n"),
        ("intents:\n- b\n- a:\n    use_entities: []\n", "intents:\n- b:\n    use_entities: []\n"),
        (
            "intents:\n- a:\n    use_entities:\n    - e\n- b: {use_entities: [e]}\n",
            "intents:\n- b: {use_entities: [e]}\n",
        ),
        ("intents:\n- a\n---\nintents: [b]\n", "intents: []\n---\nintents: [b]\n"),
    ],
)
def test_a_merge_declares_the_name_once(folder, slotwise, before, after):
    write(folder, {"domain.yml": before, "data/nlu.yml": SMALL})
    slotwise("rename", "intent", "a", "b", ".", "--write")
    assert (folder / "domain.yml").read_text() == after


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"domain.yml": "entities:\n- e: {roles: [x]}\n- f: {roles: [y]}\n"}, "have different properties"),
        (
            {"domain.yml": "entities: [e]\n", "data/rules.yml": "rules:\n- steps: [e\n"},
            "rules.yml:2: This is not valid",
        ),
    ],
)
def test_what_cannot_follow_stops_the_whole_rename(folder, slotwise, files, message):
    write(folder, files := files | {"data/nlu.yml": SMALL})
    result = slotwise("rename", "entity", "e", "f", "data/nlu.yml", "--write")
    assert (result.exit_code, on_disk(folder)) == (2, files)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("files", "message", "follows"),
    [
        ({"actions/run.py": "x = 1\nget_latest_entity_values('e')\n"}, "may use the old name: actions/run.py:2", True),
        ({"data/more.yml": SMALL}, "`e` is still used at data/more.yml:4", False),
        ({"tests/old.md": "## intent:a\n- [x](e)\n"}, "tests/old.md: this file is read-only", True),
        ({"config.yml": "pipeline:\n- dimensions: [e]\n"}, "the extractor at config.yml:2", False),
        ({"more.yml": "slots:\n  e: {type: text}\n"}, "more.yml:2: the slot `e` has no mappings", True),
    ],
)
def test_what_is_left_to_do_is_named(folder, slotwise, files, message, follows):
    write(folder, files | {"domain.yml": "entities: [e]\n", "data/nlu.yml": SMALL})
    assert message in slotwise("rename", "slot", "e", "g", "data/nlu.yml", "--write").stderr
    assert (folder / "domain.yml").read_text() == f"entities: [{'g' if follows else 'e, g'}]\n"


def test_a_retrieval_intent_stays_while_it_has_examples(folder, slotwise):
    write(folder, project())
    assert "`faq/price` is still used" in slotwise("rename", "intent", "faq/hours", "help/hours", ".", "--write").stderr
    assert on_disk(folder)["domain.yml"] == project()["domain.yml"].replace("- faq\n", "- faq\n- help\n")
    assert "utter_help/hours:" in on_disk(folder)["data/nlu.yml"]
    assert "only one `/`" in slotwise("rename", "intent", "greet", "a/b/c", ".").stderr


def test_a_merged_retrieval_intent_keeps_one_response_for_each_key(folder, slotwise):
    write(folder, project())
    result = slotwise("rename", "intent", "faq/hours", "faq/price", ".", "--write")
    assert "`utter_faq/hours` is no longer used" in result.stderr
    assert on_disk(folder)["data/nlu.yml"].count("utter_faq/price") == 1


def test_renaming_some_samples_leaves_the_references(folder):
    write(folder, {"domain.yml": "intents: [a, b]\n", "data/nlu.yml": SMALL.replace("intent: b", "intent: a")})
    corpus = Corpus("data")
    with pytest.warns(UserWarning, match="`a` is still used"):
        corpus.query('"x"').rename("intent", "a", "c")
    corpus.save()
    assert (folder / "domain.yml").read_text() == "intents: [a, b, c]\n"


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("entities:\n- e:  # first\n    roles: [to]\n- f\n", "- g:  # first\n    roles: [to]\n"),
        ("entities:\n- e\n", "- g\n"),
    ],
)
def test_a_partial_rename_declares_the_new_name_like_the_old(folder, slotwise, before, added):
    write(folder, {"domain.yml": before, "data/nlu.yml": SMALL, "data/more.yml": SMALL})
    slotwise("rename", "slot", "e", "g", "data/nlu.yml", "--write")
    assert (folder / "domain.yml").read_text() == before + added


def test_a_built_in_intent_gives_way_to_a_declared_one(folder, slotwise):
    write(folder, {"domain.yml": "intents: [b]\n", "data/nlu.yml": SMALL.replace(": a", ": out_of_scope")})
    slotwise("rename", "intent", "out_of_scope", "other", ".", "--write")
    assert (folder / "domain.yml").read_text() == "intents: [b, other]\n"


@pytest.mark.parametrize(
    ("old", "new", "tail", "declared"),
    [
        ("g", "h", '[{"entity":"f"}, {"entity":"h"}]', "e, f, h"),
        ("g", "f", '[{"entity":"f"}]', "e, f"),
        ("f", "g", '[{"entity":"g"}]', "e, g"),
    ],
)
def test_a_name_that_is_only_a_second_label_is_renamed_or_merged(folder, slotwise, old, new, tail, declared):
    examples = SMALL.replace("(f)", '[{"entity":"f"}, {"entity":"g"}]')
    write(folder, {"domain.yml": "entities: [e, f, g]\n", "data/nlu.yml": examples})
    assert "Changed 1 sample in 1 file" in slotwise("rename", "slot", old, new, ".", "--write").stderr
    assert on_disk(folder) == {"domain.yml": f"entities: [{declared}]\n", "data/nlu.yml": SMALL.replace("(f)", tail)}
    assert f"Unknown slot `{old}`" in slotwise("rename", "slot", old, new, ".").stderr


def test_a_second_label_in_another_file_keeps_its_declaration(folder, slotwise):
    more = SMALL.replace("(e)", '[{"entity":"f"}, {"entity":"e"}]')
    write(folder, {"domain.yml": "entities: [e, f]\n", "data/nlu.yml": SMALL, "data/more.yml": more})
    assert "still used at data/more.yml:4" in slotwise("rename", "slot", "e", "g", "data/nlu.yml", "--write").stderr
    assert (folder / "domain.yml").read_text() == "entities: [e, f, g]\n"
