import pytest

from slotwise.corpus.schema import Schema
from slotwise.lint.options import RuleOptions
from slotwise.syntax.printer import print_line
from tests.lint.checking import brief, check, numbered

MOVIES = numbered("# wants a { GENRE horror } movie -> find", 20)
TRIPS = numbered("# go from { SRC rome } to { DST oslo } -> go", 30) + numbered(
    "# go from { SRC oslo } to { DST rome } -> go", 30
)


def test_a_finding_has_its_span_counts_example_and_fix():
    (finding,) = check(MOVIES + "😀 a { GENRE horror movie } -> find\n")
    assert (finding.range.start, finding.range.end) == ((20, 12), (20, 24))
    assert finding.message == (
        "“movie” is inside `GENRE` here, but just outside it in all 20 other samples."
        " Compare: n0 wants a { GENRE horror } movie -> find"
    )
    assert finding.related[0][0].start.line == 0
    assert (finding.fix.safe, print_line(finding.fix.sample)) == (False, "😀 a { GENRE horror } movie -> find")


def test_a_fix_keeps_attributes():
    text = numbered("# to { CITY new york } -> go", 9) + "to new { CITY(role=to) york } -> go\n"
    assert print_line(check(text)[0].fix.sample) == "to { CITY(role=to) new york } -> go"


def test_several_words_outside_a_slot_are_one_finding():
    text = numbered("# call { TIME late in the day } -> x", 9) + "call late in the { TIME day } -> x\n"
    assert [print_line(finding.fix.sample) for finding in check(text)] == ["call { TIME late in the day } -> x"]


def test_rules_work_on_text_without_spaces():
    text = numbered("#{ date 明天 }去{ city 杭州 }吗 -> go", 9) + "{ date 明天 }去杭州吗 -> go\n"
    assert [print_line(finding.fix.sample) for finding in check(text)] == ["{ date 明天 }去{ city 杭州 }吗 -> go"]


def test_weak_evidence_is_no_warning():
    two = numbered("# to { CITY rome } now -> go", 2)
    assert check(two + "fly to rome now -> go\n") == []
    five = numbered("# to { CITY rome } now -> go", 5)
    assert brief(check(five + "see { CITY lima } -> go\nsee rome today -> go\n")) == [(7, "missing-slot", "info")]


def test_a_narrow_context_overrules_a_wide_one():
    text = numbered("# on { MONTH may } first -> x", 60) + numbered("may i # -> x", 3)
    assert check(text, "slots") == []


def test_a_title_that_is_an_everyday_phrase_is_left_alone():
    text = numbered("i wish to see { TITLE # } -> x", 20) + "let me see { TITLE i wish } -> x\n"
    assert all(severity != "warning" for *_, severity in brief(check(text)))


def test_a_role_that_hangs_on_a_distant_word_is_left_alone():
    text = "".join(numbered(f"# leave at {{ DEPART {hour} }} -> x", 12) for hour in range(1, 7))
    text += "".join(f"arrive early at {{ ARRIVE {hour} }} -> x\n" for hour in range(1, 7))
    assert check(text, "slots") == []


def test_swapped_roles_are_one_finding():
    assert brief(check(TRIPS + "fly from { DST rome } to { SRC oslo } -> go\n")) == [(61, "swapped-labels", "warning")]


def test_a_near_even_split_is_one_finding():
    text = MOVIES + numbered("# needs a { GENRE horror movie } -> find", 15)
    (finding,) = check(text)
    assert (finding.rule, finding.range.start.line) == ("mixed-convention", 20)
    assert "inside `GENRE` in 15 samples, as here, and just outside it in 20" in finding.message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hi -> a\nhi! -> b\nHi -> c\n", [(1, "warning"), (3, "warning")]),
        ("hi -> a, b\nhi -> b, a\n", []),
        ("2+2 -> add\n2-2 -> subtract\n-5 -> cold\n5 -> warm\n", []),
        ("what's up -> a\nwhats up -> b\n", [(2, "warning")]),
        ("👍 -> yes\n👎 -> no\n", []),
        ("set { S on } -> on\nset { S off } -> off\n", []),
        (numbered("to { C # } -> go", 5) + "to { C x } -> stay\n", [(6, "warning")]),
    ],
)
def test_conflicting_intents(text, expected):
    assert [(line, severity) for line, _, severity in brief(check(text, "conflicting-intents"))] == expected


def test_a_corpus_without_intents_misses_none():
    assert check("a\nb\nc -> x\n", "missing-intent") == []


@pytest.mark.parametrize(
    ("common", "rare", "is_twin"),
    [
        ("artist", "artsit", True),
        ("from_city", "fromCity", True),
        ("step1", "step2", False),
        ("on", "in", False),
        ("lang_c", "lang_c#", False),
    ],
)
def test_label_twins(common, rare, is_twin):
    assert bool(check(numbered(f"{{ {common} # }}", 9) + f"{{ {rare} x }}\n", "label-twin")) == is_twin


