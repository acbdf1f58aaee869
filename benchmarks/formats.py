"""CPU time to read and edit the column, record and row formats at 150,000 lines."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpora import grown
from slotwise.formats.base import Fields
from slotwise.formats.registry import format_named
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import OpenSource, Source
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position

LINES = 150_000


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(name: str, sample_count: int) -> None:
    format = format_named(name)
    assert format.writer
    samples = list(filter(None, map(format.writer.fit, grown(sample_count))))
    texts = format.writer.write(samples, Path("corpus"))
    files = {path: TextFile.of(path, text) for path, text in texts.items()}
    reading = seconds(lambda: sum(1 for _ in format.reader(list(files.values()), Fields()).entries()))
    dataset = Dataset([OpenSource(Source(tuple(files), format), files.__getitem__)])
    path = next(iter(files))

    def typing(line: int, text: str) -> float:
        """Type and delete, so that the file stays sound."""
        start, end = Position(line, 0), Position(line + 1, 0) if text == "\n" else Position(line, 1)
        times = []
        for _ in range(5):
            times.append(seconds(lambda: dataset.edit(path, start, start, text)))
            dataset.edit(path, start, end, "")
        return 1000 * statistics.median(times)

    keys = " | ".join(f"{typing(*key):.1f}" for key in [(5, "x"), (LINES // 2, "x"), (LINES // 2, "\n")])
    print(f"| `{name}` | {1e6 * reading / len(samples):.1f} | {keys} |")


if __name__ == "__main__":
    print("| Format | Parse, µs a sample | A letter on line 6, ms | A letter halfway, ms | Enter halfway, ms |")
    print("|---|---|---|---|---|")
    measure("bio", LINES // 11)
    for other in ("seq", "jsonl", "csv"):
        measure(other, LINES)
