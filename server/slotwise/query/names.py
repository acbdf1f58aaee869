"""Labels and intents as queries name them: without case, and with `*` for any characters."""

import fnmatch
import glob
from collections.abc import Sequence

from slotwise.corpus.tokens import fold
from slotwise.syntax.query_tree import Name


def name_matches(name: Name, candidate: str) -> bool:
    if len(name.parts) == 1:
        return fold(candidate) == name.parts[0]
    return fnmatch.fnmatchcase(fold(candidate), "*".join(map(glob.escape, name.parts)))


def matching_ids(name: Name, candidates: Sequence[str]) -> list[int]:
    return [id for id, candidate in enumerate(candidates) if name_matches(name, candidate)]
