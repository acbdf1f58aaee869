"""Find the stretch of a text that a span means, when its offsets are wrong or missing."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from rapidfuzz import fuzz

from slotwise.corpus.sample import Slot
from slotwise.corpus.tokens import fold, tokenize
from slotwise.formats.records.parts import Keys, RecordFault
from slotwise.text.wording import shortened

_SIMILAR = 75  # Out of 100: how alike a stated text and a stretch of the sample must be to be the same thing.
_NEARBY = range(-2, 3)

Place: TypeAlias = tuple[int, int]


class BareValue(NamedTuple):
    """A slot of which only the words are known."""

    label: str
    words: str
    role: str | None = None


def sure_places(text: str, values: Sequence[BareValue], taken: Sequence[Slot] = ()) -> list[Place | None]:
    """Where each of some values with no offsets stands, or `None` if that would be a guess.

    A place is sure if it is whole words, and if no other place or other label could be meant.
    """
    edges = _word_edges(text)
    used = [(slot.start, slot.end) for slot in taken]
    places: list[Place | None] = [None] * len(values)
    # The longest first, so that `York` does not take the end of `New York`.
    for words in sorted(dict.fromkeys(value.words for value in values), key=len, reverse=True):
        numbers = [number for number, value in enumerate(values) if value.words == words]
        found = _free(text, words, edges, used, re.NOFLAG) or _free(text, words, edges, used, re.IGNORECASE)
        used += found
        are_apart = all(before[1] <= after[0] for before, after in pairwise(found))
        if are_apart and len(found) == len(numbers) and len({values[number] for number in numbers}) == 1:
            for number, place in zip(numbers, found, strict=True):
                places[number] = place
    return places


def unplaced_fault(text: str, value: BareValue, keys: Keys) -> RecordFault:
    shown = f"`{shortened(value.words, 60)}`"
    if not (value.words and re.search(re.escape(value.words), text, re.IGNORECASE)):
        return RecordFault("offset-mismatch", f"The text does not contain {shown}.", keys)
    message = (
        f"It is not clear where {shown} stands in the text, so the sample is read without this"
        f" `{shortened(value.label, 40)}`. It is part of a word, or more than one place or label fits."
        " Give the slot a `start` and an `end`."
    )
    return RecordFault("offset-mismatch", message, keys, is_unread_label=True)


def _word_edges(text: str) -> set[int]:
    edges = {edge for token in tokenize(text) for edge in (token.start, token.end)}
    # `$80` is one token, but its number is a value of its own.
    return edges | {at + 1 for at, character in enumerate(text) if unicodedata.category(character) == "Sc"}


def _free(text: str, words: str, edges: set[int], used: Sequence[Place], flags: re.RegexFlag) -> list[Place]:
    found = (match.span(1) for match in re.finditer(f"(?=({re.escape(words.strip())}))", text, flags))
    whole = ((start, end) for start, end in found if start < end and start in edges and end in edges)
    return [(start, end) for start, end in whole if all(end <= first or last <= start for first, last in used)]


def is_displaced(text: str, slot: Slot, value: str) -> bool:
    """Whether a value, which may well differ from the slot's text, is rather the text just beside its offsets."""
    covered = text[slot.start : slot.end]
    if len(value) < 3 or abs(len(value) - len(covered)) > 1 or value in covered:
        return False
    return value in text[max(slot.start - 2, 0) : slot.end + 2]


def real_span(text: str, slot: Slot, stated: str | None) -> tuple[int, int] | None:
    if not stated:
        return _pulled_in(text, slot)
    if same := [found.span() for found in re.finditer(re.escape(stated), text, re.IGNORECASE)]:
        return min(same, key=lambda span: abs(span[0] - slot.start))
    candidates = [(slot.start + left, slot.end + right) for left in _NEARBY for right in _NEARBY]
    if anywhere := fuzz.partial_ratio_alignment(stated[:64], text):
        candidates.append((anywhere.dest_start, anywhere.dest_end))

    def likeness(span: tuple[int, int]) -> tuple[float, int]:
        written = text[span[0] : span[1]]
        score = fuzz.ratio(_comparable(stated), _comparable(written)) if written == written.strip() else 0
        return score, -abs(span[0] - slot.start) - abs(span[1] - slot.end)

    best = max((span for span in candidates if 0 <= span[0] < span[1] <= len(text)), key=likeness, default=None)
    return best if best and likeness(best)[0] >= _SIMILAR else None


def _pulled_in(text: str, slot: Slot) -> tuple[int, int] | None:
    """For a span past the text's end: moved back whole if it then starts a word, or else cut short."""
    if not 0 <= slot.start < len(text) < slot.end:
        return None
    moved = slot.start - (slot.end - len(text))
    return moved if moved == 0 or (moved > 0 and text[moved - 1].isspace()) else slot.start, len(text)


def _comparable(text: str) -> str:
    return re.sub("[‐-―−]", "-", fold(text))
