import pytest

from slotwise.errors import SlotwiseError
from slotwise.ide.formatting import colourer, formatter
from slotwise.ide.references import highlights, references
from slotwise.ide.rename import rename
from slotwise.ide.symbols import document_symbols, workspace_symbols

FILES = """
=== a.nlu
fly to { CITY rome } -> book
{CITY oslo} to { CITY Rome }->book
rain in rome -> weather
=== b.nlu
leave { TOWN lima } for { CITY rome } -> book
"""


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("CI‸TY", ["a.nlu:1 CITY", "a.nlu:2 CITY", "a.nlu:2 CITY", "b.nlu:1 CITY"]),
        ("bo‸ok", ["a.nlu:1 book", "a.nlu:2 book", "b.nlu:1 book"]),
        ("ro‸me", ["a.nlu:1 rome", "a.nlu:2 Rome", "a.nlu:3 rome", "b.nlu:1 rome"]),
    ],
)
def test_references_cross_files_and_highlights_do_not(scene, marked, expected):
    shown = scene(FILES.replace(marked.replace("‸", ""), marked, 1))
    assert shown.places(references(*shown.cursor).places) == expected
    assert shown.places(highlights(*shown.cursor)) == expected[:-1]


def test_a_heading_is_one_reference(scene):
    shown = scene("=== nlu.yml\nnlu:\n- intent: gre‸et\n  examples: |\n    - hi\n    - hello\n")
    assert shown.places(references(*shown.cursor).places) == ["nlu.yml:2 greet"]


def test_renaming_keeps_the_spacing_and_a_known_name_merges(scene):
    shown = scene(FILES)
    (change,) = rename(shown.workspace, shown.corpus.id, "slot", "CITY", "TOWN")
    assert change.message.startswith("Merged the slot `CITY` into `TOWN`")
    assert shown.apply(change) == [
        "fly to { TOWN rome } -> book",
        "{TOWN oslo} to { TOWN Rome }->book",
        "leave { TOWN lima } for { TOWN rome } -> book",
    ]


def test_an_empty_name_is_refused(scene):
    shown = scene(FILES)
    with pytest.raises(SlotwiseError, match="empty"):
        list(rename(shown.workspace, shown.corpus.id, "intent", "book", ""))


def test_symbols(scene):
    shown = scene(FILES)
    outline = document_symbols(shown.workspace, shown.path("a.nlu"))
    assert [(s.name, s.detail, s.range.start.line, s.range.end.line) for s in outline] == [
        ("book", "2 samples", 0, 1),
        ("weather", "1 sample", 2, 2),
        ("CITY", "3 spans", 0, 0),
    ]
    assert shown.places(symbol.first for _, symbol in workspace_symbols(shown.workspace, "tn")) == ["b.nlu:1 TOWN"]


def test_formatting_can_keep_to_some_lines(scene):
    shown = scene(FILES)
    assert formatter(shown.workspace, shown.path("a.nlu"), range(1))().other_edits == []
    assert formatter(shown.workspace, shown.path("a.nlu"), range(1, 2))().other_edits != []
    assert shown.apply(formatter(shown.workspace, shown.path("a.nlu"))()) == ["{ CITY oslo } to { CITY Rome } -> book"]


def test_yaml_keeps_its_own_outline_formatter_and_colours(scene):
    workspace, path, _ = scene("=== nlu.yml\nnlu:\n- intent: a\n  examples: |\n    -  hi   [x](y)\n").cursor
    assert path in workspace.by_path
    assert not (list(document_symbols(workspace, path)) or formatter(workspace, path) or colourer(workspace, path))


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        (
            "a.nlu",
            "😀 { A(role=b) c d } -> e, f",
            "mark:{ label:A attribute:(role=b) value:c d mark:} mark:-> intent:e mark:, intent:f",
        ),
        ("a.nlu", "to { A b", "mark:{ label:A"),
        ("a.nlu", "# note", "comment:# note"),
        ("a.nluq", "not “é *” > 1 -> a", "keyword:not mark:“ value:é mark:* mark:” mark:> number:1 mark:-> intent:a"),
        ("a.nluq", "{ A r'b' } sortby:alpha", "mark:{ label:A regex:r'b' mark:} keyword:sortby: attribute:alpha"),
    ],
)
def test_colours(scene, name, line, expected):
    workspace, path, _ = scene(f"=== {name}\n{line}\n").cursor
    assert " ".join(f"{role}:{line[start:end]}" for role, start, end in colourer(workspace, path)(line)) == expected