def test_the_schema_limits_intents_and_their_slots():
    schema = Schema("s", frozenset({"faq", "go"}), None, {"go": frozenset({"A"})}, allows_subintents=True)
    text = "a -> faq/hours\n{ A x } { B y } -> go\nb -> go, og\n"
    assert [(f.range.start, f.message) for f in check(text, "unknown-label", schema=schema)] == [
        ((1, 10), "s does not let intent `go` use `B`."),
        ((2, 9), "The intent `og` is not in s."),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "{ DATE 3. Mai } passt",
        "1.5 litres please",
        "- 5 degrees",
        "is 2 < 3 or 4 > 1",
        "i'm sorry, i can't come",
        "here are my details: none",
        "می\u200cخواهم \u200fشما",
        "👩\u200d👧 quoi\u00a0?",
        "ไป\u200bที่",
    ],
)
def test_ordinary_text_is_no_leftover(line):
    assert check(line + "\n", "hygiene") == []


def test_leaks_name_both_places():
    train = "dim the lamp -> dim\nturn on the light in the hall -> on\nplay the next song on my list now -> play\n"
    test = "Dim the lamp. -> dim\nturn on the big light in the hall -> on\nplay the song on my list now -> play\n"
    found = check(
        {"train.nlu": train, "test.nlu": test + "please dim the lamp -> dim\ndim the big lamp -> dim\n"}, "leak"
    )
    assert brief(found) == [(1, "leak", "warning"), (2, "leak", "info"), (3, "leak", "info"), (4, "leak", "info")]
    assert [(f.range.path.name, f.related[0][0].path.name, f.related[0][0].start.line) for f in found] == [
        ("test.nlu", "train.nlu", line) for line in (0, 1, 2, 0)
    ]


@pytest.mark.parametrize("train", [{}, {"train.nlu": "hello -> greet\n"}])
def test_a_test_sample_leaks_from_dev_data_too(train):
    files = {"dev.nlu": "dim the lamp -> dim\n", "test.nlu": "dim the lamp -> dim\nplease dim the lamp -> dim\n"}
    found = check(train | files, "leak")
    assert brief(found) == [(1, "leak", "warning"), (2, "leak", "info")]
    assert {(f.range.path.name, f.related[0][0].path.name) for f in found} == {("test.nlu", "dev.nlu")}
    assert found[0].message.startswith("Dev data has this test sample too.")


def test_options_change_severity_and_sensitivity_and_allow_labels():
    text = MOVIES + "a { GENRE horror movie } -> find\n"

    def severities(**options):
        return [str(f.severity) for f in check(text, rules={"slot-boundary": RuleOptions(**options)})]

    assert severities(severity="error") == ["error"]
    assert severities(sensitivity=0.05) == ["info"]
    assert severities(allow=frozenset({"GENRE"})) == severities(allow=frozenset({"find"})) == []


@pytest.mark.parametrize("text", ["", "# only a comment\n", "->\n", "{ A }\n{ A }\n", "a\n", "} -> x\n"])
def test_degenerate_corpora_run(text):
    assert {rule for _, rule, _ in brief(check(text))} <= {"empty-text", "empty-slot", "syntax-error"}


def test_no_fix_removes_words_that_stand_as_a_label():
    assert [bool(f.fix) for f in check("to {city:Oslo}\nto { city Rome } { city }\n", "empty-slot")] == [False, True]


def test_shifted_offsets_are_not_trimmed():
    record = '{"text":"to Oslo now","intent":"a","entities":[{"start":4,"end":8,"entity":"city","value":"Oslo"}]}'
    assert [f.rule for f in check({"a.jsonl": record}, format="jsonl")] == ["offset-mismatch"]


def test_words_may_be_cut_where_that_is_common():
    assert check(numbered("{ city #서울 }에서 -> go", 9) + "{ city 부산 } -> go\n", "cut-word") == []


def test_a_name_that_the_schema_lacks_is_one_finding():
    (finding,) = check(numbered("# -> inform", 5), "unknown-label", schema=Schema("s", frozenset({"greet"})))
    assert finding.message == "The intent `inform` is not in s. It has 5 uses."


def test_swapped_labels_on_new_values_are_told_by_the_words_before():
    (finding,) = check(
        numbered("from { SRC a# } to { DST b# } -> go", 9) + "a seat from { DST x } to { SRC y } -> go\n"
    )
    assert (finding.rule, str(finding.severity)) == ("swapped-labels", "warning")
    assert "the first is `SRC` for all 9 other slots after “from”" in finding.message


def test_a_rule_keeps_what_wider_tables_set_and_it_does_not():
    text, wide = MOVIES + "a { GENRE horror movie } -> find\n", RuleOptions(severity="error")
    rules = {"all": wide, "slot-boundary": RuleOptions(allow=frozenset({"other"}))}
    assert [str(finding.severity) for finding in check(text, rules=rules)] == ["error"]
    assert check(text, rules=rules | {"slots": RuleOptions(allow=frozenset({"GENRE"}))}) == []
