"""A rename reaches the settings, the accepted findings and saved queries. `‹a›b›` is `a` before it and `b` after."""

import json
import re
import warnings

import pytest

from slotwise import Corpus
from slotwise.changing.draft import edited_files
from slotwise.changing.plans import plan_rename
from slotwise.text.file import TextFile
from tests.support import load, write

DATA = "to { ‹city›place› Oslo } -> book\nhi -> greet\n"
INTENT_DATA = "to { city Oslo } -> ‹book›travel›\nhi -> greet\n"
SLOT, INTENT = ("slot", "city", "place"), ("intent", "book", "travel")


def version(files, group):
    return {name: re.sub("‹([^›]*)›([^›]*)›", rf"\{group}", text) for name, text in files.items()}


@pytest.fixture
def renames(folder, slotwise):
    def check(files, arguments, path=".", status=0):
        write(folder, version(files, 1))
        result = slotwise("rename", *arguments, path, "--write")
        assert result.exit_code == status, result.output
        assert {name: (folder / name).read_bytes().decode() for name in files} == version(files, 2)
        return result.stderr

    return check


def record(sample, rule="duplicate"):
    return json.dumps({"rule": rule, "sample": sample}) + "\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("slotwise.toml", "# city\r\n[schema]\r\nintents = ['city']\r\nslots = ['‹city›place›', 'day']  # 'city'"),
        ("slotwise.toml", '[schema]\nslots = [\n‹  "city",  # old\n››  "place",\n]\n'),
        ("slotwise.toml", '[schema.slots-by-intent]\ncity = []\nbook = ["place"‹, "city"››]\nb = ["‹city›place›"]\n'),
        ("slotwise.toml", '[[corpus]]\ninclude = ["*.nlu"]\nschema.slots = ["‹city›place›"]\n[lint]\n[[corpus]]\n'),
        ("pyproject.toml", '[a]\nallow = ["city"]\n[tool.slotwise.lint.rules.all]\nallow = ["‹city›place›"]\n'),
    ],
)
def test_a_slot_follows_in_the_settings(renames, name, text):
    assert "warning" not in renames({"a.nlu": DATA, name: text}, SLOT)


@pytest.mark.parametrize(
    ("table", "other"),
    [
        ('[schema]\nintents = ["‹book›travel›"]\nslots-by-intent.‹book›travel› = ["city"]\n', ""),
        ("[schema]\nslots-by-intent = { '‹book›travel›' = [], greet = [] }\n", ""),
        ('[schema.slots-by-intent]\n‹book = ["city"]\n››travel = ["day"‹›, "city"›]\n', "x -> travel\n"),
        ('[schema]\nslots-by-intent = { ‹book = ["city"], ››greet = [] }\n', "x -> travel\n"),
        ('[schema]\nslots-by-intent = { travel = [‹›"city"›] }\n', "x -> travel\n"),
        ('[schema]\nintents = ["book"‹›, "travel"›]\n', "x -> book\n"),
        ('[schema]\nslots-by-intent.book = ["city"]  # a\n‹›slots-by-intent.travel = ["city"]\n›', "x -> book\n"),
        ('schema = { slots-by-intent = { book = ["city"]‹›, travel = ["city"]› } }\n', "x -> book\n"),
        ('[lint.rules.all]\nallow = ["book"‹›, "travel"›]\n', "a { book Emma } -> read\n"),
    ],
)
def test_an_intent_follows_in_the_settings_and_other_files_keep_working(renames, table, other):
    renames({"a.nlu": INTENT_DATA, "sub/b.nlu": other, "slotwise.toml": table}, INTENT, "a.nlu")


def test_only_the_schema_of_the_renamed_corpus_changes(renames):
    table = '[[corpus]]\ninclude = ["{}.nlu"]\nschema.slots = ["{}"]\n'
    settings = table.format("a", "‹city›place›") + table.format("b", "city")
    renames({"a.nlu": DATA, "b.nlu": "in { city Rome }\n", "slotwise.toml": settings}, SLOT, "a.nlu")


def test_accepted_findings_follow_in_order(renames):
    old, new = (record(f"to {{ {label} Oslo }} -> book") for label in ("city", "place"))
    between = '{"rule": "duplicate", "sample": "to { day x }",  "by": "me"}\n'
    renames({"a.nlu": DATA, "slotwise-accepted.jsonl": f"‹{old}››{between}‹›{new}›"}, SLOT)
    renames({"a.nlu": DATA, "slotwise-accepted.jsonl": f"‹{old}››{new}"}, SLOT)


def test_a_record_keeps_the_fields_that_someone_added(renames):
    line = '{"rule": "duplicate", "sample": "to { ‹city›place› Oslo } -> book", "why": "öfter"}\r\n'
    renames({"a.nlu": DATA, "slotwise-accepted.jsonl": line}, SLOT)


def test_accepted_findings_of_another_corpus_stay(renames):
    theirs, shared, new = map(record, ["in { city Rome }", "to { city Oslo } -> book", "to { place Oslo } -> book"])
    other = "in { city Rome }\nto { city Oslo } -> book\n"
    renames({"a/a.nlu": DATA, "b/b.nlu": other, "slotwise-accepted.jsonl": f"{theirs}{shared}‹›{new}›"}, SLOT, "a")


