import json

import pytest

from slotwise.errors import SlotwiseError
from slotwise.loading.discovery import ReadOptions, find_inputs
from slotwise.loading.splits import SplitFinder
from slotwise.operations.checking import corpora_to_check
from slotwise.settings.file import settings_for
from tests.lint.checking import numbered
from tests.support import write

FILMS = numbered("# a { GENRE horror } movie -> find", 40) + numbered("# rate it -> rate", 40)
FLIGHTS = numbered("# to { CITY rome } -> book", 40) + numbered("# cancel it -> cancel", 40)
RASA = "nlu:\n- intent: {}\n  examples: |\n    - {}\n"


def corpora(folder, *paths):
    checked = corpora_to_check(paths or ["."], ReadOptions())
    return [[doc.source.location.relative_to(folder).as_posix() for doc in c.dataset.documents] for c in checked]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.nlu": FILMS, "b.nlu": "one more -> other\n"}, [["a.nlu", "b.nlu"]]),
        ({"a.nlu": FILMS, "b.nlu": FLIGHTS}, [["a.nlu"], ["b.nlu"]]),
        ({"a/x.nlu": FILMS, "b/x.nlu": FILMS.replace("n", "m", 1)}, [["a/x.nlu"], ["b/x.nlu"]]),
        ({"a.nlu": FILMS, "a.old.nlu": FILMS + "x\n"}, [["a.nlu"], ["a.old.nlu"]]),
        ({"a.nlu": FILMS, "b.nlu": FILMS.replace("-> rate", "-> score")}, [["a.nlu", "b.nlu"]]),
        ({"a.nlu": FILMS + "help -> a\n", "b.nlu": FLIGHTS + "Help! -> b\n"}, [["a.nlu", "b.nlu"]]),
        ({"a.nlu": FILMS * 30 + "help -> a\n", "b.nlu": FLIGHTS + "help -> b\n"}, [["a.nlu", "b.nlu"]]),
        ({"a.nlu": FILMS, "test.nlu": FLIGHTS}, [["a.nlu", "test.nlu"]]),
        ({"a.nlu": FILMS, "held/test.nlu": FLIGHTS}, [["a.nlu", "held/test.nlu"]]),
        ({"d/a.nlu": FILMS, "e/test.nlu": FILMS}, [["d/a.nlu", "e/test.nlu"]]),
        ({"a.nlu": FILMS, "s/train.nlu": "x -> find", "s/test.nlu": "y"}, [["a.nlu"], ["s/test.nlu", "s/train.nlu"]]),
        ({"a.csv": "text,intent\nhi there,greet\n", "a.nlu": "hi there -> greet\n"}, [["a.csv"], ["a.nlu"]]),
        ({"d/train/a.nlu": FILMS, "d/test/a.nlu": FILMS}, [["d/test/a.nlu", "d/train/a.nlu"]]),
        ({"a.nlu": FILMS, "more/b.nlu": "x -> find\n"}, [["a.nlu", "more/b.nlu"]]),
        ({"a.nlu": "x -> book\n", "sets/b.nlu": FLIGHTS}, [["a.nlu"], ["sets/b.nlu"]]),
        ({"go/x.nlu": "a -> go\n", "stay/x.nlu": "b -> stay\n"}, [["go/x.nlu", "stay/x.nlu"]]),
        (
            {
                "bot/domain.yml": "intents: [a, b]\n",
                "bot/x/a.yml": RASA.format("a", "1"),
                "bot/y/b.yml": RASA.format("b", "2"),
            },
            [["bot/x/a.yml", "bot/y/b.yml"]],
        ),
    ],
)
def test_files_form_a_corpus_only_if_they_belong_together(folder, files, expected):
    write(folder, files)
    assert corpora(folder) == expected


def test_files_named_together_are_one_corpus(folder):
    write(folder, {"a/x.nlu": FILMS, "b/y.nlu": "x -> find\n"})
    assert corpora(folder, "a/x.nlu", "b/y.nlu") == [["a/x.nlu", "b/y.nlu"]]


