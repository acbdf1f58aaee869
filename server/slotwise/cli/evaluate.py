"""`slotwise evaluate`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from slotwise.cli.inputs import load, note, paths_argument, read_options
from slotwise.cli.output import echo_lines, paint
from slotwise.cli.tag import model_option
from slotwise.loading.discovery import ReadOptions
from slotwise.model import storage
from slotwise.model.evaluation import Confusion, Evaluation, LabelScores
from slotwise.operations.training import evaluation_on
from slotwise.stats.display import aligned
from slotwise.text.display import printable
from slotwise.text.wording import counted

_CONFUSIONS = 10


@click.command()
@paths_argument
@model_option
@click.option("--threshold", type=click.FloatRange(0, 1), metavar="P", help="Score suggestions at this confidence.")
@click.option("--keep-learned", is_flag=True, help="Also score texts that the model was trained on.")
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text")
@read_options
def command(
    paths: tuple[str, ...], model: Path, threshold: float | None, keep_learned: bool, output: str, reading: ReadOptions
) -> None:
    """Score a tagger on the test split, or on all annotated samples if there is no test split.

    Samples whose text the model was trained on are left out.

    \b
    slotwise evaluate data/test.nlu --model model
    """
    tagger = storage.load(model)
    index = load(paths, reading).index
    scores = evaluation_on(tagger, index, None, threshold, keep_learned=keep_learned)
    if learned := scores.left_out_as_learned:
        note(f"Left out {counted(learned, 'sample')} whose text the model was trained on.")
    if scores.overall.samples + learned < len(index):
        scored = counted(scores.overall.samples, "sample")
        note(f"Scoring {scored} of {len(index):,}. The others are outside the test split, or have no labels.")
    if output == "json":
        click.echo(json.dumps(scores.to_json(), ensure_ascii=False))
        return
    sections = [
        _summaries(scores),
        _suggestions(scores),
        _by_label("Intent", scores.intents),
        _by_label("Slot", scores.slots),
        _confusions("Intent → predicted", scores.intent_confusions),
        _confusions("Slot → predicted", scores.slot_confusions),
    ]
    echo_lines(["\n\n".join(filter(None, map("\n".join, sections)))])


def _summaries(scores: Evaluation) -> Iterator[str]:
    subsets = {"all": scores.overall, "with new words (OOV)": scores.oov, "with new patterns (OOD)": scores.ood}
    rows = [[name, f"{samples:,}", *map(_percent, shares)] for name, (samples, *shares) in subsets.items()]
    return _table(["", "Samples", "Slot F1", "Intent accuracy", "Frame accuracy"], rows)


def _suggestions(scores: Evaluation) -> Iterator[str]:
    kinds = {"intents": scores.suggested_intents, "slots": scores.suggested_slots}
    rows = [[name, _percent(each.coverage), _percent(each.precision)] for name, each in kinds.items()]
    return _table([f"At confidence {scores.threshold:g}", "Suggested", "Right"], rows)


def _by_label(title: str, by_label: dict[str, LabelScores]) -> Iterator[str]:
    rows = [
        [name, f"{label.annotated:,}", *map(_percent, (label.precision, label.recall, label.f1))]
        for name, label in by_label.items()
    ]
    return _table([title, "Annotated", "Precision", "Recall", "F1"], rows)


def _confusions(title: str, confusions: list[Confusion]) -> Iterator[str]:
    rows = [[f"{annotated} → {predicted}", f"{times:,}"] for annotated, predicted, times in confusions[:_CONFUSIONS]]
    return _table([title, "Times"], rows)


def _table(heading: list[str], rows: Sequence[list[str]]) -> Iterator[str]:
    if rows:
        first, *rest = aligned([heading, *([printable(name), *figures] for name, *figures in rows)])
        yield from (paint(first, bold=True), *rest)


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"
