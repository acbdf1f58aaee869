"""The language that a record or a file's name states."""

import re
from functools import lru_cache

from slotwise.corpus.sample import Scope


@lru_cache(maxsize=256)
def language_scope(locale: str) -> Scope:
    """`de-AT` and `de_DE` are both `de`."""
    language = re.split(r"[-_]", locale.strip())[0].lower()
    return Scope(language if language.isalpha() else "")
