"""From samples to a calibrated tagger."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError
from slotwise.model import kinds
from slotwise.model.calibration import Calibration
from slotwise.model.labels import EncodedExample, Labels
from slotwise.model.memory import Memory, text_digests
from slotwise.model.options import ModelOptions
from slotwise.model.robust import with_variants
from slotwise.model.scorer import OnProgress, Progress, Scorer, ignore_progress
from slotwise.model.selection import annotated, capped
from slotwise.model.trained import Guess, TrainedModel

MIN_SAMPLES = 10
_MAX_INTENTS = 5000
_MAX_KINDS = 1000
_HELD_OUT_SHARE = 0.2
_MAX_HELD_OUT = 700
_MAX_RETRAINED = 3000  # Past this, the held-out samples are not worth training a transformer again for.
_MAX_TRIAL = 5000  # Samples for a model that only serves to calibrate the final one.


class TooFewSamplesError(SlotwiseError):
    """The corpus is too small to learn from, so far."""


def train(
    samples: Iterable[Sample],
    options: ModelOptions | None = None,
    dev: Iterable[Sample] = (),
    report: OnProgress = ignore_progress,
) -> TrainedModel:
    """Held-out samples stop training and calibrate it. They are `dev`, or else a part of `samples`."""
    options = options or ModelOptions()
    samples = capped(annotated(samples), options)
    labels = Labels.of(samples)
    examples = distinct_examples(samples, labels)
    _check_size(examples, labels)
    texts = set(map(_text, examples))
    learned, held_out = examples, [e for e in distinct_examples(annotated(dev), labels) if _text(e) not in texts]
    if len(held_out) < MIN_SAMPLES:
        learned, held_out = _held_apart(examples, options.seed)
    is_trial = len(learned) < len(examples) and (options.kind == "fast" or len(examples) <= _MAX_RETRAINED)
    if is_trial and len(learned) > _MAX_TRIAL:
        learned = random.Random(options.seed).sample(learned, _MAX_TRIAL)

    modes = ("off", "on") if options.robust == "auto" else (options.robust,)
    trained = (fit(learned, labels, structs.replace(options, robust=mode), report, held_out) for mode in modes)
    model, guesses = max(
        ((model, _guesses_from_words(model, held_out)) for model in trained),
        key=lambda pair: _quality(pair[1], held_out),
    )
    if is_trial:
        model = fit(examples, labels, model.options, lambda step: report(_renamed(step)))
    return replace(_calibrated(model, guesses, held_out), learned_texts=text_digests(samples))


def distinct_examples(samples: Iterable[Sample], labels: Labels) -> list[EncodedExample]:
    return [example for example in dict.fromkeys(map(labels.example, samples)) if example.words]


def fit(
    examples: Sequence[EncodedExample],
    labels: Labels,
    options: ModelOptions,
    report: OnProgress = ignore_progress,
    held_out: Sequence[EncodedExample] = (),
) -> TrainedModel:
    """One round of training, with no calibration. Folds of one corpus can share its `labels`."""
    memory = Memory.of(examples, labels, options.free_text_slots)
    if options.robust == "on":
        examples = with_variants(examples, labels, memory, options.seed)

    def validate(scorer: Scorer) -> float:
        return _quality(_guesses_from_words(TrainedModel(options, scorer, memory), held_out), held_out)

    return TrainedModel(options, kinds.fit(examples, labels, options, validate if held_out else None, report), memory)


def _check_size(examples: Sequence[EncodedExample], labels: Labels) -> None:
    if len(examples) < MIN_SAMPLES:
        raise TooFewSamplesError(
            f"Training needs at least {MIN_SAMPLES} different annotated samples, and the corpus has {len(examples)}."
            " Add more samples."
        )
    for count, limit, what in (
        (len(labels.intents), _MAX_INTENTS, "intents"),
        (len(labels.kinds), _MAX_KINDS, "slot labels"),
    ):
        if count > limit:
            raise SlotwiseError(f"The corpus has {count:,} {what}, but a tagger can learn at most {limit:,}.")


def _renamed(step: Progress) -> Progress:
    return step._replace(stage=f"{step.stage} on all samples")


def _text(example: EncodedExample) -> tuple[str, ...]:
    return tuple(map(fold, example.words))


def _held_apart(examples: list[EncodedExample], seed: int) -> tuple[list[EncodedExample], list[EncodedExample]]:
    """Samples to train on and samples to validate on. No text is in both."""
    texts = list(dict.fromkeys(map(_text, examples)))
    held = set(random.Random(seed).sample(texts, min(int(_HELD_OUT_SHARE * len(texts)), _MAX_HELD_OUT)))
    return [e for e in examples if _text(e) not in held], [e for e in examples if _text(e) in held]


def _guesses_from_words(model: TrainedModel, examples: Sequence[EncodedExample]) -> list[Guess]:
    return model.guess([EncodedExample(example.words) for example in examples])


def _quality(guesses: Sequence[Guess], examples: Sequence[EncodedExample]) -> float:
    """F1 over slots and intents together."""
    right = total = 0
    for guess, example in zip(guesses, examples, strict=True):
        guessed, wanted = {*guess.intents, *guess.spans}, {*example.intents, *example.spans}
        right += 2 * len(guessed & wanted)
        total += len(guessed) + len(wanted)
    return right / max(total, 1)


def _calibrated(model: TrainedModel, guesses: Sequence[Guess], examples: Sequence[EncodedExample]) -> TrainedModel:
    intents, slots = [], []
    for guess, example in zip(guesses, examples, strict=True):
        if example.intents:
            intents += [(features, intent in example.intents) for intent, features in guess.intents.items()]
        slots += [(features, span in example.spans) for span, features in guess.spans.items()]
    return replace(model, intent_calibration=Calibration.fit(intents), slot_calibration=Calibration.fit(slots))
