import json
import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slotwise.corpus.index import Index
from slotwise.loading import snapshot
from tests.support import samples, write


@pytest.fixture
def cached(folder, monkeypatch, slotwise):
    """Runs a query on a corpus that counts as large, and returns the output and the cache's entries."""
    monkeypatch.setattr(snapshot, "_WORTH_CACHING", 0)
    monkeypatch.setenv("SLOTWISE_CACHE", str(folder / ".cache"))
    write(folder, {"a.nlu": "to { A(role=r) Oslo } -> go\n{ broken\nto { B 東京 } -> go\n"})

    def query():
        result = slotwise("query", "{ A * } or { B r'東.' }", "a.nlu")
        return result.stdout + result.stderr, list(folder.glob(".cache/indexes/*"))

    return query


@given(st.lists(samples(), max_size=4))
def test_an_index_survives_its_file(originals):
    arrays, data = Index.of(originals).stored()
    assert list(Index.restored(arrays, json.loads(json.dumps(data))).samples()) == originals


def test_the_second_run_parses_nothing_and_says_the_same(cached, monkeypatch):
    first, (entry,) = cached()
    assert entry.parent.stat().st_mode & 0o077 == 0
    monkeypatch.setattr(snapshot, "Dataset", None)
    assert cached()[0] == first


def test_a_change_that_keeps_the_size_and_the_time_is_seen(cached, folder):
    first, _ = cached()
    path, stamp = folder / "a.nlu", (folder / "a.nlu").stat()
    path.write_bytes(path.read_bytes().replace(b"Oslo", b"Lima"))
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert cached()[0] == first.replace("Oslo", "Lima")


def test_a_damaged_entry_never_changes_the_answer(cached):
    first, (entry,) = cached()
    sound, generator = entry.read_bytes(), random.Random(0)
    for _ in range(150):
        damaged = bytearray(sound[: generator.choice([len(sound), len(sound), generator.randrange(1, len(sound))])])
        damaged[generator.randrange(len(damaged))] ^= 1 << generator.randrange(8)
        entry.write_bytes(damaged)
        assert cached()[0] == first
