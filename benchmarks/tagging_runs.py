"""Train one tagger on one public corpus, and measure it."""

import hashlib
import json
import random
import statistics
import time
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from seqeval.metrics import f1_score

from benchmarks.corpora import data_folder
from slotwise.corpus.sample import Sample, Split
from slotwise.corpus.tokens import tokenize
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import find_inputs
from slotwise.model import storage
from slotwise.model.evaluation import SubsetScores, evaluate
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import Ensemble
from slotwise.model.suggestion import Suggestion
from slotwise.model.trained import TrainedModel
from slotwise.model.training import train

CORPORA = {
    "Snips": "snips",
    "ATIS": "atis",
    "MIT Restaurant": "mit-restaurant",
    "MIT Movie": "mit-movie",
    "MASSIVE": "massive/en-US.jsonl.gz",
    "WNUT-17": "wnut17",
    "BANKING77": "banking77",
    "MixSNIPS": "mixsnips-clean",
}


@dataclass(frozen=True)
class Run:
    """With a `size`, the tagger gets that many random training lines."""

    corpus: str
    options: ModelOptions = field(default_factory=ModelOptions)
    size: int | None = None
    gets_dev: bool = True

    def figures(self, cache: Path) -> dict[str, Any]:
        """The run's figures. Its model and its cost are kept in `cache`, so a long benchmark can be resumed."""
        folder = cache / hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:16]
        if not (folder / "figures.json").exists():
            if not (folder / "cost.json").exists():
                self._train(folder)
            cost = json.loads((folder / "cost.json").read_text())
            (folder / "figures.json").write_text(json.dumps(cost | self._measure(storage.load(folder))))
        return json.loads((folder / "figures.json").read_text())

    def _train(self, folder: Path) -> None:
        samples, dev = split(self.corpus, "train"), split(self.corpus, "dev")
        if not samples:
            samples, dev = dev, []
        if self.size:
            samples = random.Random(self.options.seed).sample(samples, self.size)
        wall, cpu = time.perf_counter(), time.process_time()
        storage.save(train(samples, self.options, dev if self.gets_dev else ()), folder)
        cost = {"wall_seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
        (folder / "cost.json").write_text(json.dumps(cost))

    def _measure(self, tagger: TrainedModel) -> dict[str, Any]:
        test, dev = split(self.corpus, "test"), split(self.corpus, "dev")
        guesses = list(tagger.predict(Sample(sample.text) for sample in test))
        alone = replace(tagger, scorer=tagger.scorer.main) if isinstance(tagger.scorer, Ensemble) else None
        return evaluate(tagger, test).to_json() | {
            "alone": evaluate(alone, test).overall._asdict() if alone else dict.fromkeys(SubsetScores._fields),
            "dev_f1": evaluate(tagger, dev).overall.slot_f1 if split(self.corpus, "train") and dev else None,
            "seqeval_f1": seqeval_f1(test, guesses) if tagger.labels.kinds else None,
            "calibration_error": _calibration_error(test, guesses) if tagger.labels.kinds else None,
            "line_ms": statistics.median(_milliseconds(tagger, sample) for sample in test[:200]),
        }


@cache
def split(corpus: str, name: Split) -> list[Sample]:
    index = _dataset(corpus).index
    rows = index.rows()
    return list(index.samples(rows[index.are_in_split(rows, name)]))


@cache
def _dataset(corpus: str) -> Dataset:
    return Dataset.load(find_inputs([data_folder() / CORPORA[corpus]]))


def seqeval_f1(samples: list[Sample], guesses: list[Suggestion]) -> float:
    return float(f1_score(list(map(_tags, samples)), [_tags(guess.sample) for guess in guesses]))


def _tags(sample: Sample) -> list[str]:
    """A BIO tag for each token, worked out apart from the code under test."""
    tags = []
    for token in tokenize(sample.text):
        slot = next((slot for slot in sample.slots if slot.start <= token.start < slot.end), None)
        tags.append("O" if slot is None else f"{'B' if token.start == slot.start else 'I'}-{slot.label}")
    return tags


def _calibration_error(samples: list[Sample], guesses: list[Suggestion]) -> float:
    """The expected calibration error of slots, over ten bins."""
    pairs = [
        (confidence, slot in sample.slots)
        for sample, guess in zip(samples, guesses, strict=True)
        for slot, confidence in guess.slots.items()
    ]
    confidences, right = np.array(pairs).T
    return float(np.abs(np.bincount((confidences * 10).astype(int), confidences - right)).sum() / len(pairs))


def _milliseconds(tagger: TrainedModel, sample: Sample) -> float:
    started = time.process_time()
    tagger.suggest(Sample(sample.text))
    return 1000 * (time.process_time() - started)
