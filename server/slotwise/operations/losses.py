"""What a sample loses in a format that cannot hold it, put in words."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from slotwise.corpus.arrays import mask_of
from slotwise.corpus.large import Lazy
from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import pieces
from slotwise.formats.base import Writer
from slotwise.formats.details import META_PREFIX, as_text, detail_fields
from slotwise.syntax.printer import print_line
from slotwise.text.display import printable
from slotwise.text.wording import counted, shortened

_EXAMPLES = 3
_SHOWN = 110  # Characters of a sample.


class LossKind(Enum):
    DROPPED = "left out, as the format has no way to write them"
    MISREAD = "written, but read back as something else"
    TEXT = "characters of the text change"
    CUT = "a word is cut in two where a slot's edge falls inside it"
    SPACING = "white space changes, but no word"
    SLOTS = "a slot is lost, or holds other words"
    PADDING = "a slot no longer holds the white space at its edge"
    LABELS = "a slot's label changes"
    ATTRIBUTES = "a slot's role, group or value is lost"
    INTENTS = "intents change"


class Loss(NamedTuple):
    number: int  # Of the sample, from 0.
    kinds: Sequence[LossKind]
    old: Sample
    new: Sample | None


class Fitted:
    """Samples as a format can hold them. Only those that this changes are kept; of the rest, a hash."""

    def __init__(self, samples: Sequence[Sample], writer: Writer) -> None:
        self._samples, self._hashes = samples, array("q")
        self._changed: dict[int, Sample | None] = {}
        self.left_behind = Counter[str]()  # The details that the format cannot hold, by a singular noun.
        for number, old in enumerate(samples):
            new, fields = writer.fit(old), detail_fields(old)
            for name in [name for name, value in fields.items() if not writer.holds(name, value)]:
                self.left_behind[f"`{name.removeprefix(META_PREFIX)}` field"] += 1
                del fields[name]
            self._hashes.append(content_hash(new, fields))
            if new != old:
                self._changed[number] = new

    @property
    def kept(self) -> Lazy[Sample]:
        left_out = [number for number, new in self._changed.items() if new is None]
        numbers = np.flatnonzero(~mask_of(left_out, len(self._samples)))
        return Lazy(lambda number: self._changed.get(number) or self._samples[number], numbers)

    def losses(self, written: Counter[int]) -> list[Loss]:
        """`written` counts the hashes of the samples that were read back."""
        losses = []
        for number, key in enumerate(self._hashes):
            written[key] -= 1
            if written[key] < 0 and self._changed.get(number, True):
                losses.append(Loss(number, [LossKind.MISREAD], self._samples[number], None))
            elif number in self._changed:
                old, new = self._samples[number], self._changed[number]
                losses.append(Loss(number, kinds_of_loss(old, new), old, new))
        return losses


def content_hash(sample: Sample | None, fields: Mapping[str, Any]) -> int:
    """Of a sample with its details. Those compare as text, because a cell or a comment has no numbers."""
    return hash((sample, frozenset((name, as_text(value)) for name, value in fields.items())) if fields else sample)


def kinds_of_loss(old: Sample, new: Sample | None) -> list[LossKind]:
    if new is None:
        return [LossKind.DROPPED]
    kinds = [_text_loss(old, new)] if old.text != new.text else []
    values, new_values = ([sample.slot_text(slot) for slot in sample.slots] for sample in (old, new))
    if len(values) != len(new_values):
        kinds.append(LossKind.SLOTS)
    else:
        if LossKind.TEXT not in kinds and list(map(str.split, values)) != list(map(str.split, new_values)):
            kinds.append(LossKind.SLOTS)
        elif not kinds and values != new_values:
            kinds.append(LossKind.PADDING)
        pairs = list(zip(old.slots, new.slots, strict=True))
        kinds += [LossKind.LABELS] * any(before.label != after.label for before, after in pairs)
        kinds += [LossKind.ATTRIBUTES] * any(before.attributes != after.attributes for before, after in pairs)
    return kinds + [LossKind.INTENTS] * (old.intents != new.intents) or [LossKind.SLOTS]


def _text_loss(old: Sample, new: Sample) -> LossKind:
    words = new.text.split()
    if words == old.text.split():
        return LossKind.SPACING
    return (
        LossKind.CUT
        if words == [word for start, end in pieces(old) for word in old.text[start:end].split()]
        else LossKind.TEXT
    )


def described(losses: Sequence[Loss], place: Callable[[int], str]) -> list[str]:
    """Lines that count each kind of loss and show its first samples, before and after."""
    by_kind = defaultdict(list)
    for loss in losses:
        for kind in loss.kinds:
            by_kind[kind].append(loss)
    lines = []
    for kind in filter(by_kind.__contains__, LossKind):
        found = by_kind[kind]
        lines.append(f"  {counted(len(found), 'sample')}: {kind.value}")
        for number, _, old, new in found[:_EXAMPLES]:
            lines += f"    {place(number)}", *_before_and_after(old, new)
        lines += [f"    and {len(found) - _EXAMPLES:,} more"] * (len(found) > _EXAMPLES)
    return lines


def _before_and_after(old: Sample, new: Sample | None) -> list[str]:
    lines = [printable(print_line(sample)) for sample in (old, new) if sample is not None]
    same = Prefix.similarity(*lines) if new else 0
    if same > _SHOWN - 20:
        lines = ["…" + line[same - _SHOWN // 2 :] for line in lines]
    return [f"      {sign} {shortened(line, _SHOWN)}" for sign, line in zip("-+", lines, strict=False)]
