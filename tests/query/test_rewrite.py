import pytest

from slotwise.query.rewrite import parse_replacement, rewrite
from slotwise.query.search import search
from slotwise.syntax.printer import print_line
from tests.support import in_memory, write


def rewritten(line, query, replacement):
    result = rewrite(search(in_memory(line).index, query), parse_replacement(replacement))
    return result.skipped.get(0) or print_line(result.changes[0])


@pytest.mark.parametrize(
    ("line", "query", "replacement", "expected"),
    [
        ("a { G scary Movie }!", '{ G "* movie" }', "{ G * } movie", "a { G scary } Movie!"),
        ("on Xubuntu { V 12.04 }", '~"ubuntu { V * }"', "{ V * }", "on { V Xubuntu 12.04 }"),
        ("{ A(role=r) x y } z", '"{ A * } z"', "{ * * }", "{ A(role=r) x y z }"),
        ("{ A x y z }", "{ A * }", "_ { A * }", "x { A y z }"),
        ("{ A(value=v) x } { A y }", "{ A * }", "{ B * }", '{ B(value="v") x } { B y }'),
        ("{ A x } y", "{ A * }", "{ A(role=to) * }", "{ A(role=to) x } y"),
        ("{ A x } { B y }", "{ A * } and { B * }", "*", "x { B y }"),
        ("to new york", '"new york"', "{ CITY * }", "to { CITY new york }"),
        ("call 555-0100 now", "r'\\d+-\\d+'", "{ PHONE * }", "call { PHONE 555-0100 } now"),
        ("{ A a b } { B c d }", '"{ A * } { B * }"', "{ B * } { A * }", "{ B a b } { A c d }"),
        ("{ A a } { C c } { B b }", '"{ A * } * { B * }"', "{ B * } * { A * }", "{ B a } { C c } { A b }"),
        ("{ A a } to { A b } now", '"{ A * } * now"', "{ B a } * now", "{ B a } to { A b } now"),
        ("x { A a } { A b } { A c }", '"x * { A * } $"', "* { B _ }", "x { A a } { A b } { B c }"),
        ("{ A a } { A b } { A c } x", '"^ { A * } * { A c } * x"', "*", "a { A b } c x"),
        ("{ A a }", '"a" or { A * }', "*", "a"),
        ("{ A a } { A b }", '"{ A * } { A * }"', "{ A * }", "{ A a b }"),
        ("{ A x } -> p", "* -> p", "-> q", "{ A x } -> q"),
        ("{ A x } -> p", '"x"', "-> *, q", "{ A x } -> p, q"),
        ("{ A x * }", "{ A * }", "{ A * } \\*", "{ A x } *"),
        ("去{ A 杭州市 }", "{ A * }", "{ A * }市", "去{ A 杭州 }市"),
        ("{ G movie }", '{ G "* movie" }', "{ G * } movie", "the replacement does not fit"),
        ("{ A x y }", "{ A * }", "{ A other }", "the replacement does not fit"),
        ("{ A x y z }", "{ A * }", "{ A * } { B * }", "the replacement fits in more than one way"),
        ("{ A paris hilton }", '"paris"', "{ CITY * }", "the match is only part of a `A` slot"),
    ],
)
def test_rewriting(line, query, replacement, expected):
    assert rewritten(line, query, replacement) == expected


def test_rewrite_previews_and_then_writes(folder, slotwise):
    original = "\ufeff# films\r\na {G scary movie}  ->find\r\n{G fun}\r\n".encode()
    write(folder, {"a.nlu": original})
    arguments = ("rewrite", '{ G "* movie" }', "{ G * } movie", "a.nlu")
    assert "+a { G scary } movie  ->find" in slotwise(*arguments).stdout
    assert (folder / "a.nlu").read_bytes() == original
    slotwise(*arguments, "--write")
    assert (folder / "a.nlu").read_bytes() == original.replace(b"{G scary movie}", b"{ G scary } movie")


def test_rename_merges_and_takes_the_exact_spelling(folder, slotwise):
    write(folder, {"a.nlu": "{City a} {city b} -> p, q\n"})
    assert "Spell it exactly" in slotwise("rename", "slot", "CITY", "x", "a.nlu").stderr
    slotwise("rename", "slot", "City", "city", "a.nlu", "--write")
    assert "merges" in slotwise("rename", "intent", "P", "q", "a.nlu", "--write").stderr
    assert (folder / "a.nlu").read_text() == "{city a} {city b} -> q\n"
    assert "Did you mean `city`?" in slotwise("rename", "slot", "citi", "x", "a.nlu").stderr


def test_one_rewrite_fixes_mit_movie(data, folder, slotwise):
    slotwise("convert", data / "mit-movie/engtrain.bio", "-o", "movie.nlu")
    result = slotwise("rewrite", '{ GENRE "* movie" }', "{ GENRE * } movie", "movie.nlu")
    changed = [line for line in result.stdout.splitlines()[2:] if line[0] in "+-"]
    assert len(changed) == 50
    assert all(("movie }" in line) == (line[0] == "-") for line in changed)
