import pytest

from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError
from tests.formats.reading import changed, faults, fixed, lines, opened
from tests.support import load, write


def bio(text, **fields):
    return opened("bio", text, **fields)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#\tO\n#tag\tB-topic\n", ["\\# { topic #tag }"]),
        ("# O\nto O\n", ["\\# to"]),
        ("O\t#\nB-x\tO\nO\ta\n", ["\\# { x O } a"]),
        ("# a note\nto O\n# another\nOslo B-city\n", ["to { city Oslo }"]),
        ("# only a comment\n\nhi O\n", ["hi"]),
        ("hi\tO\n\t\nho\tO\n \n\n\nha\tO", ["hi", "ho", "ha"]),
        ("New York\tB-city\nnow  O\nor\t\tO\n", ["{ city New York } now or"]),
        ("to\tO\n\xa0\tO\n", ["to \\\xa0"]),
        ('word;tag\n";";O\n"""";B-mark\n;\nhi;O\n', ['; { mark " }', "hi"]),
        ("My export\n\nToken\tTag\nOslo\tB-city\nnow\tO\n", ["{ city Oslo } now"]),
        ("a I-x\nb I-x\nc B-x\nd I-y\ne O\nf I-x\n", ["{ x a b } { x c } { y d } e { x f }"]),
        ("北 B-LOC\n京 M-LOC\n市 E-LOC\n好 S-ADJ\n", ["{ LOC 北 京 市 } { ADJ 好 }"]),
        ("# intent = C#\nhi O\n\n# Intents: a # b\nho O\n", ["hi -> C#", "ho -> a, b"]),
        ("hi O\nsay hello\n\nbye O\nsay goodbye\n", ["hi -> say hello", "bye -> say goodbye"]),
        ("# intent = ask\n1\tin\task\tO\n2\t1999\task\tB-year\n", ["in { year 1999 } -> ask"]),
        ("1999\tB-year\n\n2001\tB-year\n", ["{ year 1999 }", "{ year 2001 }"]),
    ],
)
def test_reads(text, expected):
    dataset = bio(text)
    assert (lines(dataset), faults(dataset)) == (expected, [])


def test_fields_name_columns_and_the_intent_comment():
    text = "# act = go\nto to B-PP O\nTowns town B-NP B-place\n"
    assert lines(bio(text, tokens="2", tags="3", intent="act")) == ["{ PP to } { NP town } -> go"]
    assert lines(bio("mot\tgenre\nOslo\tB-city\n", tokens="mot", tags="genre")) == ["{ city Oslo }"]


@pytest.mark.parametrize(
    ("text", "fault", "repaired"),
    [
        ("a B-x\nb O\nc I-x\n", ("tag-sequence", 3, "I-x"), "a B-x\nb O\nc B-x\n"),
        ("a B-x\nb I-y\n", ("tag-sequence", 2, "I-y"), "a B-x\nb B-y\n"),
        ("a S-x\nb S-x\nc B-y\nd I-y\n", ("tag-sequence", 4, "I-y"), "a S-x\nb S-x\nc B-y\nd E-y\n"),
        ("a\tO\nb\nc\tB-x\n", ("tag-count", 2, "b"), "a\tO\nb\tO\nc\tB-x\n"),
        ("a O\n#b\nc B-x\n", ("tag-count", 2, "#b"), "a O\n#b O\nc B-x\n"),
        ("a O\n O\nc B-x\n", ("tag-count", 2, " O"), "a O\nc B-x\n"),
        ("a O\nb 0\nc B-x\n", ("syntax-error", 2, "0"), "a O\nb O\nc B-x\n"),
    ],
)
def test_faults_and_their_fixes(text, fault, repaired):
    dataset = bio(text)
    assert faults(dataset) == [fault]
    assert fixed(dataset) == repaired


def test_only_a_fix_that_guesses_nothing_is_safe():
    problems = bio("a B-x\nb I-y\nc O\nd I-x\ne B-x\n").problems()
    assert [problem.fix.safe for problem in problems] == [False, True]


def test_a_bad_line_costs_its_sample_alone():
    dataset = bio("a O\n\nb city\nc B-x\n\nd e f O\ng O\n\nh B-x\n")
    assert lines(dataset) == ["a", "{ x h }"]
    assert faults(dataset) == [("syntax-error", 3, "city"), ("tag-count", 6, "d e f O")]


def test_edits_keep_the_scheme_and_the_other_columns():
    assert changed(bio("a X I-x\nb Y I-y\nc Z O\n"), "{ x a } { x b } c") == "a X I-x\nb Y B-x\nc Z O\n"
    assert changed(bio("a X U-x\nb Y O\nc Z U-x\n"), "{ x a b } new { x c }") == "a X B-x\nb Y L-x\nnew _ O\nc Z U-x\n"


def test_removal_keeps_a_comment_that_may_be_about_the_file():
    assert changed(bio("# Licence note\n# id = 1\na O\n\nb O\n"), None) == "# Licence note\nb O\n"


def test_a_slot_inside_a_word_is_refused_with_its_place():
    with pytest.raises(CannotEditError, match=r"a:3: .*whole words"):
        changed(bio("a O\n\nMia's O\n"), "{ name Mia }'s", 1)


def test_left_behind():
    dataset = bio("-DOCSTART- X O\n\n# note\n# intent = a\n# X O\nhi X B-x\n")
    assert dataset.documents[0].reader.left_behind() == {"comment": 1, "document start": 1, "extra column": 1}


def test_other_text_is_not_taken_for_columns(folder):
    write(folder, {"notes.txt": "Type O\nblood is common.\nAsk for it\nat the desk\n", "requirements.txt": "a==1\nb\n"})
    with pytest.raises(SlotwiseError, match="no corpus files"):
        load(folder)
    write(folder, {"a.csv": "text,intent\nmy ticket,e_ticket\nmy mail,e_mail\n", "b.tsv": "to\tO\nOslo\tB-city\n"})
    assert [document.source.format.name for document in load(folder).documents] == ["csv", "bio"]
