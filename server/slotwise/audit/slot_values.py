"""The `value` attribute that the corpus gives to a slot's words."""

from collections import defaultdict
from collections.abc import Iterable

from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import fold


class SlotValues:
    def __init__(self, samples: Iterable[Sample]) -> None:
        self._values: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        for sample in samples:
            for slot in sample.slots:
                self._values[slot.label, fold(sample.slot_text(slot))].add(slot.value)

    def agreed(self, sample: Sample, slot: Slot) -> str | None:
        """The value of all slots with this label and these words, if they have the same one."""
        values = self._values.get((slot.label, fold(sample.slot_text(slot))), ())
        return next(iter(values)) if len(values) == 1 else None
