"""Time `slotwise stats` against the pairwise loop that defines diversity and coverage, and as corpora grow."""

import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

from benchmarks.corpora import grown
from benchmarks.table2 import local_catalogue
from slotwise import Corpus
from slotwise.corpus.index import Index
from slotwise.stats.intents import intent_profile
from slotwise.stats.slots import slot_profile
from slotwise.stats.survey import survey

# The loop would take minutes on MIT Movie, so there it does every 50th sample's share of the work.
STRIDES = {"clinc150": 1, "mit-movie": 50}
SIZES = (15_000, 150_000, 1_000_000)

Grams = list[set[tuple[str, ...]]]


def grams_of(text: str) -> Grams:
    words = text.lower().split()
    return [{tuple(words[start : start + n]) for start in range(len(words) - n + 1)} for n in (1, 2, 3)]


def similarity(ours: Grams, theirs: Grams) -> float:
    return sum(len(a & b) / len(a | b) for a, b in zip(ours, theirs, strict=True) if a or b) / 3


def pairwise(corpus: Corpus, stride: int = 1) -> tuple[float, float | None, float]:
    """Diversity and coverage as the formulas are printed, and the loop's CPU seconds. N-grams are made once."""
    classes: dict[str | None, list[tuple[Grams, str | None]]] = defaultdict(list)
    for sample in corpus:
        for intent in set(sample.intents) or [None]:
            classes[intent].append((grams_of(sample.text), sample.split))
    started = time.process_time()
    diversities, coverages = [], []
    for members in classes.values():
        diversities.append(fmean(1 - similarity(a, b) for a, _ in members[::stride] for b, _ in members))
        train, test = ([grams for grams, split in members if split == wanted] for wanted in ("train", "test"))
        if train and test:
            coverages.append(fmean(max(similarity(a, b) for a in train) for b in test[::stride]))
    return fmean(diversities), fmean(coverages) if coverages else None, stride * (time.process_time() - started)


def command_seconds(*arguments: str) -> tuple[float, float]:
    """Wall and CPU time, from starting Python to the last line of output."""
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "slotwise", *arguments], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - started, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def against_the_loop(name: str, stride: int) -> None:
    corpus = Corpus(name)
    wall, cpu = min(command_seconds("stats", name) for _ in range(3))
    summary, measures = corpus.stats(), cpu_seconds(corpus.stats)
    diversity, coverage, loop = pairwise(corpus, stride)
    print(f"{name}: the loop takes {loop:.1f} s" + f" (from 1 sample in {stride})" * (stride > 1))
    print(f"  slotwise stats  {cpu:.2f} s CPU, {wall:.2f} s wall: {loop / cpu:.0f} times as fast")
    print(f"  Corpus.stats()  {measures:.2f} s CPU: {loop / measures:.0f} times as fast")
    if stride == 1:
        print(f"  diversity {summary.diversity:.6f} (loop {diversity:.6f})")
        print(f"  coverage {summary.coverage:.6f} (loop {coverage:.6f})")


def at_size(size: int) -> None:
    index = Index.of(grown(size))
    labels, intents = index.name_counts("slot"), index.name_counts("intent")
    slot = cpu_seconds(lambda: slot_profile(index, max(labels, key=labels.__getitem__)))
    intent = cpu_seconds(lambda: intent_profile(index, max(intents, key=intents.__getitem__)))
    everything = cpu_seconds(lambda: survey(index), 1)
    print(f"{size:>9,} samples: largest slot {slot * 1e3:.1f} ms, largest intent {intent * 1e3:.1f} ms,", end=" ")
    print(f"all of `stats` after loading {everything:.1f} s")


def main() -> None:
    with local_catalogue():
        for name, stride in STRIDES.items():
            against_the_loop(name, stride)
    for size in SIZES:
        at_size(size)


if __name__ == "__main__":
    main()
