"""Names that are another, more common name spelled differently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product

from rapidfuzz import process
from rapidfuzz.distance import OSA

from slotwise.corpus.tokens import fold

_SEPARATORS = re.compile(r"[\s._-]+")
_NO_LETTERS = re.compile(r"[\W\d]+")
_NUMBERS = re.compile(r"\d+")
_RARE = 2  # Uses.
_MAX_NAMES = 2000  # Beyond this, only case and separators are compared.


def twins(counts: Mapping[str, int], sensitivity: float = 1) -> dict[str, str]:
    """The twin of each name that has one."""
    found: dict[str, str] = {}
    for name, other, edits in _look_alikes(tuple(sorted(counts))):
        if edits:
            # Real names can be one letter apart, so a misspelling must also be much the rarer.
            ratio = counts[other] / counts[name] * sensitivity
            is_twin = ratio >= 20 or (ratio >= 4 and counts[name] <= _RARE)
        else:
            is_twin = (counts[other], other) > (counts[name], name)
        if is_twin and (name not in found or counts[other] > counts[found[name]]):
            found[name] = other
    return found


def is_slip(name: str, uses: int, meant: str) -> bool:
    """Whether one name is surely the other: it differs in case or separators, or it is rare and has one typo."""
    one, other = _spelling(name), _spelling(meant)
    # Few typos are in the first letter, and many real names differ only there, as `get_alarm` and `set_alarm` do.
    may_be_typo = uses <= _RARE and max(len(one), len(other)) >= 4 and one[:1] == other[:1]
    is_alike = one == other or (may_be_typo and OSA.distance(one, other, score_cutoff=1) == 1)
    return is_alike and not _differ_on_purpose(name, meant)


def slip_of(name: str, uses: int, known: Iterable[str]) -> str | None:
    """The known name that a name is a slip of, if there is only one."""
    found = [meant for meant in known if is_slip(name, uses, meant)]
    found = [meant for meant in found if _spelling(meant) == _spelling(name)] or found
    return found[0] if len(found) == 1 else None


@lru_cache(4096)
def _spelling(name: str) -> str:
    return _SEPARATORS.sub("", fold(name)) or name


def _differ_on_purpose(one: str, other: str) -> bool:
    """As `step1` and `step2` do, or `v1.2` and `v12`, or `lang_c` and `lang_c#`."""
    signs, other_signs = _NO_LETTERS.findall(_spelling(one)), _NO_LETTERS.findall(_spelling(other))
    return signs != other_signs or _NUMBERS.findall(one) != _NUMBERS.findall(other)


@lru_cache(8)
def _look_alikes(names: tuple[str, ...]) -> list[tuple[str, str, int]]:
    spellings = defaultdict(list)
    for name in names:
        spellings[_spelling(name)].append(name)
    keys = list(spellings)
    pairs = []
    for key in keys:
        most = int(len(key) >= 4 and len(keys) <= _MAX_NAMES)
        near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=most, limit=None) if most else [(key, 0, 0)]
        for other_key, edits, _ in near:
            for one, two in product(spellings[key], spellings[other_key]):
                if one != two and not _differ_on_purpose(one, two):
                    pairs.append((one, two, int(edits)))
    return pairs
