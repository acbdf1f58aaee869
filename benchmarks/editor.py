"""How long an editor waits for the server, over real standard input and output, while a tagger trains."""

import argparse
import gc
import random
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.corpora import grown, public
from benchmarks.editor_client import Editor
from benchmarks.scale import FILES, row, table
from slotwise.corpus.sample import Sample
from slotwise.project.convert import write_samples

# On a line of each format: the start of a slot's label, and the start of the text. `seq.in` has no labels.
LABEL = {
    "nlu": r"\{ (\w)",
    "rasa": r"\]\((\w)",
    "jsonl": r'"label": "(\w)',
    "csv": r"\[(\w)",
    "bio": r"\sB-(\w)",
    "seq": r"^(\w)",
}
WORD = dict.fromkeys(FILES, r"^(\w)") | {"rasa": r"^    - (\w)", "jsonl": r'"text": "(\w)'}
QUERIES = ('"from { fromloc.city_name * }"', "{ * * } > 3", "{ artist r'^j.*n$' }", 'not "the"')
PLACES = 40


class Timings(defaultdict[str, list[float]]):
    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self[name].append(1000 * (time.perf_counter() - start))

    def cell(self, name: str) -> str:
        median, worst = np.percentile(self[name], [50, 95])
        return f"{median:.0f} / {worst:.0f}"


def measure(format: str, samples: list[Sample], folder: Path) -> None:
    path, timings = folder / FILES[format], Timings(list)
    write_samples(samples, path, format, lossy=True)
    path = path / "seq.in" if path.is_dir() else path
    typed = "wells" if format in ("bio", "seq") else "well "  # There, a new word would need a new tag.
    lines = path.read_text("utf-8").split("\n")
    candidates = random.Random(0).sample(range(len(lines)), min(len(lines), 20 * PLACES))
    found = ((n, re.search(LABEL[format], lines[n]), re.search(WORD[format], lines[n])) for n in candidates)
    places = [(n, label.start(1), word.start(1)) for n, label, word in found if label and word][:PLACES]

    gc.freeze()  # Or this process would pause to walk its own copy of the corpus, and the server get the blame.
    start = time.perf_counter()
    with Editor(folder, {"commands": ["slotwise.pickLabel"]}) as editor:
        editor.open(path)
        shown = len(editor.diagnostics())
        first = time.perf_counter() - start
        for line, label, word in places:
            _ask(editor, timings, path, line, label, word)
            for column, letter in enumerate(typed, word):
                with timings.of("keystroke"):
                    editor.type(path, line, column, letter)
                    editor.diagnostics()
        for query in QUERIES * 10:
            with timings.of("query"):
                editor.command("query", query=query)
        for line, _, _ in sorted(places, reverse=True)[: 5 if format == "seq" else None]:
            with timings.of("enter"):
                editor.type(path, line, len(lines[line]) + len(typed), "\n")
                editor.diagnostics()
        memory = editor.peak_gigabytes()
    cells = map(timings.cell, ("keystroke", "enter", "hover", "completion", "actions", "query"))
    row(f"`{format}`", f"{len(samples):,}", f"{first:.1f} s", f"{shown:,}", *cells, f"{memory:.2f}")


def _ask(editor: Editor, timings: Timings, path: Path, line: int, label: int, word: int) -> None:
    document = {"textDocument": {"uri": path.as_uri()}}
    for column in (label, word):
        position = {"line": line, "character": column}
        with timings.of("hover"):
            editor.request("textDocument/hover", document | {"position": position})
        with timings.of("actions"):
            where = {"range": {"start": position, "end": position}, "context": {"diagnostics": []}}
            editor.request("textDocument/codeAction", document | where)
    with timings.of("completion"):
        editor.request("textDocument/completion", document | {"position": {"line": line, "character": label + 1}})


def first_suggestion(folder: Path) -> str:
    """The wait for the hints on an unannotated line, with no cached model."""
    path, samples = folder / "small.nlu", random.Random(0).sample(public("snips/train"), 500)
    write_samples([*samples, Sample("what is the weather in oslo tomorrow")], path)
    line = {"start": {"line": 500, "character": 0}, "end": {"line": 501, "character": 0}}
    start = time.perf_counter()
    with Editor(folder, {"commands": ["slotwise.pickLabel"]}) as editor:
        opened = time.perf_counter()
        editor.open(path)
        while not editor.request("textDocument/inlayHint", {"textDocument": {"uri": path.as_uri()}, "range": line}):
            time.sleep(0.02)
        end = time.perf_counter()
    return f"{end - opened:.1f} s after opening the file, {end - start:.1f} s after starting the server"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[15_000, 150_000])
    parser.add_argument("--formats", nargs="+", choices=FILES, default=["nlu", "rasa"])
    arguments = parser.parse_args(argv)
    requests = ("Keystroke", "Enter", "Hover", "Completion", "Actions", "Query")
    title = "The editor, milliseconds: median / 95th percentile"
    table(title, "Format", "Samples", "First diagnostics", "Shown", *requests, "GB")
    for size in arguments.sizes:
        samples = grown(size, seed=1)
        for format in arguments.formats:
            with tempfile.TemporaryDirectory() as folder:
                measure(format, samples, Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        print(f"\nFirst suggestion on 500 lines: {first_suggestion(Path(folder))}")


if __name__ == "__main__":
    main()
