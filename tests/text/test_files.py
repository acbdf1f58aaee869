import codecs
import random
import re
import subprocess
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slotwise.errors import SlotwiseError
from slotwise.text.atomic import write_files
from slotwise.text.diff import blocks_to_reread, unified_diff
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit

contents = st.text("ab\r\n\u2028", max_size=12)
positions = st.builds(Position, st.integers(0, 6), st.integers(0, 5))


@pytest.mark.parametrize(
    "data",
    [
        "é\r\nb\nc\r".encode(),
        codecs.BOM_UTF8 + "é\r\nb\nc\r".encode(),
        codecs.BOM_UTF16_LE + "é\r\nb\nc\r".encode("utf-16-le"),
        codecs.BOM_UTF16_BE + "é\r\nb\nc\r".encode("utf-16-be"),
    ],
)
def test_every_encoding_reads_alike_and_keeps_its_bytes(folder, data):
    (folder / "a").write_bytes(data)
    file = TextFile.read(folder / "a")
    assert file.lines == ["é", "b", "c", ""]
    assert file.to_bytes() == data


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a\ncafé".encode("latin-1"), "a:2: byte 0xE9 is not UTF-8"),
        pytest.param("é\n".encode() * 900_000 + b"\xff", "a:900001: byte 0xFF", id="far down"),
        (b"a\n\xc3", "a:2: byte 0xC3"),
        ("ab".encode("utf-16-le"), "no byte-order mark"),
    ],
)
def test_other_encodings_are_named(folder, data, message):
    (folder / "a").write_bytes(data)
    with pytest.raises(SlotwiseError, match=message):
        TextFile.read(folder / "a")


@given(contents, positions, positions, contents)
def test_an_edit_equals_the_same_edit_on_a_string(text, one, other, inserted):
    file = TextFile.of(Path("a"), text)
    before = file.copy()
    starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
    start, end = sorted([one, other])
    first, last = (
        starts[line] + min(column, len(file.lines[line])) if line < len(starts) else len(text)
        for line, column in (start, end)
    )
    change = file.replace(start, end, inserted)
    expected = TextFile.of(Path("a"), text[:first] + inserted + text[last:])
    assert (file.lines, file.line_ends) == (expected.lines, expected.line_ends)
    assert file.lines[: change.start] == before.lines[: change.start]
    assert file.lines[change.new_end :] == before.lines[change.old_end :]


@given(st.text("aé😀\r\n", max_size=20), st.integers(1, 5), st.sampled_from(["utf-8", "utf-16"]))
def test_a_file_reads_alike_in_pieces_of_any_size(text, size, encoding):
    with patch("slotwise.text.file._PIECE", size):
        for file in (TextFile.of(Path("a"), text), TextFile.decode(Path("a"), text.encode(encoding))):
            assert (file.lines, file.text) == (re.split(r"\r\n|\r|\n", text), text)


@pytest.mark.parametrize("seed", range(40))
def test_blocks_to_reread_turn_one_file_into_the_other(seed, monkeypatch):
    monkeypatch.setattr("slotwise.text.diff._MAX_WINDOW", 1 << (12 + 2 * (seed % 2)))
    chance = random.Random(seed)
    old = [str(chance.randrange(chance.choice([3, 5000]))) for _ in range(chance.choice([1, 30, 20_000]))]
    new = old.copy()
    for _ in range(chance.choice([1, 3, 40])):
        at = chance.choice([0, len(new), chance.randrange(len(new))])
        new[at : at + chance.choice([0, 1, 2, 900])] = ["new"] * chance.choice([0, 1, 2, 5000 * (seed < 5)])
        new = new or [""]
    for old_start, old_end, start, end in blocks_to_reread(old, new):
        assert old_start < old_end
        assert start < end <= len(new)
        old[start : start + old_end - old_start] = new[start:end]
    assert old == new


@pytest.mark.parametrize("seed", range(200))
def test_many_edits_equal_the_same_edits_on_a_string(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["a", "\n", "\r", "\r\n"], k=40))
    file = TextFile.of(Path("a"), text)
    places = [Position(line, column) for line, own in enumerate(file.lines) for column in range(len(own) + 1)]
    edges = sorted(chance.choices(places, k=6))
    texts = chance.choices(["", "b", "\n", "\r", "b\nb"], k=3)
    edits = [TextEdit(Range(file.path, *edges[2 * at : 2 * at + 2]), new) for at, new in enumerate(texts)]
    for (_, start, end), new in reversed(edits):
        text = text[: len(file.slice(places[0], start))] + new + text[len(file.slice(places[0], end)) :]
    edited, expected = file.edited(edits), TextFile.of(file.path, text)
    assert (edited.lines, edited.line_ends) == (expected.lines, expected.line_ends)


@given(contents, contents)
def test_becoming_another_file_reports_all_that_changed(old, new):
    file, other = TextFile.of(Path("a"), old), TextFile.of(Path("a"), new)
    before = file.lines
    change = file.become(other)
    start, old_end, new_end = change.start, change.old_end, change.new_end
    assert change.old_lines == before[start:old_end]
    assert start < old_end <= len(before)
    assert start < new_end <= len(other.lines)
    assert before[:start] + other.lines[start:new_end] + before[old_end:] == other.lines


@pytest.mark.parametrize("new", ["1\n2\nx\n4\n5\n6\n7\n9\n", "0\n1\n2\n3\n4\n5\n6\n7\n8\n9", ""])
def test_git_can_apply_a_diff(folder, new):
    path = folder / "a"
    path.write_text("1\n2\n3\n4\n5\n6\n7\n8\n9\n")
    diff = unified_diff(TextFile.read(path), TextFile.of(path, new))
    subprocess.run(["git", "apply", "-p0"], input=diff.encode(), check=True)
    assert path.read_text() == new


def test_git_can_apply_a_diff_of_a_first_line_with_a_byte_order_mark(folder):
    path = folder / "a"
    path.write_bytes(codecs.BOM_UTF8 + b"1\n2\n")
    old = TextFile.read(path)
    diff = unified_diff(old, old.edited([TextEdit(old.line_range(0), "one")]))
    subprocess.run(["git", "apply", "-p0"], input=diff.encode(), check=True)
    assert path.read_bytes() == codecs.BOM_UTF8 + b"one\n2\n"


def test_writing_keeps_links_and_modes(folder):
    (folder / "real").write_text("old")
    (folder / "real").chmod(0o640)
    (folder / "link").symlink_to("real")
    write_files({folder / "link": b"new"})
    assert (folder / "link").is_symlink()
    assert (folder / "real").read_text() == "new"
    assert (folder / "real").stat().st_mode & 0o777 == 0o640


def test_one_read_only_file_stops_the_whole_write(folder):
    for name in "ab":
        (folder / name).write_text("old")
    (folder / "b").chmod(0o444)
    with pytest.raises(SlotwiseError, match="b: cannot write: the file is read-only"):
        write_files({folder / "a": b"new", folder / "b": b"new"})
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"a": "old", "b": "old"}
