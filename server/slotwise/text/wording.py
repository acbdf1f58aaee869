"""Small helpers for messages."""

from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 sample`, `1,200 samples`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, limit: int = 120) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def did_you_mean(name: str, known: Iterable[str], likeness: int = 60) -> str:
    """A sentence to append that offers the nearest known name, or nothing if none is near."""
    nearest = nearest_name(name, known, likeness)
    return f" Did you mean `{nearest}`?" if nearest else ""


def nearest_name(name: str, known: Iterable[str], likeness: int = 60) -> str | None:
    """`likeness` is the least that counts as near, from 0 to 100."""
    found = process.extractOne(name, sorted(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=likeness)
    return found[0] if found else None


def listed(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + ", …" * (len(items) > most)
