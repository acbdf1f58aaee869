"""Public corpora by name. They are downloaded on first use, into the user's cache."""

import hashlib
import os
import re
import tomllib
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import msgspec

from slotwise.corpus.sample import Split
from slotwise.errors import SlotwiseError
from slotwise.formats.split_names import split_named
from slotwise.settings.cache import cache_folder
from slotwise.settings.file import settings_for

MIRROR_VARIABLE = "SLOTWISE_MIRROR"


class ListedFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: str  # Under the corpus's folder, in the cache and in a mirror.
    sha256: str
    upstream: str | None = None  # Where its name differs there.
    split: Split | None = None  # Unless the file holds several.


class Listing(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    title: str
    about: str
    credit: str
    licence: str
    upstream: str
    folder: str
    splits: tuple[Split, ...]
    files: tuple[ListedFile, ...]
    aliases: tuple[str, ...] = ()

    def cached_path(self, file: ListedFile) -> Path:
        return cache_folder() / "corpora" / self.folder / file.path

    def is_cached(self, file: ListedFile) -> bool:
        path = self.cached_path(file)
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256


class CatalogueEntry(NamedTuple):
    """A corpus, or one split of it."""

    listing: Listing
    split: Split | None = None

    @property
    def files(self) -> list[ListedFile]:
        return [file for file in self.listing.files if self.split is None or file.split in (None, self.split)]


@cache
def catalogue() -> tuple[Listing, ...]:
    text = resources.files("slotwise.catalogue").joinpath("catalogue.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text)["corpus"], tuple[Listing, ...])


def catalogue_names() -> list[str]:
    return [f"{each.name}{end}" for each in catalogue() for end in ("", *(f"-{split}" for split in each.splits))]


def look_up(name: str) -> CatalogueEntry | None:
    """`MIT_Movie`, `mit-movie` and `MIT Movie` are one corpus, and `mit-movie-test` is a split of it."""
    by_key = {_key(known): each for each in catalogue() for known in (each.name, each.title, *each.aliases)}
    if listing := by_key.get(_key(name)):
        return CatalogueEntry(listing)
    stem, _, ending = name.replace("_", "-").rpartition("-")
    listing, split = by_key.get(_key(stem)), split_named(ending)
    if listing and split and split not in listing.splits:
        known = f"Its splits are {', '.join(listing.splits)}" if listing.splits else "It has no splits"
        raise SlotwiseError(f"{name}: the corpus `{listing.name}` has no {split} split. {known}.")
    return CatalogueEntry(listing, split) if listing and split else None


def _key(name: str) -> str:
    return re.sub(r"[-_ ()]|(?<=al)\.", "", name.lower())


def fetched(choice: CatalogueEntry) -> list[Path]:
    """The files in the cache. Those that are missing or damaged are downloaded first."""
    listing = choice.listing
    if missing := [file for file in choice.files if not listing.is_cached(file)]:
        from slotwise.catalogue.download import Origin, announce, download

        mirror = _mirror()
        announce(f"Fetching {listing.name}, by {listing.credit}. Licence: {listing.licence}.")
        for file in missing:
            if mirror is None:
                origin = Origin(listing.upstream + (file.upstream or file.path))
            else:
                origin = Origin(f"{mirror.rstrip('/')}/{listing.folder}/{file.path}", is_mirror=True)
            download(origin, listing.cached_path(file), file.sha256)
    return [listing.cached_path(file) for file in choice.files]


def _mirror() -> str | None:
    """An address, or an absolute folder. A folder in the settings is relative to their file."""
    mirror, base = os.environ.get(MIRROR_VARIABLE), Path.cwd()
    if not mirror and (settings := settings_for(base)).path:
        mirror, base = settings.values.catalogue.mirror, settings.path.parent
    if not mirror:
        return None
    return mirror if "://" in mirror else str(base / Path(mirror).expanduser())
