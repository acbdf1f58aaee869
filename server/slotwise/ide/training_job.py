"""What one training needs, and the cache that it fills."""

import hashlib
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
    from slotwise.model.trained import TrainedModel

_MOST_SAMPLES = 30_000
_MOST_CACHED = 20
_DIGEST = "digest.txt"


class TrainingRequest(msgspec.Struct):
    corpus_id: str
    options: ModelOptions
    samples: list[Sample]
    dev: list[Sample]


@dataclass(frozen=True)
class TrainingJob:
    folder: Path
    request: bytes  # A `TrainingRequest` in JSON.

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

    asked = msgspec.convert(request, TrainingRequest)
    try:
        tagger = train(asked.samples, asked.options, asked.dev, report)
    except TooFewSamplesError as error:
        return str(error)
    folder = model_folder(asked.corpus_id, asked.options.kind)
    with suppress(OSError):  # Saving will name the cause.
        make_private_folder(folder.parent)
    save(tagger, folder)
    return None


def model_folder(corpus_id: str, kind: str) -> Path:
    name = hashlib.sha256(corpus_id.encode("utf-8", "replace")).hexdigest()[:16]
    return cache_folder() / "editor-models" / f"{name}-{kind}"


def load_tagger(folder: Path) -> "TrainedModel":
    from slotwise.model.storage import load

    return load(folder)


def cached_tagger(folder: Path) -> "TrainedModel | None":
    """A missing or damaged one is simply trained again."""
    with suppress(SlotwiseError):
        return load_tagger(folder) if (folder / _DIGEST).is_file() else None
    return None
