"""Several intents in one string, joined by `#` as in ATIS."""

import re
from collections.abc import Sequence
from functools import lru_cache

from slotwise.formats.base import CannotEditError

_JOINT = re.compile(r"#(?=[^\W\d_])|(?<=\d)#(?=\d)|(?<=\s)#(?=\s)")


@lru_cache(maxsize=4096)
def split_intents(written: str) -> tuple[str, ...]:
    """A `#` parts two names only: `C#`, `#greeting`, `C#_course` and `issue#12` are one intent each."""
    names = tuple(name.strip() for name in written.split("#"))
    if all(names) and len(_JOINT.findall(written)) == len(names) - 1:
        return names
    return (written.strip(),) if written.strip() else ()


def join_intents(intents: Sequence[str]) -> str:
    tight = "#".join(intents)
    return tight if split_intents(tight) == tuple(intents) else " # ".join(intents)


def intent_offsets(written: str) -> list[tuple[int, int]]:
    offsets, end = [], 0
    for name in split_intents(written):
        start = written.index(name, end)
        offsets.append((start, end := start + len(name)))
    return offsets


def rejoined(written: str, intents: tuple[str, ...]) -> str:
    """`written`, made to hold other intents with the same spacing."""
    if split_intents(written) == intents:
        return written
    if fit_intents(intents) != intents:
        raise CannotEditError("an intent cannot contain a line break here, or a `#`, which separates intents")
    offsets = intent_offsets(written)
    if len(offsets) != len(intents):
        return join_intents(intents)
    for (start, end), name in reversed(list(zip(offsets, intents, strict=True))):
        written = written[:start] + name + written[end:]
    return written if split_intents(written) == intents else join_intents(intents)


@lru_cache(maxsize=4096)
def fit_intents(intents: tuple[str, ...]) -> tuple[str, ...]:
    """The nearest intents that read back from one line."""
    names = tuple(filter(None, (re.sub(r"[\t\n\r\0\ufeff]", " ", name).strip() for name in intents)))
    return names if split_intents(join_intents(names)) == names else tuple(name.replace("#", "_") for name in names)
