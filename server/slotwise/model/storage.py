"""A model's folder: a JSON manifest and plain arrays, with no pickle."""

import json
import zlib
from pathlib import Path
from typing import Annotated
from zipfile import BadZipFile

import msgspec

from slotwise.errors import SlotwiseError
from slotwise.model import kinds
from slotwise.model.calibration import Calibration
from slotwise.model.labels import Labels
from slotwise.model.memory import Memory
from slotwise.model.options import ModelOptions
from slotwise.model.trained import TrainedModel
from slotwise.text.atomic import undo_interrupted_writes, write_files
from slotwise.text.ranges import shown_path

FORMAT_VERSION = 2
_PREFIX = "slotwise-"  # So that saving into a folder that is in use overwrites nothing of the user's.
MANIFEST = f"{_PREFIX}model.json"


class _Header(msgspec.Struct):
    format_version: int


class _Manifest(_Header):
    checksums: dict[Annotated[str, msgspec.Meta(pattern=r"^\w+\.\w+$")], int]
    options: ModelOptions
    labels: Labels
    intent_calibration: Calibration
    slot_calibration: Calibration
    memory: Memory
    learned_texts: bytes = b""


def save(model: TrainedModel, folder: Path) -> None:
    """Write a model, over an earlier one if there is one."""
    files = model.scorer.files()
    manifest = _Manifest(
        FORMAT_VERSION,
        {name: zlib.crc32(content) for name, content in files.items()},
        model.options,
        model.labels,
        model.intent_calibration,
        model.slot_calibration,
        model.memory,
        model.learned_texts,
    )
    contents = {folder / f"{_PREFIX}{name}": content for name, content in files.items()}
    # Unlike msgspec's, this encoder takes the lone surrogates that some corpora hold.
    contents[folder / MANIFEST] = json.dumps(msgspec.to_builtins(manifest, order="deterministic")).encode()
    write_files(contents)


def load(folder: Path) -> TrainedModel:
    undo_interrupted_writes([folder.resolve()])
    if not (folder / MANIFEST).is_file():
        raise SlotwiseError(f"{shown_path(folder)}: no model is here. Make one with `slotwise train PATH -o DIR`.")
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        version = msgspec.convert(stored, _Header).format_version
        if version > FORMAT_VERSION:
            raise SlotwiseError(
                f"{shown_path(folder)}: the model has format version {version}, and this release reads up to"
                f" {FORMAT_VERSION}. Upgrade Slotwise, or train the model again."
            )
        manifest = msgspec.convert(stored, _Manifest)
        files = {name: _checked(folder / f"{_PREFIX}{name}", checksum) for name, checksum in manifest.checksums.items()}
        scorer = kinds.load(files, manifest.labels, manifest.options)
    except (OSError, ValueError, KeyError, RuntimeError, BadZipFile) as error:
        cause = str(error).partition("\n")[0]
        raise SlotwiseError(f"{shown_path(folder)}: the model is damaged ({cause}). Train it again.") from None
    calibrations = manifest.intent_calibration, manifest.slot_calibration
    return TrainedModel(manifest.options, scorer, manifest.memory, *calibrations, manifest.learned_texts)


def _checked(path: Path, checksum: int) -> Path:
    """In pieces, so that large weights are never in memory twice."""
    found = 0
    with path.open("rb") as stream:
        while piece := stream.read(1 << 20):
            found = zlib.crc32(piece, found)
    if found != checksum:
        raise ValueError(f"{path.name} has changed")
    return path
