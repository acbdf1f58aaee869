"""Train and evaluate on a loaded corpus. The command line and the library both start here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.loading.dataset import Dataset
from slotwise.model.evaluation import Evaluation, evaluate
from slotwise.model.options import ModelOptions
from slotwise.model.selection import annotated_places, capped, evaluation_samples, training_rows
from slotwise.model.trained import TrainedModel
from slotwise.text.wording import counted

_FEWEST_LEFT = 10


@dataclass(frozen=True)
class TrainingData:
    """The rest of the corpus need not stay in memory while a model learns this."""

    samples: list[Sample]
    dev: list[Sample]
    options: ModelOptions
    left_out: dict[str, int]  # How many samples, by a phrase that says which.
    warning: str | None


def training_data(dataset: Dataset, rows: Ints, changes: Mapping[str, Any]) -> TrainingData:
    """`changes` win over the options in the settings."""
    index, options = dataset.index, dataset.settings.values.model.changed(**changes)
    trained, dev = training_rows(index, rows)
    usable = index.samples(trained[annotated_places(index.samples(trained))])
    samples = capped(usable, options)
    left_out = {
        "of the test split": len(rows) - len(trained) - len(dev),
        "with no annotation": len(trained) - len(usable),
        "because the corpus is very large (samples with rare labels were kept)": len(usable) - len(samples),
    }
    split = index.split_of(trained[0]) if len(trained) else None
    warning = None
    if split in ("dev", "test"):
        warning = f"There is no training data, so the model learns the {split} split. Do not evaluate it on that split."
    return TrainingData(samples, list(index.samples(dev)), options, left_out, warning)


def evaluation_on(
    tagger: TrainedModel, index: Index, rows: Ints | None, threshold: float | None, *, keep_learned: bool = False
) -> Evaluation:
    """Scores on the test split, or on all samples if there is none, without the texts that the model has learned."""
    samples = evaluation_samples(index, rows)
    learned = tagger.has_learned(samples)
    unseen = [sample for sample, is_learned in zip(samples, learned, strict=True) if keep_learned or not is_learned]
    if len(unseen) < min(_FEWEST_LEFT, len(samples) / 2):
        share = "all" if not unseen else f"{sum(learned):,} of the"
        raise SlotwiseError(
            f"The model was trained on {share} {counted(len(samples), 'sample')} here, so a score would mean nothing."
            " Use `slotwise split` to set test data aside, train again, and evaluate on the test data."
        )
    return replace(evaluate(tagger, unseen, threshold), left_out_as_learned=len(samples) - len(unseen))
