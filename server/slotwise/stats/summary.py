"""The figures that describe a whole corpus."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.columns import SPLITS
from slotwise.corpus.index import Index
from slotwise.stats.counts import classes, intent_frequencies, label_frequencies, rows_or_all
from slotwise.stats.words import coverage, diversity, words_in

EXACT_PAIRS = 300_000_000  # What diversity, and likewise coverage, may compare before large classes are sampled.
SAMPLED_ROWS = 1_000


@dataclass(frozen=True)
class ClassSummary:
    intent: str | None  # `None` holds the samples that have no intent.
    samples: int
    vocabulary: int
    ttr: float | None
    diversity: float | None
    coverage: float | None
    estimated: list[str]  # Which of `diversity` and `coverage` come from `SAMPLED_ROWS` samples.


@dataclass(frozen=True)
class Lengths:
    """Of samples, in tokens."""

    mean: float
    median: float
    shortest: int
    longest: int


@dataclass(frozen=True)
class Summary:
    """`ttr`, `diversity` and `coverage` are means over the classes, or `None` where no class has one."""

    samples: int
    intents: int
    slots: int
    vocabulary: int
    ttr: float | None
    diversity: float | None
    coverage: float | None
    estimated: list[str]
    words: int
    tokens: int
    spans: int
    lengths: Lengths | None
    splits: dict[str, int]
    classes: list[ClassSummary] = field(repr=False)


def summarise(index: Index, rows: Ints | None = None, *, only: str | None = None) -> Summary:
    """With `only`, samples that have several intents count in that one alone."""
    rows = rows_or_all(index, rows)
    members = {intent: its_rows for intent, its_rows in classes(index, rows).items() if only in (None, intent)}
    # Samples of no split count as training data, as `nlu.yml` does beside `test.yml`.
    train = [own[index.are_in_split(own, None, "train")] for own in members.values()]
    test = [own[index.are_in_split(own, "test")] for own in members.values()]
    diversity_limits = _limits(members.values(), members.values())
    coverage_limits = _limits(test, train)
    lengths, word_count = index.token_counts(rows), sum(len(index.texts[row].split()) for row in map(int, rows))
    has_words = not lacks_spaces(int(lengths.sum()), word_count)
    vocabulary: set[str] = set()
    summaries = []
    for (intent, its_rows), its_train, its_test, most, most_tested in zip(
        members.items(), train, test, diversity_limits, coverage_limits, strict=True
    ):
        words = words_in(index, its_rows)
        vocabulary |= words.types
        summaries.append(
            ClassSummary(
                intent,
                len(its_rows),
                len(words.types),
                words.ttr if has_words else None,
                diversity(index, its_rows, most) if has_words else None,
                coverage(index, its_train, its_test, most_tested) if has_words else None,
                ["diversity"] * bool(most) + ["coverage"] * bool(most_tested),
            )
        )
    labels = label_frequencies(index, rows, 0)
    split_sizes = np.bincount(index.by_row.split[rows]).tolist()
    return Summary(
        samples=len(rows),
        intents=intent_frequencies(index, rows).distinct,
        slots=labels.distinct,
        vocabulary=len(vocabulary),
        ttr=_mean(summary.ttr for summary in summaries),
        diversity=_mean(summary.diversity for summary in summaries),
        coverage=_mean(summary.coverage for summary in summaries),
        estimated=list(dict.fromkeys(measure for summary in summaries for measure in summary.estimated)),
        words=word_count,
        tokens=int(lengths.sum()),
        spans=labels.total,
        lengths=_described(lengths) if len(rows) else None,
        splits={split: size for split, size in zip(SPLITS, split_sizes, strict=False) if split and size},
        classes=summaries,
    )


def lacks_spaces(tokens: int, words: int) -> bool:
    """In such text a whole sentence is one word, so measures of words would mean nothing."""
    return tokens > 3 * words


def _described(lengths: Ints) -> Lengths:
    return Lengths(float(lengths.mean()), float(np.median(lengths)), int(lengths.min()), int(lengths.max()))


def _limits(measured: Iterable[Ints], compared_with: Iterable[Ints]) -> list[int | None]:
    """For each class, the rows to sample, or `None` for all. The cheapest classes are the first to be exact."""
    sizes = list(map(len, measured))
    costs = np.multiply(sizes, list(map(len, compared_with)))
    order = np.argsort(costs, kind="stable")
    spent = np.empty_like(costs)
    spent[order] = np.cumsum(costs[order])
    too_large = (spent > EXACT_PAIRS) & np.greater(sizes, SAMPLED_ROWS)
    return [SAMPLED_ROWS if sampled else None for sampled in too_large.tolist()]


def _mean(figures: Iterable[float | None]) -> float | None:
    defined = [figure for figure in figures if figure is not None]
    return fmean(defined) if defined else None
