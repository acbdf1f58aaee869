"""What one training needs, and the cache that it fills."""

import hashlib
import importlib
import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.model.options import ModelOptions
from slotwise.model.selection import training_rows
from slotwise.settings.cache import cache_folder, make_private_folder
from slotwise.stats.counts import subsample
from slotwise.text.atomic import write_files

if TYPE_CHECKING:
    from slotwise.model.scorer import OnProgress
    from slotwise.model.tagger import Tagger

_MOST_SAMPLES = 30_000
_MOST_CACHED = 20
_DIGEST = "digest.txt"


@dataclass(frozen=True)
class TrainingJob:
    """`request` is what `work` gets, in the worker."""

    folder: Path
    request: bytes
    samples: int

    @classmethod
    def of(cls, corpus_id: str, options: ModelOptions, samples: list[str], dev: list[str]) -> "TrainingJob":
        """Each sample is in JSON."""
        folder = model_folder(corpus_id, options.kind)
        learned, held_out = (msgspec.Raw(f"[{','.join(part)}]") for part in (samples, dev))
        request = {
            "folder": msgspec.Raw(json.dumps(str(folder))),
            "options": options,
            "samples": learned,
            "dev": held_out,
        }
        return cls(folder, msgspec.json.encode(request), len(samples))

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(version("slotwise").encode() + self.request).hexdigest().encode()

    @property
    def is_done(self) -> bool:
        """Whether the folder's model was trained on just these samples, with these options."""
        with suppress(OSError):
            return (self.folder / _DIGEST).read_bytes() == self.digest
        return False

    def mark_done(self) -> None:
        """Also drops the models that were trained longest ago."""
        write_files({self.folder / _DIGEST: self.digest})
        with suppress(OSError):
            folders = sorted(self.folder.parent.iterdir(), key=lambda folder: -folder.stat().st_mtime)
            for folder in folders[_MOST_CACHED:]:
                shutil.rmtree(folder)


def rows_to_learn(index: Index) -> tuple[Ints, Ints]:
    return training_rows(index, subsample(index.rows(), _MOST_SAMPLES))


def work(request: dict[str, Any], report: "OnProgress") -> str | None:
    """Train and save a tagger. Returns why not, if the corpus is too small."""
    from slotwise.model.storage import save
    from slotwise.model.training import TooFewSamplesError, train

    samples, dev = (msgspec.convert(request[part], list[Sample]) for part in ("samples", "dev"))
    try:
        tagger = train(samples, msgspec.convert(request["options"], ModelOptions), dev, report)
    except TooFewSamplesError as error:
        return str(error)
    folder = Path(request["folder"])
    with suppress(OSError):  # Saving will name the cause.
        make_private_folder(folder.parent)
    save(tagger, folder)
    return None


def model_folder(corpus_id: str, kind: str) -> Path:
    name = hashlib.sha256(corpus_id.encode("utf-8", "replace")).hexdigest()[:16]
    return cache_folder() / "editor-models" / f"{name}-{kind}"


def prepare_to_load() -> None:
    """Import what loading a tagger needs, which can be done while it is still being trained."""
    for module in ("storage", "fast.scorer"):
        importlib.import_module(f"slotwise.model.{module}")


def load_tagger(folder: Path) -> "Tagger":
    from slotwise.model.storage import load

    return load(folder)


def cached_tagger(folder: Path) -> "Tagger | None":
    """A missing or damaged one is simply trained again."""
    with suppress(SlotwiseError):
        return load_tagger(folder) if (folder / _DIGEST).is_file() else None
    return None
