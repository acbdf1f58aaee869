"""Measures as people read them: what the terminal, the editor and the report all show."""

from collections.abc import Sequence
from typing import NamedTuple

from slotwise.stats.counts import Frequencies
from slotwise.stats.intents import IntentProfile
from slotwise.stats.slots import SlotProfile
from slotwise.stats.summary import SAMPLED_ROWS, ClassSummary, Summary, lacks_spaces
from slotwise.text.display import width
from slotwise.text.wording import counted

_EIGHTHS = ("", *"▏▎▍▌▋▊▉")


class Figure(NamedTuple):
    name: str
    value: str
    note: str = ""


class Bar(NamedTuple):
    label: str  # The corpus's own text, not yet safe to show.
    size: float
    printed: str


class Chart(NamedTuple):
    title: str
    bars: tuple[Bar, ...]
    note: str = ""


def figures(summary: Summary) -> list[Figure]:
    lengths, estimated = summary.lengths, summary.estimated
    splits = ", ".join(f"{size:,} {split}" for split, size in summary.splits.items())
    spread = (
        f"tokens per sample; median {lengths.median:g}, {lengths.shortest} to {lengths.longest:,}" if lengths else ""
    )
    overlap = (
        "needs a train and a test split"
        if summary.coverage is None
        else "how similar the test samples are to the training samples"
    )
    return [
        Figure("Samples", f"{summary.samples:,}", splits),
        Figure("Intents", f"{summary.intents:,}"),
        Figure("Slots", f"{summary.slots:,}", counted(summary.spans, "span") if summary.spans else ""),
        Figure("Length", f"{lengths.mean:.1f}" if lengths else "-", spread),
        Figure("Vocabulary", f"{summary.vocabulary:,}", f"different words in {counted(summary.words, 'word')}"),
        Figure("TTR", ratio(summary.ttr), "type-token ratio: the share of different words in an intent"),
        Figure("Diversity", ratio(summary.diversity, "diversity" in estimated), "how much an intent's samples differ"),
        Figure("Coverage", ratio(summary.coverage, "coverage" in estimated), overlap),
    ]


def caveats(summary: Summary) -> list[str]:
    notes = []
    if sampled := sum(bool(each.estimated) for each in summary.classes):
        notes.append(
            f"≈ marks an estimate. {counted(sampled, 'class is', 'classes are')} too large to compare all samples."
            f" The figure comes from {SAMPLED_ROWS:,} random samples of each."
        )
    if lacks_spaces(summary.tokens, summary.words):
        notes.append(
            "TTR, diversity and coverage are not given: they count words between spaces, and this text has few spaces."
        )
    return notes


def class_ratios(each: ClassSummary) -> list[str]:
    """TTR, diversity and coverage."""
    return [ratio(getattr(each, name), name in each.estimated) for name in ("ttr", "diversity", "coverage")]


def ratio(value: float | None, estimated: bool = False) -> str:
    return "-" if value is None else "≈" * estimated + f"{value:.3f}"


def slot_charts(slot: SlotProfile) -> list[Chart]:
    return [
        frequency_chart("Values", slot.values),
        frequency_chart("Left context", slot.left),
        frequency_chart("Right context", slot.right),
    ]


def intent_charts(intent: IntentProfile) -> list[Chart]:
    words = tuple(Bar(word.token, word.weight, f"{word.weight:,.1f}") for word in intent.key_words)
    return [Chart("Key words by tf-idf", words), frequency_chart("Slots", intent.slots)]


def frequency_chart(title: str, counts: Frequencies) -> Chart:
    bars = tuple(Bar(label, count, _with_share(count, counts.total)) for label, count in counts.top)
    rest = f"{counts.distinct - len(bars):,} more: {_with_share(counts.others, counts.total)}" if counts.others else ""
    return Chart(title, bars, rest)


def _with_share(count: int, total: int) -> str:
    return f"{count:,} (<1%)" if count / total < 0.005 else f"{count:,} ({count / total:.0%})"


def drawn_bar(share: float, columns: int) -> str:
    """A bar of block characters that fills a share of some columns, and is never empty."""
    whole, rest = divmod(max(round(8 * columns * share), 1), 8)
    return "█" * whole + _EIGHTHS[rest]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines: printable names on the left, and figures to the right of their columns."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name + " " * (widths[0] - width(name)), *map(str.rjust, rest, widths[1:])]) for name, *rest in rows
    ]


def clipped(label: str, columns: int) -> str:
    """Without its middle, because long names tend to differ at their ends."""
    if width(label) <= columns:
        return label
    shorter = (f"{label[:kept]}…{label[-kept:]}" for kept in range(min(columns, len(label)) // 2, 0, -1))
    return next(text for text in shorter if width(text) <= columns)