@pytest.mark.parametrize("arguments", [SLOT, INTENT])
def test_no_accepted_finding_comes_back(folder, slotwise, arguments):
    examples = "    - to [Oslo](city)\n" * 2 + "    - grid[1][2] in [Rome](city)\n"
    write(folder, {"nlu.yml": f"nlu:\n- intent: book\n  examples: |\n{examples}"})
    slotwise("check", "--accept")
    accepted = (folder / "slotwise-accepted.jsonl").read_text()
    assert '"markup"' in accepted and '"sample"' in accepted
    slotwise("rename", *arguments, ".", "--write")
    assert json.loads(slotwise("check", "--format", "json").stdout) == []
    assert (folder / "slotwise-accepted.jsonl").read_text().count("\n") == accepted.count("\n")


@pytest.mark.parametrize(
    ("data", "arguments", "queries"),
    [
        (DATA, SLOT, '# city\n"city { ‹CITY›place› * }" or { ‹city›place›(role=city) city } > 1 -> city\n{ * * }\n'),
        (INTENT_DATA, INTENT, '{ book * } -> not ‹Book›travel›\r\n-> "‹book›travel›" or greet\r\n'),
        (INTENT_DATA, INTENT, "-> travel‹ or book›› limit:3\n"),
        ("a -> ‹x›not now›\n", ("intent", "x", "not now"), '-> ‹x›"not now"›\n'),
        ("a -> ‹faq›help›/a\nb -> ‹faq›help›/b\n", ("intent", "faq", "help"), "-> ‹faq›help›/* or ‹faq›help›/a\n"),
    ],
)
def test_saved_queries_follow(renames, data, arguments, queries):
    other = {"other/b.nlu": "in { day x }\n", "other/views/q.nluq": "{ city * } -> book\n"}
    assert "warning" not in renames({"data/a.nlu": data, "views/saved.nluq": queries} | other, arguments, "data")


@pytest.mark.parametrize(
    ("query", "other", "message"),
    [
        ("{ ci* * }", "", "q.nluq:1: `ci*` does not match the new name `place`"),
        ("{ city * }", "{ City Rome }\n", "other samples still match it"),
        ("{ city", "", "q.nluq:1: this query is not valid"),
    ],
)
def test_a_query_that_cannot_follow_is_named(renames, query, other, message):
    assert message in renames({"a.nlu": DATA + other, "q.nluq": query}, SLOT)


OWN_FILES = {
    "a.nlu": DATA,
    "slotwise.toml": '[schema]\nslots = ["‹city›place›"]\n',
    "slotwise-accepted.jsonl": record("to { @ Oslo } -> book").replace("@", "‹city›place›"),
    "q.nluq": "{ ‹city›place› * }\n",
}


def test_the_library_follows_one_rename_after_another(folder):
    write(folder, version(OWN_FILES, 1))
    corpus = Corpus("a.nlu")
    corpus.rename("slot", "city", "town")
    corpus.rename("slot", "town", "place")
    corpus.save()
    assert not [finding for finding in corpus.check() if finding.rule == "unknown-label"]
    assert {name: (folder / name).read_text() for name in OWN_FILES} == version(OWN_FILES, 2)


def test_no_file_follows_samples_in_memory(folder):
    write(folder, {"q.nluq": "{ ci* * }\n"})
    with warnings.catch_warnings(action="error"):
        assert len(Corpus.from_samples(["to { city Oslo }"]).rename(*SLOT)) == 1


def test_edits_are_for_the_text_that_is_given(folder):
    write(folder, version(OWN_FILES, 1))
    dataset = load("a.nlu")

    def unsaved(path):
        return TextFile.of(path, "\n" * (path.name != "a.nlu") + path.read_text())

    found = plan_rename(dataset, *SLOT, unsaved)
    edited = {new.path.name: new.text for _, new in edited_files(found.edits, unsaved)}
    assert edited == {name: "\n" + text for name, text in version(OWN_FILES, 2).items() if name != "a.nlu"}


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.nlu", DATA + "in { city Rome -> book\n", "a.nlu:3"),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - [x](‹city›place›) [y] (city)\n", "a.yml:4"),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - [x](‹city›place›)\n    [y](city)\n", "a.yml:5"),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - [x](‹city›place›)\n- b: |\n    - [y](city)\n", "a.yml:6"),
    ],
)
def test_a_rename_fails_in_part_if_an_unreadable_line_has_the_name(renames, name, text, place):
    assert f"may hold the old name: {place}." in renames({name: text}, SLOT, status=1)


def test_other_unreadable_lines_do_not_fail_a_rename(renames):
    renames({"a.nlu": DATA + "in { day today -> book\n"}, SLOT)
    items = "nlu:\n- intent: ‹book›travel›\n  examples: |\n    book it\n    - a\n"
    renames({"b/nlu.yml": items}, INTENT, "b")


@pytest.mark.parametrize(("query", "status"), [("{ city * }", 1), ('"oslo"', 0), ("r'Oslo'", 1), ("* -> greet", 0)])
def test_a_rewrite_fails_in_part_if_an_unreadable_line_may_match(folder, slotwise, query, status):
    write(folder, {"a.nlu": "to { city Oslo } -> book\nhi -> greet\nin { city Rome -> book\n"})
    result = slotwise("rewrite", query, "-> x", "a.nlu", "--write")
    assert (result.exit_code, "may hold a match: a.nlu:3" in result.stderr) == (status, bool(status))
    assert "-> x" in (folder / "a.nlu").read_text()
