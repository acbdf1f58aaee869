"""Names that are another, more common name spelled differently."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from slotwise.corpus.tokens import fold

_SEPARATORS = re.compile(r"[\s._-]+")
_NO_LETTERS = re.compile(r"[\W\d]+")
_MAX_NAMES = 2000  # Beyond this, only case and separators are compared.


def twins(counts: Mapping[str, int], sensitivity: float = 1) -> dict[str, str]:
    """The twin of each name that has one."""
    found: dict[str, str] = {}
    for name, other, edits in _look_alikes(tuple(sorted(counts))):
        if edits:
            # Real names can be one letter apart, so a misspelling must also be much the rarer.
            ratio = counts[other] / counts[name] * sensitivity
            is_twin = ratio >= 20 or (ratio >= 4 and counts[name] <= 2)
        else:
            is_twin = (counts[other], other) > (counts[name], name)
        if is_twin and (name not in found or counts[other] > counts[found[name]]):
            found[name] = other
    return found


@lru_cache(8)
def _look_alikes(names: tuple[str, ...]) -> list[tuple[str, str, int]]:
    spellings = defaultdict(list)
    for name in names:
        spellings[_SEPARATORS.sub("", fold(name)) or name].append(name)
    keys = list(spellings)
    pairs = []
    for key in keys:
        most = int(len(key) >= 4 and len(keys) <= _MAX_NAMES)
        near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=most, limit=None) if most else [(key, 0, 0)]
        for other_key, edits, _ in near:
            # `step1` and `step2`, or `lang_c` and `lang_c#`, differ on purpose.
            if _NO_LETTERS.findall(key) == _NO_LETTERS.findall(other_key):
                pairs += [
                    (one, two, int(edits)) for one in spellings[key] for two in spellings[other_key] if one != two
                ]
    return pairs
