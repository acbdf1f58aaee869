"""Write new files without losing old ones. A command may be run again, but takes the place of nothing else."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from slotwise.errors import SlotwiseError
from slotwise.loading.source import Inputs
from slotwise.settings.cache import cache_folder
from slotwise.text.atomic import write_files
from slotwise.text.ranges import shown_path


class _Receipt(msgspec.Struct):
    """Digests of an output, and of the paths that it was made from."""

    content: str
    inputs: frozenset[str]


def write_outputs(contents: Mapping[Path, bytes], inputs: Collection[Path], *, force: bool, option: str) -> None:
    """Write all files or none. `option` is how the user asks for `force`, which still spares the inputs."""
    if parquet := next((path for path in contents if path.suffix.lower() == ".parquet"), None):
        raise SlotwiseError(f"{shown_path(parquet)}: Slotwise reads Parquet, but cannot write it. Use a `.jsonl` name.")
    found = {path: path.read_bytes() if path.is_file() else None for path in contents}
    for path in filter(Path.is_file, contents):
        if any(map(path.samefile, filter(Path.exists, inputs))):
            raise SlotwiseError(f"{shown_path(path)}: this is an input, and would be overwritten. Name another output.")
        if not (force or found[path] in (b"", contents[path]) or _is_earlier_output(path, inputs)):
            raise SlotwiseError(
                f"{shown_path(path)}: this file exists, and what it holds would be lost. Nothing was written."
                f" Name another output, or pass `{option}` to replace it."
            )
    write_files(contents, found)
    if all(map(Path.is_file, inputs)):  # What came through a pipe cannot be read again.
        receipts = {path: _Receipt(_digest(data), frozenset(map(_name, inputs))) for path, data in contents.items()}
        with suppress(SlotwiseError):
            write_files({_receipt_path(path): msgspec.json.encode(receipt) for path, receipt in receipts.items()})


def require_page(path: Path) -> None:
    """A report replaces only a web page. A shell pattern after `-o` puts a corpus file in its place."""
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise SlotwiseError(f"{shown_path(path)}: exists and is not an HTML file. Choose another name.")


def without_earlier_output(inputs: Inputs, output: Path) -> Inputs:
    """An output inside the folder that it was made from is no input when the command is run again."""
    others = [source for source in inputs.sources if not source.path.is_relative_to(output)]
    paths = [path for source in others for path in source.paths]
    inside = (path for source in inputs.sources if source.path.is_relative_to(output) for path in source.paths)
    is_earlier = others and all(_is_earlier_output(path, paths) for path in inside)
    return replace(inputs, sources=others) if is_earlier else inputs


def _is_earlier_output(path: Path, inputs: Iterable[Path]) -> bool:
    """Whether a file is as we wrote it, from files that are all being read again."""
    try:
        receipt = msgspec.json.decode(_receipt_path(path).read_bytes(), type=_Receipt)
    except (OSError, msgspec.DecodeError):
        return False
    names = frozenset(map(_name, inputs))
    is_repeated = receipt.inputs <= names if receipt.inputs else not names
    return is_repeated and receipt.content == _digest(path.read_bytes())


def _receipt_path(path: Path) -> Path:
    return cache_folder() / "outputs" / f"{_name(path)}.json"


def _name(path: Path) -> str:
    return _digest(os.fsencode(path.resolve()))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
