"""Slips of the keyboard and of encodings: a comment after a sample, and mojibake."""

import pytest

from slotwise.corpus.sample import Sample
from slotwise.syntax.printer import print_line
from tests.lint.checking import check, fixed
from tests.support import in_memory, write


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("to Oslo -> book # note", "# note\nto Oslo -> book"),
        ("to { A b } -> go, book\t#ask Mia, later ", "# ask Mia, later\nto { A b } -> go, book"),
        ("to Oslo -> book, # note", "# note\nto Oslo -> book"),
        ("to Oslo -> # to do", "# to do\nto Oslo"),
    ],
)
def test_a_comment_after_a_sample_moves_above_it(line, mended):
    assert "A comment needs a line of its own" in check(line, "misread-markup")[0].message
    assert not in_memory(line.replace("->", " ->")).documents[0].reader.formatting()
    assert fixed(in_memory(line), "misread-markup") == mended


@pytest.mark.parametrize(
    "line", ["a # b -> C#", "a -> #general", "a -> item #1", r"a -> b \# c", print_line(Sample("a", ("b # c", "# d")))]
)
def test_a_hash_that_is_meant_is_left_alone(line):
    assert not check(line, "misread-markup")


@pytest.mark.parametrize(
    "text",
    ["un café", "CAFÉ", "it’s 5 €", "sí", "voilà tout", "dzień dobry", "привет", "去杭州", "ok 😀", "£5", "Éric"],
)
@pytest.mark.parametrize("encoding", ["cp1252", "latin-1"])
def test_mojibake_is_restored(folder, slotwise, text, encoding):
    garbled = "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in text.encode())
    write(folder, {"a.nlu": f"say {{ A {garbled} }} {{ B now }} -> say\n"})
    slotwise("check", "--fix", "--unsafe-fixes")
    assert (folder / "a.nlu").read_text("utf-8") == f"say {{ A {text} }} {{ B now }} -> say\n"


@pytest.mark.parametrize(
    "text", ["NÃO, AMANHÃ…", "«\xa0un café\xa0»", "„der Fuß“", "”PÅ”", "JOSÉ’s", "NESCAFÉ®", "píšť", "váš", "voilà…”"]
)
def test_real_words_are_not_mojibake(text):
    assert not check(text, "mojibake")