def test_ignored_hidden_and_foreign_files_are_left_alone(folder):
    names = ["a.nlu", "keep.tmp.nlu", "x.tmp.nlu", "out/a.nlu", ".cache/a.nlu", "old/a.nlu", "node_modules/a.nlu"]
    write(folder, dict.fromkeys(names, "a -> x\n"))
    write(folder, {".gitignore": "out/\n*.tmp.nlu\n!keep.tmp.nlu\n", "slotwise.toml": 'exclude = ["old"]'})
    write(
        folder,
        {"ci.yml": "jobs: {}\n", "package.json": "{}", "README.md": "## Title\n- item\n", "notes.txt": "a -> b\n"},
    )
    assert [source.path.name for source in find_inputs(["."]).sources] == ["a.nlu", "keep.tmp.nlu"]
    assert len(find_inputs(["out"]).sources) == len(find_inputs(["x.tmp.nlu"]).sources) == 1


def test_a_line_that_git_passes_over_is_passed_over(folder):
    write(folder, {"a.nlu": "a\n", "b.nlu": "b\n", ".gitignore": "bin\\\n!\n[z-a]\nb.nlu\n"})
    assert corpora(folder) == [["a.nlu"]]


def test_ignored_data_is_pointed_out_and_read_if_the_settings_name_it(folder):
    write(folder, {"data/a.nlu": "a\n", "data/old.nlu": "b\n", ".gitignore": "data/\n"})
    with pytest.raises(SlotwiseError, match=r"data was not read\. `\.gitignore` hides it"):
        find_inputs(["."])
    write(folder, {"slotwise.toml": 'exclude = ["old.nlu"]\n[[corpus]]\ninclude = ["data/*.nlu", "data/old.nlu"]'})
    assert corpora(folder) == [["data/a.nlu"]]


def test_only_our_own_files_are_skipped_for_their_name(folder):
    names = ["slotwise-data/slotwise-a.json", "slotwise-accepted.jsonl", "model/slotwise-model.json"]
    write(folder, dict.fromkeys(names, '[{"text": "hi", "intent": "a"}]'))
    assert [source.path.name for source in find_inputs(["."]).sources] == ["slotwise-a.json"]


def test_standard_input_has_the_working_folders_settings_no_split_and_no_edits(folder):
    write(folder, {"slotwise.toml": ""})
    (source,) = find_inputs(["-"], ReadOptions("nlu")).sources
    assert (source.settings.path, source.named_split, source.is_editable) == (folder / "slotwise.toml", None, False)


def test_settings_name_corpora_splits_fields_and_a_schema(folder, slotwise):
    settings = """
    [[tool.slotwise.corpus]]
    name = "bot"
    train = ["a/*.nlu"]
    test = ["b/held.jsonl"]
    fields = { text = "said", intent = "meant" }
    [tool.slotwise.schema]
    intents = ["go"]
    [tool.slotwise.lint.rules.leak]
    severity = "error"
    """
    held = '{"said": "Go on!", "meant": "og"}\n'
    write(folder, {"pyproject.toml": settings, "a/x.nlu": "go on -> go\n", "b/held.jsonl": held, "c/other.nlu": "{\n"})
    assert corpora(folder) == [["a/x.nlu", "b/held.jsonl"]]
    # One file of a named corpus is checked against all of it.
    found = json.loads(slotwise("check", "b/held.jsonl", "--select", "leak,unknown-label", "--format", "json").stdout)
    assert sorted((item["rule"], item["severity"]) for item in found) == [("leak", "error"), ("unknown-label", "error")]


