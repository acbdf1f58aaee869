"""Where downloads and the editor's models are kept. All of it can be deleted."""

import os
from pathlib import Path

from platformdirs import user_cache_path

CACHE_VARIABLE = "SLOTWISE_CACHE"


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("slotwise")).expanduser().absolute()


def make_private_folder(folder: Path) -> None:
    """For what holds users' text."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
