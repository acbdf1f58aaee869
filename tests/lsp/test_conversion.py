from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from lsprotocol import types
from pygls import uris

from slotwise.ide.workspace import Buffer, Workspace, is_untitled
from slotwise.lsp import conversion
from slotwise.lsp.conversion import UNITS, Converter
from slotwise.lsp.transport import encoded
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range
from tests.support import MEMORY, texts

PATH = MEMORY / "a.nlu"


def converter_with(text, encoding):
    workspace = Workspace()
    workspace.open(Buffer(TextFile.of(PATH, text), "nlu"))
    return Converter(workspace, UNITS[encoding])


@pytest.mark.parametrize("encoding", UNITS)
@given(text=texts)
def test_every_position_survives_the_round_trip(encoding, text):
    converter = converter_with(text, encoding)
    for number, line in enumerate(converter.workspace.file(PATH).lines):
        for ours in (Position(number, column) for column in range(len(line) + 1)):
            theirs = converter.encoder().range(Range(PATH, ours, ours)).start
            assert converter.position(PATH, theirs) == ours


@pytest.mark.parametrize(
    ("encoding", "theirs", "ours"),
    [("utf-16", (0, 2), (0, 1)), ("utf-16", (0, 99), (0, 3)), ("utf-8", (0, 3), (0, 1)), ("utf-8", (9, 0), (1, 1))],
)
def test_positions_inside_a_character_or_past_an_end(encoding, theirs, ours):
    assert converter_with("a😀b\nc", encoding).position(PATH, types.Position(*theirs)) == ours


@pytest.mark.parametrize("uri", ["file:///c%3A/My%20Data/caf%C3%A9%23.nlu", "file:///C:/my data/CAF%c3%89%23.nlu"])
def test_windows_uris_name_one_file_however_they_are_spelled(monkeypatch, uri):
    monkeypatch.setattr(uris, "IS_WIN", True)
    monkeypatch.setattr(conversion, "absolute", PureWindowsPath)
    converter = Converter(Workspace([PureWindowsPath(r"C:\My Data")]))
    assert converter.path(uri) == PureWindowsPath(r"C:\My Data\café#.nlu")
    assert converter.uri(PureWindowsPath(r"C:\My Data\café#.nlu")) == "file:///c:/My%20Data/caf%C3%A9%23.nlu"


def test_other_schemes():
    converter = Converter(Workspace())
    assert converter.path("git:/a.nlu?ref") is None
    assert all(is_untitled(converter.path(f"untitled:{name}")) for name in ("Untitled-1", "/a/b.nlu", "..", ""))
    assert isinstance(converter.path("file:///a.nlu"), Path)


def test_half_a_surrogate_pair_does_not_break_a_message():
    assert bytes(encoded(["a\ud83d"])) == b'["a?"]'
