"""Find the stretch of a text that a span means, when its offsets are wrong or missing."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from slotwise.corpus.sample import Slot
from slotwise.corpus.tokens import fold

_SIMILAR = 75  # Out of 100: how alike a stated text and a stretch of the sample must be to be the same thing.
_NEARBY = range(-2, 3)


def first_free(text: str, stated: str, taken: Sequence[Slot], *, ignore_case: bool = False) -> tuple[int, int] | None:
    """Where a span with no offsets stands: as whole words if it can."""
    for pattern in (rf"(?<!\w){re.escape(stated)}(?!\w)", re.escape(stated)) if stated else ():
        for found in re.finditer(pattern, text, re.IGNORECASE if ignore_case else re.NOFLAG):
            if all(slot.end <= found.start() or found.end() <= slot.start for slot in taken):
                return found.span()
    return None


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