def test_a_rasa_domain_is_the_schema(folder, slotwise):
    write(folder, {"domain.yml": "intents:\n- greet\n", "data/nlu.yml": RASA.format("gret", "hi")})
    assert "`gret` is not in domain.yml. Did you mean `greet`?" in slotwise("check").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exclude = ['drafts\\']", "`drafts\\` is not a pattern"),
        ("exclude = [\n", ":1: This is not valid TOML: invalid value."),
        ("\n[lint]\nselect = all\n\n", ":3: This is not valid TOML: invalid value."),
        ("# selct\n[lint]\nselct = []", ":3: Unknown key `lint.selct`. Did you mean `select`?"),
        ("[editor]\nlint_on = 'save'", ":2: Unknown key `editor.lint_on`. Did you mean `lint-on`?"),
        ("ignore = []", ":1: Unknown key `ignore`. It belongs in `lint`."),
        ("[lint]\nexclude = []", ":2: Unknown key `lint.exclude`. It belongs at the top, above any table."),
        ('[lint]\nignore = [\n"duplicate",\n"leek",\n]', ":4: Unknown rule `leek`. Did you mean `leak`?"),
        ('[lint]\nignore = "leak"', ':2: `lint.ignore` must be a list in `[ ]`, not `"leak"`.'),
        ("[schema]\nintents = [\n404]", ":3: Each item of `schema.intents` must be a string, not `404`."),
        ("[editor]\nmax-diagnostics = 0", ":2: `editor.max-diagnostics` must be a whole number that is at least 1"),
        (
            '[lint.rules.all]\nseverity = "hint"\n[lint.rules.leak]\nseverity = "warn"',
            ":4: `lint.rules.leak.severity` must",
        ),
        ('[model]\nkind = "fats"', 'one of "fast", "transformer", not `"fats"`. Did you mean `fast`?'),
        ("\n[lint.rules.leek]", ":2: Unknown rule `leek`."),
        ('[[corpus]]\nformat = "csv"\n[[corpus]]\nformat = "csvv"', ":4: Unknown format `csvv`. Did you mean `csv`?"),
        ('[[corpus]]\nfields = { txt = "said" }', ":2: Unknown key `corpus.fields.txt`. Did you mean `text`?"),
        ('[corpus]\nname = "bot"', ":1: `corpus` is a list of tables."),
        ("[tool.slotwise]", ":1: Only `pyproject.toml` has"),
    ],
)
def test_bad_settings_name_the_place_and_the_cause(folder, text, message):
    write(folder, {"slotwise.toml": text})
    with pytest.raises(SlotwiseError) as caught:
        settings_for(folder)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("name", "sibling", "split"),
    [
        ("train.nlu", None, "train"),
        ("bot.dev.conll", None, "dev"),
        ("TestData.csv", None, "test"),
        ("validation/a.nlu", None, "dev"),
        ("test/train_tickets.csv", None, "test"),
        ("testset/csv/a.csv", "trainset/a.csv", "test"),
        ("test/train.nlu", "test/test.nlu", "train"),
        ("engtest.bio", "engtrain.bio", "test"),
        ("validate_Play.json", "train_Play_full.json", "dev"),
        ("latest.nlu", None, None),
        ("test_drive.yml", "greet.yml", None),
        ("test/fixtures/a.nlu", None, None),
    ],
)
def test_a_split_is_told_from_the_name(folder, name, sibling, split):
    write(folder, dict.fromkeys(filter(None, [name, sibling]), ""))
    assert SplitFinder().split_of(folder / name) == split


def test_bad_settings_in_a_shared_file_are_found_in_their_own_table(folder):
    write(folder, {"pyproject.toml": "[tool.other]\r\nselect = 1\r\n[tool.slotwise.lint]\r\nselect = 1\r\n"})
    with pytest.raises(SlotwiseError, match=r"pyproject\.toml:4: `lint\.select` must be a list"):
        settings_for(folder)


def test_splits_made_from_a_rasa_project_do_not_repeat_its_data(folder):
    names = ["data/nlu.yml", "tests/test.yml", "train_test_split/test_data.yml", "train_test_split/training_data.yml"]
    write(folder, dict.fromkeys(names, RASA.format("a", "1")) | {"domain.yml": "intents: [a]\n"})
    assert corpora(folder) == [names[:2]]
    assert corpora(folder, "train_test_split") == [names[2:]]
