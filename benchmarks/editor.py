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
from slotwise.operations.convert import write_samples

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
EDITS = (0, 1_000, 2_500, 5_000, 7_500, 10_000)
WHILE_TYPING = ("Keystroke", "Enter", "Hover", "Completion", "Actions", "Query")
ON_DEMAND = ("Highlight", "Colours", "Hints", "Outline", "Symbols", "Format", "References", "Rename", "Stats")


class Timings(defaultdict[str, list[float]]):
    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self[name].append(1000 * (time.perf_counter() - start))

    def cell(self, name: str) -> str:
        median, worst = np.percentile(self[name], [50, 95])
        return f"{median:.0f} / {worst:.0f}"


def measure(format: str, samples: list[Sample], folder: Path) -> tuple[list[str], list[str]]:
    """A row for each of the two tables."""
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
        editor.diagnostics()
        first = time.perf_counter() - start
        for line, label, word in places:
            _ask(editor, timings, path, line, label, word)
            for column, letter in enumerate(typed, word):
                with timings.of("Keystroke"):
                    editor.type(path, line, column, letter)
                    editor.diagnostics()
        for query in QUERIES * 10:
            with timings.of("Query"):
                editor.command("query", query=query)
        while editor.command("status")["model"]["state"] in ("off", "training"):
            time.sleep(0.2)
        while_typing = editor.gigabytes()
        labels = [(line, label + len(typed) * (label > word)) for line, label, word in places[:5]]
        for line, label in labels:
            _demand(editor, timings, path, line, label)
        for line, _, _ in sorted(places, reverse=True):
            with timings.of("Enter"):
                editor.type(path, line, len(lines[line]) + len(typed), "\n")
                editor.diagnostics()
        with timings.of("Stats"):
            editor.command("stats")
        # Renames come last. Several large ones make the server rebuild its index, which slows all else meanwhile.
        for line, label in labels:
            _rename(editor, timings, path, line + sum(above < line for above, _, _ in places), label)
        in_all = editor.gigabytes()
    case = [f"`{format}`", f"{len(samples):,}"]
    typing = [*case, f"{first:.1f} s", *map(timings.cell, WHILE_TYPING), f"{while_typing:.2f}"]
    return typing, [
        *case,
        *(f"{np.median(timings[name]):,.0f}" if timings[name] else "–" for name in ON_DEMAND),
        f"{in_all:.2f}",
    ]


def _ask(editor: Editor, timings: Timings, path: Path, line: int, label: int, word: int) -> None:
    document = {"textDocument": {"uri": path.as_uri()}}
    for column in (label, word):
        position = {"line": line, "character": column}
        with timings.of("Hover"):
            editor.request("textDocument/hover", document | {"position": position})
        with timings.of("Actions"):
            where = {"range": {"start": position, "end": position}, "context": {"diagnostics": []}}
            editor.request("textDocument/codeAction", document | where)
    with timings.of("Completion"):
        editor.request("textDocument/completion", document | {"position": {"line": line, "character": label + 1}})


def _demand(editor: Editor, timings: Timings, path: Path, line: int, label: int) -> None:
    """What concerns a range is asked for one screen."""
    document = {"textDocument": {"uri": path.as_uri()}}
    at = document | {"position": {"line": line, "character": label}}
    screen = document | {"range": {"start": {"line": line, "character": 0}, "end": {"line": line + 50, "character": 0}}}
    requests = {
        "Highlight": ("textDocument/documentHighlight", at),
        "Colours": ("textDocument/semanticTokens/range", screen),
        "Hints": ("textDocument/inlayHint", screen),
        "Outline": ("textDocument/documentSymbol", document),
        "Symbols": ("workspace/symbol", {"query": "city"}),
        "Format": ("textDocument/rangeFormatting", screen | {"options": {"tabSize": 2, "insertSpaces": True}}),
        "References": ("textDocument/references", at | {"context": {"includeDeclaration": True}}),
    }
    for name, request in requests.items():
        with timings.of(name):
            editor.request(*request)


def _rename(editor: Editor, timings: Timings, path: Path, line: int, label: int) -> None:
    at = {"textDocument": {"uri": path.as_uri()}, "position": {"line": line, "character": label}}
    if editor.request("textDocument/prepareRename", at):
        with timings.of("Rename"):
            editor.request("textDocument/rename", at | {"newName": "renamed"})
        time.sleep(0.5)  # The server waits that long for the editor to apply it.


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


def memory_over_edits(size: int, folder: Path) -> list[str]:
    """Each edit makes a new sample, and is linted. The first figure is from before any."""
    path, generator, sizes = folder / "edited.nlu", random.Random(0), []
    write_samples(grown(size, seed=1), path)
    with Editor(folder, {"settings": {"suggestions": False}}) as editor:
        editor.open(path)
        for edit in range(EDITS[-1] + 1):
            editor.diagnostics()
            if edit in EDITS:
                sizes.append(f"{1000 * editor.gigabytes(peak=False):,.0f}")
            editor.type(path, generator.randrange(size), 0, generator.choice(["so ", "well ", "now "]))
    return sizes


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[15_000, 150_000])
    parser.add_argument("--formats", nargs="+", choices=FILES, default=["nlu", "rasa"])
    parser.add_argument("--edited-sizes", type=int, nargs="*", help="Those of the long run of edits. By default, all.")
    arguments = parser.parse_args(argv)
    title = "The editor, milliseconds: median / 95th percentile"
    table(title, "Format", "Samples", "First diagnostics", *WHILE_TYPING, "GB")
    later = []
    for size in arguments.sizes:
        samples = grown(size, seed=1)
        for format in arguments.formats:
            with tempfile.TemporaryDirectory() as folder:
                typing, on_demand = measure(format, samples, Path(folder))
            row(*typing)
            later.append(on_demand)
    table("Other requests, median milliseconds", "Format", "Samples", *ON_DEMAND, "GB")
    for cells in later:
        row(*cells)
    with tempfile.TemporaryDirectory() as folder:
        print(f"\nFirst suggestion on 500 lines: {first_suggestion(Path(folder))}")
    table("MB after so many edits", "Samples", *(f"{edits:,}" for edits in EDITS))
    for size in arguments.sizes if arguments.edited_sizes is None else arguments.edited_sizes:
        with tempfile.TemporaryDirectory() as folder:
            row(f"{size:,}", *memory_over_edits(size, Path(folder)))


if __name__ == "__main__":
    main()
