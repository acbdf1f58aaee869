"""Tell a file's split from its name or its folder."""

import re
from pathlib import Path

from slotwise.corpus.sample import Split
from slotwise.formats.split_names import split_named

_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_GENERIC = frozenset({"data", "set", "split", "nlu", "samples", "examples", "full", "csv", "json", "jsonl"})
_GLUED = re.compile(r"(train|dev|test)(?=\.|$)", re.IGNORECASE)


def split_of(location: Path) -> Split | None:
    """The split of a file or a folder. A split's folder wins: `test/train_tickets.csv` is test data."""
    if folder := split_folder(location):
        return split_named(folder.name)
    parts = _NAME_PARTS.findall(location.name.removesuffix(".gz").removesuffix(location.suffix) or location.name)
    named = _splits_in(location.name)
    if len(named) == 1:
        # `test_drive.yml` is about test drives, unless a sibling names another split.
        plain = split_named(parts[-1]) or all(split_named(part) or part.lower() in _GENERIC for part in parts)
        return named.pop() if plain or any(_splits_in(name) - named for name in _siblings(location)) else None
    # `engtest.bio` is a split only beside `engtrain.bio`, or `latest.nlu` would be one too.
    glued = _GLUED.search(location.name)
    if glued and not named:
        twins = {_GLUED.sub(word, location.name, count=1).lower() for word in ("train", "dev", "test")}
        twins.discard(location.name.lower())
        if any(name.lower() in twins for name in _siblings(location)):
            return split_named(glued[1])
    return None


def _splits_in(name: str) -> set[Split]:
    return {split for part in _NAME_PARTS.findall(name) if (split := split_named(part))}


def _split_of_stem(name: str) -> Split | None:
    return split_named(name.partition(".")[0])


def _siblings(location: Path) -> list[str]:
    return [path.name for path in location.parent.iterdir()] if location.parent.is_dir() else []


def split_folder(location: Path) -> Path | None:
    """The folder named after a split that holds a file, directly or one level down."""
    if (own := _split_of_stem(location.name)) and set(map(_split_of_stem, _siblings(location))) - {own, None}:
        return None  # With `train.nlu` beside `test.nlu`, a folder called `test` or `dev` is just a place to work.
    near = list(location.parents)[:2]
    if len(near) == 2 and not split_named(near[0].name):
        # One level down counts only among sibling splits: `test/` alone may just be a project's tests.
        others = near[1].parent.iterdir() if split_named(near[1].name) and near[1].is_dir() else ()
        return near[1] if any(split_named(other.name) and other != near[1] for other in others) else None
    return near[0] if near and split_named(near[0].name) else None
