"""The language that a sample's metadata or a file's name states."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from slotwise.corpus.sample import Scope

LANGUAGE_FIELDS = ("locale", "language", "lang", "language_code", "languagecode")

_UNKNOWN = Scope()


@lru_cache(maxsize=256)
def language_scope(locale: str) -> Scope:
    """`de-AT`, `DE_de`, `deu`, `German` and `Deutsch` are all `de`. A language that is not listed keeps its name."""
    words = re.findall(r"[^\s_,.()-]+", locale.lower())
    # The name may come second, as in `Brazilian Portuguese`. A code there is a region.
    known = [_codes()[word] for at, word in enumerate(words) if word in _codes() and (not at or len(word) > 3)]
    if known:
        return Scope(known[0])
    return Scope(words[0]) if words and words[0].isalpha() and " " not in locale.strip() else _UNKNOWN


def stated_scope(meta: Mapping[str, Any] | None) -> Scope:
    if not meta:
        return _UNKNOWN
    for key in _language_keys(tuple(meta)):
        if isinstance(meta[key], str) and (scope := language_scope(meta[key])).language:
            return scope
    return _UNKNOWN


def is_language(word: str) -> bool:
    return language_scope(word).language in _codes()


@lru_cache(maxsize=256)
def _language_keys(keys: tuple[str, ...]) -> list[str]:
    return [key for name in LANGUAGE_FIELDS for key in keys if re.sub("[ -]", "_", key.strip().lower()) == name]


@cache
def _codes() -> dict[str, str]:
    """The two-letter code of a language, by each of its codes and names."""
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: code for code, names in table.items() for name in (code, *names)}
