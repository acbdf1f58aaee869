"""Public corpora by name."""

from slotwise.errors import SlotwiseError
from slotwise.project.source import Source


def catalogue_sources(name: str) -> list[Source]:
    raise SlotwiseError(f"{name}: no such file or folder.")
