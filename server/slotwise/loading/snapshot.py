"""A corpus for commands that only read it. A large one is kept in the cache, so the next command starts at once."""

import contextlib
import hashlib
import io
import json
import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import regex

from slotwise.corpus.index import Index
from slotwise.errors import SlotwiseError
from slotwise.loading.dataset import Dataset
from slotwise.loading.files_read import FileRead, files_read
from slotwise.loading.source import OpenSource, Source
from slotwise.settings.cache import cache_folder, make_private_folder
from slotwise.text.atomic import write_files
from slotwise.text.file import TextFile, read_bytes

NO_CACHE_VARIABLE = "SLOTWISE_NO_INDEX_CACHE"
_WORTH_CACHING = 2_000_000  # Bytes. Less than this reads in a third of a second.
_KEPT_INDEXES = 8


@dataclass(frozen=True)
class Snapshot:
    index: Index
    paths: Sequence[Path]  # By document, the file that its line numbers are in.
    files: Sequence[FileRead]  # By document.
    unreadable: str | None  # See `Dataset.first_unreadable`.

    @classmethod
    def of(cls, dataset: Dataset) -> "Snapshot":
        return cls(
            dataset.index, [source.path for source in dataset.sources], files_read(dataset), dataset.first_unreadable()
        )


def snapshot_of(sources: Sequence[Source]) -> Snapshot:
    """A cached index is used only if it was made from the same bytes, in the same way, by the same code."""
    contents = {path: read_bytes(path) for source in sources for path in source.paths}

    def parsed() -> Snapshot:
        opened = (OpenSource(source, lambda path: TextFile.decode(path, contents[path])) for source in sources)
        return Snapshot.of(Dataset(opened))

    if sum(map(len, contents.values())) < _WORTH_CACHING or os.environ.get(NO_CACHE_VARIABLE):
        return parsed()
    how = [(s.paths, s.format.name, s.fields, s.forced_split, s.named_split, s.only_split) for s in sources]
    entry = cache_folder() / "indexes" / f"{_digest(how)}.npz"
    # Messages name files relative to the working folder.
    key = _digest([how, Path.cwd(), _code_stamp(), [hashlib.sha256(data).digest() for data in contents.values()]])
    # Whatever a damaged entry raises, the answer is to read the files.
    with contextlib.suppress(Exception), np.load(entry) as arrays:
        if arrays["key"].item() == key:
            return _restored(arrays, sources)
    snapshot = parsed()
    with contextlib.suppress(OSError, SlotwiseError):
        make_private_folder(entry.parent)
        write_files({entry: _stored(snapshot, key)})
        for old in sorted(entry.parent.glob("*.npz"), key=lambda path: -path.stat().st_mtime)[_KEPT_INDEXES:]:
            old.unlink()
    return snapshot


def _stored(snapshot: Snapshot, key: str) -> bytes:
    """It is data only, and each part has a checksum."""
    arrays, data = snapshot.index.stored()
    data |= {"files": snapshot.files, "unreadable": snapshot.unreadable}
    stream = io.BytesIO()
    np.savez(stream, key=key, data=np.frombuffer(json.dumps(data, default=str).encode(), np.uint8), **arrays)
    return stream.getvalue()


def _restored(arrays: Mapping[str, Any], sources: Sequence[Source]) -> Snapshot:
    data = json.loads(arrays["data"].tobytes())
    files = msgspec.convert(data["files"], list[FileRead], dec_hook=lambda _, path: Path(path))
    return Snapshot(Index.restored(arrays, data), [source.path for source in sources], files, data["unreadable"])


def _code_stamp() -> object:
    """What tells one installation from the next, including an edited checkout."""
    files = sorted(path for path in Path(__file__).parents[1].rglob("*") if path.suffix in (".py", ".so", ".pyd"))
    return [path.stat().st_mtime_ns for path in files], regex.__version__, unicodedata.unidata_version


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
