"""Where the two kinds of model differ. torch is imported only for the one that needs it."""

from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.model.fast.scorer import FastScorer
from slotwise.model.labels import EncodedExample, Labels
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import Ensemble, OnProgress, Scorer


def fit(
    examples: Sequence[EncodedExample],
    labels: Labels,
    options: ModelOptions,
    validate: Callable[[Scorer], float] | None,
    report: OnProgress,
) -> Scorer:
    def fast() -> Scorer:
        return FastScorer.fit(examples, labels, options, report)

    if options.kind == "fast":
        return fast()
    _require_extra()
    from slotwise.model.transformer.fitting import fine_tune

    return _with_fast_model(fine_tune(examples, labels, options, validate, report), fast, options)


def load(files: Mapping[str, Path], labels: Labels, options: ModelOptions) -> Scorer:
    def fast() -> Scorer:
        return FastScorer.load(files, labels)

    if options.kind == "fast":
        return fast()
    _require_extra()
    from slotwise.model.transformer.scorer import TransformerScorer

    return _with_fast_model(TransformerScorer.load(files, labels, options.transformer), fast, options)


def _with_fast_model(network: Scorer, fast: Callable[[], Scorer], options: ModelOptions) -> Scorer:
    weight = options.transformer.fast_weight
    return Ensemble(network, fast(), weight) if weight else network


def _require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers"))):
        raise SlotwiseError(
            'The `transformer` tagger needs the `model` extra: run `pip install ".[model]"` in the Slotwise repository.'
            " The `fast` tagger needs nothing more."
        )
