"""How many planted errors the warnings catch, and how often they are raised on untouched corpora.

With `--read CORPUS`, prints a seeded random sample of the warnings on that corpus, for judging.
"""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Sequence

from benchmarks.corpora import data_folder, public
from benchmarks.spoil import KINDS, spoiled
from slotwise.corpus.sample import Sample
from slotwise.formats.registry import format_named
from slotwise.lint.finding import Finding, Severity
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import OpenSource, Source
from slotwise.operations.checking import linter_for
from slotwise.syntax.printer import print_line
from slotwise.text.file import TextFile

CORPORA = {
    "Snips": "snips/train",
    "ATIS": "atis/train",
    "MIT Movie": "mit-movie/engtrain.bio",
    "MIT Restaurant": "mit-restaurant/restauranttrain.bio",
    "MASSIVE en": "massive/en-US.jsonl.gz",
    "MASSIVE de": "massive/de-DE_test.jsonl.gz",
    "WNUT-17": "wnut17/wnut17train.conll",
}


def dataset_of(samples: Sequence[Sample]) -> Dataset:
    path = data_folder() / "in-memory.nlu"
    text = "".join(print_line(sample) + "\n" for sample in samples)
    return Dataset([OpenSource(Source((path,), format_named("nlu")), lambda _: TextFile.of(path, text))])


def warnings(samples: Sequence[Sample]) -> list[Finding]:
    return [finding for finding in linter_for(dataset_of(samples)).run().all() if finding.severity <= Severity.WARNING]


def warned_lines(samples: Sequence[Sample]) -> set[int]:
    return {finding.range.start.line for finding in warnings(samples)}


def score(name: str, trials: Sequence[tuple[Sequence[Sample], Sequence[Sample], dict[int, str]]]) -> None:
    """Each trial is a clean corpus, its spoiled copy and the key. Counts are pooled over trials."""
    counts: Counter[str] = Counter()
    for clean, noisy, key in trials:
        before, after = warned_lines(clean), warned_lines(noisy)
        counts.update(lines=len(clean), clean=len(before), new=len(after - before))
        counts.update(right=len((after - before) & key.keys()), spoiled=len(key), caught=len(after & key.keys()))
        counts.update(key.values())
        counts.update(f"caught {key[line]}" for line in after & key.keys())

    def ratio(part: str, whole: str, digits: int = 0) -> str:
        return f"{counts[part] / counts[whole]:.{digits}%}" if counts[whole] else "–"

    by_kind = (ratio(f"caught {kind}", kind) for kind in KINDS)
    row = [name, ratio("caught", "spoiled"), ratio("right", "new"), ratio("clean", "lines", 2), *by_kind]
    print("| " + " | ".join(row) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="*", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--read", choices=CORPORA)
    arguments = parser.parse_args()
    if arguments.read:
        samples = public(CORPORA[arguments.read])
        found = warnings(samples)
        print(len(found), "warnings:", dict(Counter(finding.rule for finding in found)))
        for finding in random.Random(arguments.seed).sample(found, min(50, len(found))):
            line = finding.range.start.line
            print(f"{line + 1} {finding.rule}: {print_line(samples[line])}\n    {finding.message}")
        return

    print("| Corpus | Caught | New warnings that are right | Clean lines warned on |", " | ".join(KINDS), "|")
    print("|---" * 8 + "|")
    for name in ("snips", "atis"):
        with (data_folder().parent / f"cases/{name}-noisy-key.tsv").open() as table:
            key = {int(row["line"]) - 1: row["kind"] for row in csv.DictReader(table, delimiter="\t")}
        score(f"`{name}-noisy`", [(public(f"{name}/train"), public(f"../cases/{name}-noisy.nlu"), key)])
    for name in arguments.only:
        samples = public(CORPORA[name])
        score(name, [(samples, *spoiled(samples, arguments.seed))])
        subsets = [random.Random(arguments.seed + trial).sample(samples, 500) for trial in range(10)]
        score(f"{name}, 500 lines", [(part, *spoiled(part, arguments.seed + n)) for n, part in enumerate(subsets)])


if __name__ == "__main__":
    main()
