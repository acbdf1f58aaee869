"""Words in brackets. They may be a placeholder, a note, or in Rasa's markup a slot that lacks its label."""

import re
from functools import lru_cache

from slotwise.corpus.tokens import fold
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census

_INSTRUCTION = re.compile(r"(insert|enter|your)[ _-]", re.IGNORECASE)


def label_names(context: Context) -> set[str]:
    return {_words(label) for label in context.evidence(Census).counts("slot")}


def asks_for_a_value(written: str, labels: set[str]) -> bool:
    """Whether it names one of the `label_names`, or tells someone to insert something."""
    name = _words(written)
    return bool(_INSTRUCTION.match(name)) or not labels.isdisjoint([name, *name.split()])


@lru_cache(4096)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(name)))
