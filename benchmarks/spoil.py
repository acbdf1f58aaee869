"""Plant annotation errors in a corpus, of the kinds that annotators make."""

import random
from collections import defaultdict
from collections.abc import Sequence

from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import tokenize

KINDS = ("drop", "edge", "type", "intent")


def spoiled(samples: Sequence[Sample], seed: int, share: float = 0.03) -> tuple[list[Sample], dict[int, str]]:
    """A copy with some samples spoiled, and the kind of error by sample number."""
    generator = random.Random(seed)
    intents = sorted({sample.intents for sample in samples})
    labels: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for sample in samples:
        labels[sample.intents].update(slot.label for slot in sample.slots)

    def errors(sample: Sample, kind: str) -> list[Sample]:
        if kind == "intent":
            return [sample.replace(intents=other) for other in intents if other != sample.intents]
        if not sample.slots:
            return []
        slot = generator.choice(sample.slots)
        rest = [other for other in sample.slots if other != slot]
        if kind == "drop":
            return [sample.with_slots(rest)]
        relabelled = [slot._replace(label=label) for label in sorted(labels[sample.intents] - {slot.label})]
        changed = (sample.with_slots([*rest, new]) for new in (_moved(sample, slot) if kind == "edge" else relabelled))
        return [candidate for candidate in changed if candidate.slots_are_flat()]

    result, key = list(samples), {}
    for number in generator.sample(range(len(samples)), len(samples)):
        if len(key) == round(share * len(samples)):
            break
        kind = generator.choice(KINDS)
        if candidates := errors(samples[number], kind):
            result[number], key[number] = generator.choice(candidates), kind
    return result, key


def _moved(sample: Sample, slot: Slot) -> list[Slot]:
    """The slot with one token more or fewer at either end."""
    before, after = tokenize(sample.text, 0, slot.start), tokenize(sample.text, slot.end)
    inside = tokenize(sample.text, slot.start, slot.end)
    starts, ends = before[-1:] + inside[1:2], after[:1] + inside[-2:-1]
    return [slot._replace(start=token.start) for token in starts] + [slot._replace(end=token.end) for token in ends]
