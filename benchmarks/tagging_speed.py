"""How soon the `fast` tagger answers: from a cold start in a child process, and on corpora of growing size."""

import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import grown, public
from slotwise.corpus.sample import Sample
from slotwise.model import storage
from slotwise.syntax.printer import print_line


def measure(samples: list[Sample], folder: Path) -> str:
    corpus = folder / "corpus.nlu"
    corpus.write_text("\n".join(map(print_line, samples)), "utf-8")
    lines = [Sample(sample.text, (), sample.slots[:1]) for sample in public("snips/dev")]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "slotwise", "train", str(corpus), "-o", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    tagger = storage.load(folder)
    tagger.suggest(lines[0])
    first, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    times = []
    for line in lines:
        started = time.process_time()
        tagger.suggest(line)
        times.append(1000 * (time.process_time() - started))
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    return f"| {len(samples):,} | {first:.1f} | {cpu:.1f} | {after.ru_maxrss // 1024:,} | {median:.1f} | {slow:.1f} |"


def main() -> None:
    print("| Lines | First suggestion, s | Training, CPU s | Peak MB | ms a line | 99th percentile |")
    print("|--:|--:|--:|--:|--:|--:|")
    snips = public("snips/train")
    with tempfile.TemporaryDirectory() as folder:
        for samples in (random.Random(0).sample(snips, 500), snips):
            print(measure(samples, Path(folder)), flush=True)
        for size in map(int, sys.argv[1:] or ["150000"]):
            print(measure(grown(size), Path(folder)), flush=True)


if __name__ == "__main__":
    main()
