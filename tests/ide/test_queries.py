from hypothesis import given

from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Slot
from slotwise.ide.diagnostics import diagnostics
from slotwise.ide.hover import statistics
from slotwise.ide.queries import answer, lenses
from slotwise.ide.references import references
from slotwise.query.search import search
from slotwise.syntax.blanks import blank_in_line, blank_in_query
from slotwise.syntax.printer import intent_query, slot_query
from slotwise.text.ranges import Position
from tests.support import names, texts

FILES = """
=== a.nlu
fly to {CITY rome} -> book
rain in { CITY oslo } -> weather
=== q.nluq
# Saved queries
{ CITY * }‸
"rain" -> wether
{ CITY
"""


def test_a_query_file_has_diagnostics_lenses_and_references(scene):
    shown = scene(FILES)
    workspace, path, _ = shown.cursor
    unknown, broken = diagnostics(workspace, path).shown
    assert (shown.text_at(unknown.range), unknown.message) == (
        "wether",
        "No sample has the intent `wether`. Did you mean `weather`?",
    )
    assert (broken.rule, broken.range.start) == ("syntax-error", (3, 6))
    assert [(lens.range.start.line, lens.title) for lens in lenses(workspace, path)] == [
        (1, "2 matches"),
        (2, "0 matches"),
    ]
    assert shown.places(references(*shown.cursor).places) == ["a.nlu:1 rome", "a.nlu:2 oslo"]


def test_a_query_sees_an_unsaved_line_and_previews_it(scene):
    shown = scene("fly home\n")
    shown.workspace.edit(shown.selection.path, Position(1, 0), Position(1, 0), "go to {CITY rome}")
    (match,) = answer([shown.corpus], '"to { CITY * }"').previews(10)
    assert (shown.text_at(match.range), match.text, match.highlights) == (
        "to {CITY rome",
        "go to { CITY rome }",
        [(3, 17)],
    )


def test_a_limit_holds_over_several_corpora(scene):
    workspace = scene("=== x/a.nlu\na\nb\n=== y/a.nlu\nc\nd\n").workspace
    found = answer(workspace.corpora, "* limit:3")
    assert (len(workspace.corpora), found.total, [lines for _, lines in found.lines(10)]) == (2, 3, [[0, 1], [0]])


def test_a_sort_holds_over_several_corpora(scene):
    corpora = scene("=== x/a.nlu\nd\nb b\n=== y/a.nlu\nc c c\na\n").workspace.corpora
    assert [match.text for match in answer(corpora, "* sortby:length limit:2").previews(10)] == ["c c c", "b b"]
    assert [match.text for match in answer(corpora, "* sortby:alpha").previews(3)] == ["a", "b b", "c c c"]


def test_a_query_file_is_about_the_corpora_beside_it(scene):
    workspace, path, _ = scene("=== x/q.nluq\n*\n=== x/a.nlu\na\n=== y/a.nlu\nc\nd\n").cursor
    assert [lens.title for lens in lenses(workspace, path)] == ["1 match"]


def test_statistics_are_of_the_corpus_as_it_was_when_asked(scene):
    shown = scene("fly to { CITY rome } -> book\n")
    index = shown.corpus.index.snapshot()
    shown.workspace.edit(shown.selection.path, Position(0, 0), Position(1, 0), "{ NEW x } -> other\n")
    assert "\nCITY      1        1       1\n" in statistics(index, "a")
    assert "1 (100%)  rome" in statistics(index, "a", slot="city")
    assert "## Key words" in statistics(index, "a", intent="book")


@given(names)
def test_any_name_has_a_query_that_finds_it(name):
    index = Index.of([Sample("a", (name,), (Slot(name, 0, 1),)), Sample("b")])
    assert search(index, slot_query(name)).rows.tolist() == search(index, intent_query(name)).rows.tolist() == [0]


@given(texts, texts)
def test_what_is_completed_always_touches_the_cursor(before, after):
    before, after = (text.replace("\n", "").replace("\r", "") for text in (before, after))
    for blank in filter(None, (find(before + after, len(before)) for find in (blank_in_line, blank_in_query))):
        assert blank.start <= len(before) <= blank.end <= len(before + after)
