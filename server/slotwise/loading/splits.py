"""Tell a file's split from its name or its folder."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from slotwise.corpus.sample import Split
from slotwise.formats.split_names import split_named

_NAME_PARTS = re.compile(r"(?i:h[eo]ld[-_ ]out)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_GENERIC = frozenset({"data", "set", "split", "nlu", "samples", "examples", "full", "csv", "json", "jsonl"})
_GLUED = re.compile(r"(train|dev|test)(?=\.|$)", re.IGNORECASE)


class _Listing(NamedTuple):
    """What the names in one folder say about splits."""

    names: set[str]  # In lower case.
    mentioned: set[Split]  # Anywhere in a name.
    of_stems: set[Split]  # As in `train.nlu`.
    whole_names: set[str]  # As in `train/`.


class SplitFinder:
    """A name's meaning depends on its neighbours. Each folder is listed once, so use one finder for one search."""

    def __init__(self) -> None:
        self._listing = cache(_listing)

    def split_of(self, location: Path) -> Split | None:
        """The split of a file or a folder. A split's folder wins: `test/train_tickets.csv` is test data."""
        if folder := self.split_folder(location):
            return split_named(folder.name)
        stem = location.name.removesuffix(".gz").removesuffix(location.suffix) or location.name
        parts, named = _NAME_PARTS.findall(stem), _splits_in(location.name)
        if len(named) == 1:
            # `test_drive.yml` is about test drives, unless a sibling names another split.
            plain = split_named(parts[-1]) or all(split_named(part) or part.lower() in _GENERIC for part in parts)
            return named.pop() if plain or self._listing(location.parent).mentioned - named else None
        # `engtest.bio` is a split only beside `engtrain.bio`, or `latest.nlu` would be one too.
        glued = _GLUED.search(location.name)
        if glued and not named:
            twins = {_GLUED.sub(word, location.name, count=1).lower() for word in ("train", "dev", "test")}
            if (twins - {location.name.lower()}) & self._listing(location.parent).names:
                return split_named(glued[1])
        return None

    def split_folder(self, location: Path) -> Path | None:
        """The folder named after a split that holds a file, directly or one level down."""
        if (own := _split_of_stem(location.name)) and self._listing(location.parent).of_stems - {own}:
            return None  # With `train.nlu` beside `test.nlu`, a folder called `test` or `dev` is just a place to work.
        parent, above = location.parent, location.parent.parent
        if split_named(parent.name):
            return parent
        # One level down counts only among sibling splits: `test/` alone may just be a project's tests.
        return above if split_named(above.name) and self._listing(above.parent).whole_names - {above.name} else None


def _listing(folder: Path) -> _Listing:
    names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    return _Listing(
        {name.lower() for name in names},
        {split for name in names for split in _splits_in(name)},
        set(filter(None, map(_split_of_stem, names))),
        set(filter(split_named, names)),
    )


def _splits_in(name: str) -> set[Split]:
    return {split for part in _NAME_PARTS.findall(name) if (split := split_named(part))}


def _split_of_stem(name: str) -> Split | None:
    return split_named(name.partition(".")[0])
