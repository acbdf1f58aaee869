import csv
import json
import random

import pytest

from slotwise.query import functions
from slotwise.query.checks import query_warnings
from slotwise.query.search import search
from slotwise.syntax.query import parse_query
from slotwise.syntax.query_errors import QueryError
from tests.support import in_memory, load, write

CORPUS = """\
To { city Paris }? -> book
open { NAME Mia }’s file -> file/open
{ date 明天 }去{ city 杭州 } -> book
pay { AMOUNT $80 } and { AMOUNT 5 euros } -> pay, Big Spender
a a a { to.city(role=To, group=1) Zürich } a
lubuntu { VERSION 12.04 } 5 * 3 { EMPTY }
"""


def lines(query, text=CORPUS):
    index = in_memory(text).index
    return (index.by_row.line[search(index, query).rows] + 1).tolist()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("*", [1, 2, 3, 4, 5, 6]),
        ('"paris"', [1]),
        ('"mia\'s"', [2]),
        ('"去杭州"', [3]),
        ('"{ date * }去"', [3]),
        ('"80"', []),
        ("“$80” and ∼“euro”", [4]),
        ("{ *.city * }", [5]),
        ("{ AMOUNT 5 euros }", [4]),
        ('{ * not "paris" and (r\'\\w+\' or "$80") }', [2, 3, 4, 5]),
        ("r'\\bZÜR'", [5]),
        ("r’a ’ = 3", [5]),
        ('"a a" = 1', [5]),
        ('"a" = 4', [5]),
        ('"a * a" = 2', [5]),
        ("{ AMOUNT * } = 0 -> book", [1, 3]),
        ('~"ubuntu { VERSION * }"', [6]),
        ('~"12.05"', []),
        ('"5 \\* 3"', [6]),
        ('{ EMPTY "" }', [6]),
        ('"^ a * a $"', [5]),
        ("-> big spender", [4]),
        ("* -> file/*", [2]),
        ("* -> not *", [5, 6]),
        ("* -> not (book or pay) and file/open", [2]),
        ("* sortby:slots limit:2", [3, 4]),
        ("* -> book or pay sortby:alpha", [4, 1, 3]),
        ("* -> book or pay SORTBY:alpha:desc", [3, 1, 4]),
        ("* limit:0", []),
        ('{ *(role=to, group="1") * }', [5]),
        ('"a { *(role=*) zürich }" or { city(role=to) * }', [5]),
        ("* -> pay, big spender", [4]),
    ],
)
def test_a_query_finds(query, expected):
    assert lines(query) == expected


@pytest.mark.parametrize(
    ("query", "blamed", "message"),
    [
        ("hello", "hello", "Words go in double quotes"),
        ("[Oslo](city)", "[Oslo](city)", 'Write a slot as { city "Oslo" }'),
        ('"é" and', "", 'Expected a "string", a { SLOT * }'),
        ('"open', "", 'a closing `"`'),
        ("{ A * ", "", "`}`"),
        ("{ A }", "}", 'Expected a "string"'),
        ('"a" > x', "x", "a number"),
        ('"a" "b"', '"b"', "`and`"),
        ('("a"', "", "`)`"),
        ("* ->", "", "an intent"),
        ("* sortby:lenght", "lenght", "Did you mean `length`?"),
        ("{ A r'(a' }", "r'(a'", "unclosed group"),
        ("r'(a)\\1'", "r'(a)\\1'", "backreferences are not supported"),
        ('"a $ b"', "$", "can only stand at the end"),
        ('{ A "{ B * }" }', "{ B * }", "inside another slot"),
        ("", "", "empty"),
        ("language = de", "language", "write `@language`"),
        ("@annotator = Mia K", "K", "goes in double quotes"),
        ("@annotator = 'Mia'", "'Mia'", "goes in double quotes"),
        ("@language = de,en", ",en", "goes in double quotes"),
        ("@language =", "", "a value"),
        ("@id = r'a", "'a", "double quotes"),
        ("@id > a*", "a*", "Use `=` or `!=`"),
        ("@id = r'(a'", "r'(a'", "unclosed group"),
        ('@""', '@""', "name of a field"),
    ],
)
def test_a_bad_query_says_where_and_why(query, blamed, message):
    with pytest.raises(QueryError) as caught:
        lines(query)
    start, end = caught.value.remark.columns
    assert (query[start:end], blamed or start) == (blamed, blamed or len(query))
    assert message in caught.value.remark.message


def test_and_between_bare_words_is_a_word_of_the_value():
    text = "{ G rock and roll }\n{ G rock or roll }\n{ G rock }\n"
    assert lines("{ G rock and roll }", text) == [1]
    assert lines("{ G rock * and * roll }", text) == [1, 2]
    assert lines("{ G rock and not roll }", text) == lines("{ G rock or roll }", text) == [3]


