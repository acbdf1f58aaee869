"""Tell a file's split from its name or its folder."""

import re
from pathlib import Path

from slotwise.corpus.sample import Split
from slotwise.formats.split_names import split_named

_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_GLUED = re.compile(r"(train|dev|test)(?=\.|$)", re.IGNORECASE)


def split_of(location: Path) -> Split | None:
    """The split of a file or a folder. A split's folder wins: `test/train_tickets.csv` is test data."""
    if folder := split_folder(location):
        return split_named(folder.name)
    named = {split_named(part) for part in _NAME_PARTS.findall(location.name)} - {None}
    if len(named) == 1:
        return named.pop()
    # `engtest.bio` is a split only beside `engtrain.bio`, or `latest.nlu` would be one too.
    glued = _GLUED.search(location.name)
    if glued and not named:
        twins = {_GLUED.sub(word, location.name, count=1).lower() for word in ("train", "dev", "test")}
        twins.discard(location.name.lower())
        if location.parent.is_dir() and any(path.name.lower() in twins for path in location.parent.iterdir()):
            return split_named(glued[1])
    return None


def split_folder(location: Path) -> Path | None:
    """The folder named after a split that holds a file, directly or one level down."""
    near = list(location.parents)[:2]
    if len(near) == 2 and not split_named(near[0].name):
        # One level down counts only among sibling splits: `test/` alone may just be a project's tests.
        others = near[1].parent.iterdir() if split_named(near[1].name) and near[1].is_dir() else ()
        return near[1] if any(split_named(other.name) and other != near[1] for other in others) else None
    return near[0] if near and split_named(near[0].name) else None
