"""Corpora with known errors, for fitting the audit's weights and for measuring it."""

import hashlib
import pickle
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks.corpora import public
from benchmarks.lint_accuracy import dataset_of
from benchmarks.spoil import spoiled
from slotwise.audit.findings import RuleFindings, rule_findings
from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import tokenize
from slotwise.model import kinds
from slotwise.model.decoding import intent_probabilities, parse
from slotwise.model.labels import EncodedExample, Labels
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import ignore_progress
from slotwise.model.training import distinct_examples
from slotwise.operations.checking import linter_for

_WEAK_TAGGER_SAMPLES = 300
_Result = TypeVar("_Result")


class Trial(NamedTuple):
    samples: list[Sample]
    originals: dict[int, Sample | None]  # The samples that are wrong, each as it should be if that is known.


def slipped(name: str, seed: int, size: int | None = None) -> Trial:
    """3% of the samples have one random error."""
    clean = _part(name, seed, size)
    samples, key = spoiled(clean, seed)
    return Trial(samples, {number: clean[number] for number in key})


def careless(name: str, seed: int, size: int | None = None) -> Trial:
    """More sorts of slip: some of those samples have a needless slot instead, and some have a second error."""
    (samples, originals), generator = slipped(name, seed, size), random.Random(seed)
    again = spoiled(samples, seed + 1, share=0.25)[0]
    labels = defaultdict(list)
    for sample in samples:
        labels[sample.intents] += [slot.label for slot in sample.slots]
    for number, original in originals.items():
        samples[number] = again[number]
        if original and labels[original.intents] and generator.random() < 0.15:
            token = generator.choice(tokenize(original.text))
            extra = Slot(generator.choice(labels[original.intents]), token.start, token.end)
            if (wrong := original.with_slots([*original.slots, extra])).slots_are_flat():
                samples[number] = wrong
    return Trial(samples, {number: original for number, original in originals.items() if samples[number] != original})


def misread(name: str, seed: int, size: int | None = None) -> Trial:
    """3% of the samples have the mistakes of a tagger that has learned little, and these are plausible."""
    clean, generator = _part(name, seed, size), random.Random(seed)
    labels = Labels.of(clean)
    examples = distinct_examples(generator.sample(clean, _WEAK_TAGGER_SAMPLES), labels)
    weak = kinds.fit(examples, labels, ModelOptions(seed=seed), None, ignore_progress)
    numbers = generator.sample(range(len(clean)), len(clean) // 4)
    right = [labels.example(clean[number]) for number in numbers]
    intents = map(labels.best_intents, intent_probabilities(weak, [EncodedExample(example.words) for example in right]))
    guesses = [EncodedExample(example.words, guess) for example, guess in zip(right, intents, strict=True)]
    trial = Trial(list(clean), {})
    for number, example, guess, parsed in zip(numbers, right, guesses, parse(weak, guesses), strict=True):
        if guess._replace(spans=tuple(parsed.spans)) != example and len(trial.originals) < 0.03 * len(clean):
            text = clean[number].text
            slots = tuple(labels.slot(span, tokenize(text)) for span in parsed.spans)
            trial.samples[number] = Sample(text, labels.intent_names(guess.intents), slots)
            trial.originals[number] = clean[number]
    return trial


def _part(name: str, seed: int, size: int | None) -> list[Sample]:
    return random.Random(seed).sample(public(name), size) if size else public(name)


def findings_about(samples: Sequence[Sample]) -> RuleFindings:
    dataset = dataset_of(samples)
    return rule_findings(linter_for(dataset), dataset.index.rows())


def cached(folder: Path | None, name: str, samples: Sequence[Sample], compute: Callable[[], _Result]) -> _Result:
    """With a folder, nothing is computed twice for the same samples."""
    if folder is None:
        return compute()
    path = folder / f"{name}-{hashlib.sha256(repr(list(samples)).encode()).hexdigest()[:16]}.pickle"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(compute()))
    return pickle.loads(path.read_bytes())