def test_the_name_of_a_family_is_offered_as_a_pattern():
    label, intent = query_warnings(parse_query("{ from * } -> FAQ"), ["from.city"], ["faq/ee", "faq/hours"], [])
    assert label.message.endswith("Did you mean `from.*`?")
    assert intent.message.endswith("Did you mean `FAQ/*`?")


def test_limits_refuse_and_hard_patterns_finish():
    with pytest.raises(QueryError, match="more than 100 levels"):
        lines("(" * 5000 + "*" + ")" * 5000)
    assert lines(" or ".join(['"paris"'] * 1500)) == [1]
    long = "a " * 3000 + "!"
    assert lines("r'^(a+ ?)+$'", long) == []
    assert lines('"' + "a * " * 200 + 'b"', long) == []


def test_random_input_is_a_query_or_a_query_error():
    generator = random.Random(0)
    pieces = [
        *'"{}()*~^$\\é\0',
        " ",
        " ",
        "r'",
        "'",
        "a",
        "->",
        "not",
        "or",
        ">",
        "1",
        "limit:",
        "sortby:",
        "#",
        "@",
        "=",
    ]
    index, ran = in_memory(CORPUS).index, 0
    for _ in range(3000):
        query = "".join(generator.choices(pieces, k=generator.randint(1, 6)))
        try:
            ran += len(search(index, query)) >= 0
        except QueryError as error:
            assert 0 <= error.remark.columns[0] <= error.remark.columns[1] <= len(query)
    assert ran > 10


def test_highlights_are_ranges_of_the_text():
    index = in_memory("cafe\u0301 to { A Oslo } or { A Rome }").index
    matches = search(index, 'r\'café\' and "to { A * }" and { A "rome" } and not "x"')
    assert [index.texts[0][start:end] for start, end in matches.highlights(0)] == ["cafe\u0301", "to Oslo", "Rome"]


def test_users_register_their_own_functions(monkeypatch):
    monkeypatch.setattr(functions, "_similarity", None)
    monkeypatch.setitem(functions.SORT_KEYS, "intents", None)
    functions.register_similarity(lambda wanted, token: token.startswith(wanted))
    functions.register_sort("intents", lambda sample: len(sample.intents))
    assert lines('~"pa" sortby:intents') == [4, 1]


def test_the_papers_queries(cases):
    text = (cases / "figure5.nlu").read_text()
    with (cases / "figure5-queries.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            assert ",".join(map(str, lines(row["query"], text))) == row["lines"], row["query"]


@pytest.mark.parametrize(
    ("corpus", "query", "count"),
    [
        ("atis/train", "{ FROMLOC.CITY_NAME * } and { TOLOC.CITY_NAME * }", 3621),
        ("atis/train", '"from { FROMLOC.CITY_NAME * } to { TOLOC.CITY_NAME * }"', 2922),
        ("mit-movie/engtrain.bio", '"{ GENRE * } movie"', 1159),
        ("mit-movie/engtrain.bio", '{ GENRE "* movie" }', 25),
    ],
)
def test_the_papers_counts(data, corpus, query, count):
    assert len(search(load(data / corpus).index, query)) == count


def test_the_command_prints_matches_in_each_form(folder, slotwise):
    write(folder, {"a.nlu": CORPUS})
    assert slotwise("query", '"paris"', "a.nlu").stdout == "a.nlu:1: To { city Paris }? -> book\n"
    assert slotwise("query", "-> book", "a.nlu", "--count").stdout == "2\n"
    assert json.loads(slotwise("query", '"paris"', "a.nlu", "--format", "json").stdout) == [
        {
            "text": "To Paris?",
            "intents": ["book"],
            "slots": [{"label": "city", "start": 3, "end": 8}],
            "path": "a.nlu",
            "line": 1,
        }
    ]
    assert slotwise("query", "*", "a.nlu", "--group-by", "intent").stdout.split()[:2] == ["2", "book"]
    assert slotwise("query", "*", "a.nlu", "--group-by", "slot:CITY").stdout.split() == ["1", "paris", "1", "杭州"]
    rows = slotwise("query", "{ AMOUNT * }", "a.nlu", "--format", "concordance").stdout.splitlines()
    assert (rows[0][41:44], rows[1][41:48]) == ("$80", "5 euros")


def test_the_commands_exit_status_and_warnings(folder, slotwise):
    write(folder, {"a.nlu": CORPUS})
    unknown = slotwise("query", "{ citty * }", "a.nlu")
    assert (unknown.exit_code, unknown.stdout) == (1, "")
    assert "Did you mean `city`?" in unknown.stderr
    bad = slotwise("query", '"a" andd', "a.nlu")
    assert bad.exit_code == 2
    assert "^" in bad.stderr
    assert slotwise("query", "*", "missing.nlu").exit_code == 2


def test_matches_are_highlighted_and_text_stays_text(folder, slotwise, monkeypatch):
    write(folder, {"a.nlu": "to { A Oslo } \x1b[2J\n"})
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "{ A \x1b[31m\x1b[1mOslo\x1b[0m } \\x1b[2J" in slotwise("query", '"oslo"', "a.nlu").stdout
