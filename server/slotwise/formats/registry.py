"""Find a format by its name, or for a file."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from slotwise import formats
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields, Format, Match
from slotwise.text.file import read_head
from slotwise.text.wording import did_you_mean


@cache
def all_formats() -> dict[str, Format]:
    names = (module.name for module in pkgutil.iter_modules(formats.__path__))
    modules = (importlib.import_module(f"{formats.__name__}.{name}") for name in names)
    found = (getattr(module, "FORMATS", None) or [getattr(module, "FORMAT", None)] for module in modules)
    return {format.name: format for formats_of_module in found for format in formats_of_module if format}


def format_named(name: str) -> Format:
    known = all_formats()
    if name not in known:
        hint = did_you_mean(name, known) or f" The formats are {', '.join(sorted(known))}."
        raise SlotwiseError(f"Unknown format `{name}`.{hint}")
    return known[name]


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def detect(path: Path, fields: Fields, *, named: bool, head: str | None = None) -> Format | None:
    """The format of a file, if it is a corpus. A file that the user `named` gets the benefit of the doubt."""
    suffix = suffix_of(path)
    candidates = [format for format in all_formats().values() if suffix in format.suffixes]
    if named and not candidates:
        candidates, named = list(all_formats().values()), False
    if not candidates:
        return None
    head = read_head(path) if head is None else head
    matches = [format.recognise(path, head, fields) for format in candidates]
    best = max(matches)
    return candidates[matches.index(best)] if best >= (Match.POSSIBLE if named else Match.LIKELY) else None
