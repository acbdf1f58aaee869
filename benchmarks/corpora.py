"""The public corpora that benchmarks read, and large corpora grown from them."""

import os
import random
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import find_inputs

_SEEDS = ("snips/train", "atis/train", "massive/en-US.jsonl.gz")


def data_folder() -> Path:
    folder = Path(os.environ.get("SLOTWISE_DATA", "")).resolve()
    if not (folder / "snips").is_dir():
        sys.exit("Skipped: set SLOTWISE_DATA to the folder of public corpora; see docs/contributing.md.")
    return folder


@cache
def public(name: str) -> list[Sample]:
    """The samples of a file or a folder under the data folder."""
    return list(Dataset.load(find_inputs([data_folder() / name])).index.samples())


def grown(size: int, seed: int = 0) -> list[Sample]:
    """Real sentences with their slots refilled, so that most lines differ and the vocabulary keeps growing."""
    generator = random.Random(seed)
    sentences = [sample for name in _SEEDS for sample in public(name)]
    values = defaultdict(list)
    for sample in sentences:
        for slot in sample.slots:
            values[slot.label].append(sample.slot_text(slot))
    # A label takes a value never seen before as often as it does in the real data.
    novelty = {label: len(set(texts)) / len(texts) for label, texts in values.items()}
    words = sorted({word for sample in sentences for word in sample.text.split() if word.isalpha()})

    def new_word() -> str:
        return generator.choice(words)[:4] + generator.choice(words)[-3:]

    def value(label: str) -> str:
        *kept, last = generator.choice(values[label]).split()
        return " ".join([*kept, new_word() if generator.random() < novelty[label] / 2 else last])

    def refilled(sample: Sample) -> Sample:
        text, done, slots = "", 0, []
        for slot in sample.slots:
            text += sample.text[done : slot.start]
            filling = value(slot.label)
            slots.append(slot._replace(start=len(text), end=len(text) + len(filling)))
            text, done = text + filling, slot.end
        ending = "" if len(slots) > 1 else " " + generator.choice(words)
        return Sample(text + sample.text[done:] + ending, sample.intents, tuple(slots))

    return [refilled(generator.choice(sentences)) for _ in range(size)]
