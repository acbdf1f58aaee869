import json

import pytest

from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Scope
from slotwise.errors import SlotwiseError
from slotwise.query.checks import query_warnings
from slotwise.query.fields import field_names
from slotwise.query.renaming import renamed_query
from slotwise.query.rewrite import literals, parse_replacement, rewrite
from slotwise.query.search import group_counts, search
from slotwise.syntax.blanks import blank_in_query
from slotwise.syntax.highlighting import query_pieces
from slotwise.syntax.printer import query_field
from slotwise.syntax.query import parse_query
from tests.support import write

SAMPLES = [
    Sample(
        "to oslo",
        ("book",),
        id="a7",
        meta={"annotator": "Mia K", "language": "de-DE", "judgments": [{"score": 2}, {"score": "10"}], "ok": True},
    ),
    Sample("to rome", ("book",), id=7, meta={"annotator": "Ola", "Created by": "*", "a.b": 0, "day": "2024-05-03"}),
    Sample(
        "and in oslo",
        ("weather",),
        id="007",
        meta={"annotator": "", "key": 12345678901234567891},
        context=[{"role": "user", "text": "Hello.\nAny rain today?"}],
        calls=[{"name": "weather", "arguments": {"city": "Oslo", "days": 2}}],
    ),
    Sample("hello"),
]


@pytest.fixture
def index():
    index = Index()
    index.add(SAMPLES, 0, range(4), ["train", "train", "test", None], [Scope("de"), Scope("no"), Scope(), Scope()])
    return index


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("@annotator", [0, 1]),
        ("not @annotator", [2, 3]),
        ("@ANNOTATOR == “mia k”", [0]),
        ('@annotator != "Mia K"', [1, 2, 3]),
        ('@annotator = "mia *"', [0]),
        ("@annotator = mia", []),
        ("@id = a7*", [0]),
        ("@id = 7", [1, 2]),
        ('@id = "007"', [2]),
        ("@id = r'\\d+'", [1, 2]),
        ("@key = 12345678901234567890", []),
        ("@judgments.score >= 3", [0]),
        ("@judgments.score != 2", [1, 2, 3]),
        ("@day > 2024-05", [1]),
        ("@ok = true", [0]),
        ("@a.b = 0", [1]),
        ('@"created by" = \\*', [1]),
        ("@language = de and @language = de-de", [0]),
        ("@language = no", [1]),
        ("@meta.language", [0]),
        ("@split != train", [2, 3]),
        ("@context.text = *rain*", [2]),
        ("@context = r'.*rain.*'", [2]),
        ("@calls.arguments.days < 2.5 and @calls = weather", [2]),
        ('"oslo" and @split=train->book', [0]),
        ("@id limit:1", [0]),
    ],
)
def test_a_filter_finds(index, query, rows):
    assert search(index, query).rows.tolist() == rows
    assert search(Index.restored(*index.stored()), query).rows.tolist() == rows


@pytest.mark.parametrize(
    ("query", "blamed", "ending"),
    [
        ("@anotator = Ola", "@anotator", "Did you mean `@annotator`?"),
        ("@judgments.scor", "@judgments.scor", "Did you mean `@judgments.score`?"),
        ("@created_by", "@created_by", 'Did you mean `@"Created by"`?'),
        ("@annotator != Mia", "Mia", "Did you mean `Mia K`?"),
        ("-> book and @id = 7", "@id = 7", "put it before the `->`."),
    ],
)
def test_a_slip_gets_a_warning(index, query, blamed, ending):
    (warning,) = query_warnings(parse_query(query), [], ["book"], [index])
    assert query[slice(*warning.columns)] == blamed
    assert warning.message.endswith(ending)


def test_every_offered_name_finds_samples(index):
    assert {"id", "split", "judgments.score", "Created by", "calls.arguments.city"} < field_names(index)
    for name in field_names(index):
        assert not query_warnings(parse_query(query_field(name)), [], [], [index])


def test_counting_by_a_field(index):
    everything = search(index, "*")
    assert group_counts(everything, "@language") == {"de": 1, "no": 1, "(none)": 2}
    assert group_counts(search(index, "-> book"), "@judgments.score") == {"2": 1, "10": 1, "(none)": 1}
    with pytest.raises(SlotwiseError, match="Did you mean `@annotator`"):
        group_counts(everything, "@anotator")


def test_in_a_rewrite_a_field_only_filters(index):
    matches = search(index, '@id = a7 and "oslo"')
    (new,) = rewrite(matches, parse_replacement("{ city * }")).changes.values()
    assert (list(map(new.slot_text, new.slots)), new.details) == (["oslo"], SAMPLES[0].details)
    assert literals(matches.query) == ["oslo"]
    assert literals(parse_query('@id or "oslo"')) == []
    assert list(rewrite(search(index, "@split = test"), parse_replacement("-> other")).changes) == [2]


def test_a_rename_leaves_fields_alone():
    assert renamed_query("@city = city and { city * }", "slot", {"city": "town"}, []) == (
        "@city = city and { town * }",
        [],
    )
    assert renamed_query('@a = "a" -> a', "intent", {"a": "b"}, []) == ('@a = "a" -> b', [])


def test_editors_colour_and_complete_fields():
    assert [piece.role for piece in query_pieces('@id = "a b"')] == ["attribute", "mark", "value"]
    assert blank_in_query("not @", 5)[:3] == ("field", 4, 5)
    assert blank_in_query("(@an = x", 4)[:3] == ("field", 1, 4)
    assert blank_in_query('@id = "a', 8) is None


def test_the_commands_filter_on_the_split(folder, slotwise):
    write(folder, {"data/train.nlu": "a -> p\nb -> p\n", "data/test.nlu": "c -> p\n"})
    assert slotwise("query", "@split = test", "data").stdout == "data/test.nlu:1: c -> p\n"
    assert slotwise("query", "*", "data", "--group-by", "@split").stdout.split() == ["2", "train", "1", "test"]
    assert json.loads(slotwise("stats", "data", "--query", "@split = train", "--format", "json").stdout)["samples"] == 2
    assert "The fields are @split." in slotwise("query", "@annotator", "data").stderr


def test_a_rewrite_of_a_file_follows_its_records_fields(folder, slotwise):
    records = [{"id": n, "text": "to oslo", "intents": ["book"], "annotator": name} for n, name in enumerate("ab")]
    write(folder, {"a.jsonl": "".join(json.dumps(record) + "\n" for record in records)})
    assert slotwise("rewrite", "@annotator = B", "-> travel", "a.jsonl", "--write").exit_code == 0
    written = list(map(json.loads, (folder / "a.jsonl").read_text().splitlines()))
    assert written == [records[0], records[1] | {"intents": ["travel"]}]
