"""The words that files, folders and fields use for splits."""

import re
from functools import lru_cache

from slotwise.corpus.sample import Split

_PATTERNS: dict[Split, re.Pattern[str]] = {
    "train": re.compile(r"train(ing)?[-_ ]?(set|data)?"),
    "dev": re.compile(r"(dev(el(opment)?)?|val(id(ate|ation)?)?)[-_ ]?(set|data)?"),
    "test": re.compile(r"(test(ing|[ab])?|eval(uation)?|h[eo]ld[-_ ]?out)[-_ ]?(set|data)?"),
}


@lru_cache(maxsize=256)
def split_named(name: str) -> Split | None:
    word = name.strip().lower()
    return next((split for split, pattern in _PATTERNS.items() if pattern.fullmatch(word)), None)
