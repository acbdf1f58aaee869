import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slotwise.corpus.sample import Sample, Slot
from slotwise.syntax.grammars import unescape
from slotwise.syntax.line import MAX_LINE_LENGTH, Fault, line_columns, parse_line, parse_lines
from slotwise.syntax.printer import print_line, reprint_line
from tests.support import sample, samples

PIECES = [*'{}\\ab()=",#->\t é😀\0', " ", "->", "role", "{ A ", "{ A(", "\u2028", "\u3000"]
any_lines = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pay { AMOUNT 40 bucks } -> pay", Sample("pay 40 bucks", ("pay",), (Slot("AMOUNT", 4, 12),))),
        ("hi -> greeting ,  my balance? ", Sample("hi", ("greeting", "my balance?"))),
        ("{N Mia}'s {d 明天}去", Sample("Mia's 明天去", (), (Slot("N", 0, 3), Slot("d", 6, 8)))),
        ('{ c(role=from, value="O SL") Oslo }', Sample("Oslo", (), (Slot("c", 0, 4, "from", None, "O SL"),))),
        (r"#tag \{ x \} \-> y\nz -> a/b-c", Sample("#tag { x } -> y\nz", ("a/b-c",))),
        ("去{city\u3000杭州\xa0} ->\xa0go", Sample("去杭州", ("go",), (Slot("city", 1, 3),))),
        ("#{ A b }", Sample("#b", (), (Slot("A", 1, 2),))),
        ("{ A (x) y }", Sample("(x) y", (), (Slot("A", 0, 5),))),
        ("well--known-->x", Sample("well--known-", ("x",))),
        (r"open C:\temp", Sample(r"open C:\temp")),
        ("a\u2028b\x85c\fd", Sample("a\u2028b\x85c\fd")),
        ("# a comment { ->", None),
        ("#", None),
        (" \t", None),
    ],
)
def test_a_line_reads_as(line, expected):
    assert parse_line(line) == expected


@pytest.mark.parametrize(
    ("line", "blamed", "message"),
    [
        ("😀 to { CITY rome -> go", "{ CITY rome", "not closed"),
        ("to rome } -> go", "}", "has no `{` before it"),
        ("{ A x { B y } }", "{ A x", "inside another slot"),
        ("a { } b", "{ }", "no label"),
        ("a ->", "->", "Expected an intent"),
        ("a -> x,, y", ",", "each side"),
        ("a -> x -> y", "->", "only one"),
        ("a -> x { B y }", "{", "before the"),
        ("a \\", "\\", "Nothing follows this backslash"),
        ("{ A(rol=x) y }", "rol", "Did you mean `role`?"),
        ("{ A(role) y }", "role", "Expected an attribute"),
        ("{ A(role=x, role=z) y }", "role=z", "twice"),
        ("{ A(role=x y }", "(role=x y", "expected `)`"),
    ],
)
def test_a_fault_names_its_place_and_cause(line, blamed, message):
    fault = parse_line(line)
    assert line[fault.start : fault.end] == blamed
    assert message in fault.message


def test_a_huge_line_is_refused_alone():
    (_, fault), after = parse_lines(["x" * (MAX_LINE_LENGTH + 1), "fine"])
    assert "limit" in fault.message
    assert after == (1, Sample("fine"))


@settings(max_examples=500)
@given(samples())
def test_any_sample_survives_print_then_parse(original):
    line = print_line(original)
    assert not {"\n", "\r", "\0"} & set(line)
    assert parse_line(line) == original


@settings(max_examples=500)
@given(st.lists(any_lines, max_size=6))
def test_a_broken_line_affects_no_other(lines):
    alone = [(number, parse_line(line)) for number, line in enumerate(lines)]
    assert list(parse_lines(lines)) == [pair for pair in alone if pair[1] is not None]


@settings(max_examples=500)
@given(any_lines)
def test_columns_point_at_the_text(line):
    parsed = parse_line(line)
    if isinstance(parsed, Fault):
        assert 0 <= parsed.start < parsed.end <= len(line)
    elif parsed:
        starts, ends, *_ = line_columns(line)
        assert [unescape(line[start:end]) for start, end in zip(starts, ends, strict=True)] == list(parsed.text)


@given(samples(), samples())
def test_reprinting_gives_the_new_sample(old, other):
    new = old.replace(intents=other.intents, slots=tuple(s for s in other.slots if s.end <= len(old.text)))
    assert parse_line(reprint_line(print_line(old), old, new)) == new


def test_reprinting_keeps_the_authors_spacing():
    line = "  to {city  Rome} at {time 5 pm}   ->book ,ask  "
    new = sample("to { town Rome } at { time 5 } pm -> book, query")
    assert reprint_line(line, sample(line), new) == "  to {town  Rome} at { time 5 } pm   ->book ,query  "
