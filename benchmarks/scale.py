"""Every command and library call on growing corpora in each in-place format, beside ripgrep and Rasa."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

from benchmarks.corpora import grown, public
from slotwise import Corpus
from slotwise.corpus.sample import Sample
from slotwise.operations.convert import write_samples

SIZES = (1_500, 15_000, 150_000, 1_000_000)
FILES = {"nlu": "a.nlu", "rasa": "a.yml", "jsonl": "a.jsonl", "csv": "a.csv", "bio": "a.bio", "seq": "a"}
COMMANDS = ("check", "--fix", "query", "again", "rewrite", "rename", "format", "stats", "report", "convert", "split")
PARTS = ("commands", "tagger", "library", "shapes")
PHRASE = '"from { fromloc.city_name * } to { toloc.city_name * }"'
# Each query with the ripgrep arguments that count the same lines of a `.nlu` file.
QUERIES = {
    "phrase with slots": (PHRASE, [r"(?i)\bfrom +\{ fromloc\.city_name [^}]*\} +to +\{ toloc\.city_name "]),
    "count": ("{ toloc.city_name * } > 1", [r"\{ toloc\.city_name .*\{ toloc\.city_name "]),
    "regex on values": ("{ artist r'j.*n' }", [r"(?i)\{ artist j[^}]*n \}"]),
    "negation": ('not "the"', ["-v", "-i", "-w", "the"]),
}

# A child is charged with the memory of the process that forked it, so a small one stands between.
_MEASURE = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def run(*command: object, folder: Path | None = None, env: dict[str, str] | None = None) -> tuple[float, float]:
    """Wall seconds and peak gigabytes of a command that must not fail."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *map(str, command)], cwd=folder, env=env, capture_output=True, text=True
    )
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(map(str, command))} failed with status {done.returncode}")
    return seconds, int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e9


def slotwise(*arguments: object) -> tuple[float, float]:
    return run(sys.executable, "-m", "slotwise", *arguments)


def best(work: Callable[[], object], repeats: int = 7) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def commands(samples: list[Sample], format: str, folder: Path) -> None:
    path = folder / FILES[format]
    write_samples(samples, path, format, lossy=True)
    query = ("query", PHRASE, path, "--count")
    runs = (
        ("check", path, "--format", "concise"),
        ("check", path, "--fix", "--unsafe-fixes", "--diff"),
        query,
        query,
        ("rewrite", '"to { toloc.city_name * }"', "{ destination * }", path),
        ("rename", "slot", "artist", "musician", path),
        ("format", path, "--check"),
        ("stats", path),
        ("report", path, "-o", folder / "report.html"),
        ("convert", path, "-o", folder / "out.jsonl"),
        ("split", path, "-o", folder / "split", "--to", "nlu"),
    )
    seconds, memory = zip(*(slotwise(*arguments) for arguments in runs), strict=True)
    most = f"{max(memory):.2f} `{COMMANDS[memory.index(max(memory))]}`"
    row(f"`{format}`", f"{len(samples):,}", *(f"{each:.1f}" for each in seconds), f"{memory[0]:.2f}", most)


def models(samples: list[Sample], folder: Path) -> None:
    """Once the corpus is read, its format makes no difference to these."""
    path, texts, model = folder / "corpus.nlu", folder / "texts.txt", folder / "model"
    write_samples(samples, path)
    texts.write_text("".join(f"{sample.text}\n" for sample in samples), "utf-8")
    runs = (
        ("train", path, "-o", model),
        ("tag", texts, "--model", model),
        ("evaluate", path, "--model", model),
        ("audit", path),
    )
    row(f"{len(samples):,}", *("{:.1f} / {:.2f}".format(*slotwise(*arguments)) for arguments in runs))


def library(samples: list[Sample], folder: Path) -> None:
    path = folder / "library.nlu"
    write_samples(samples, path)
    start = time.perf_counter()
    corpus = Corpus(path)
    cells = [f"{time.perf_counter() - start:.2f} s"]
    for query, peer in QUERIES.values():
        ours = best(lambda query=query: len(corpus.query(query)))
        if not shutil.which("rg"):
            cells.append(f"{1000 * ours:.1f}")
            continue
        count = subprocess.run(["rg", "-c", "--include-zero", *peer, path], capture_output=True).stdout
        theirs = best(lambda peer=peer: subprocess.run(["rg", "-c", *peer, path], capture_output=True))
        same = (
            ""
            if int(count) == len(corpus.query(query))
            else f" ({len(corpus.query(query)):,} and {int(count):,} lines)"
        )
        cells.append(f"{1000 * ours:.1f} / {1000 * theirs:.0f}{same}")
    calls = (
        lambda: corpus.context("artist"),
        lambda: corpus.slot_value_distribution("artist"),
        lambda: corpus.tfidf("PlayMusic"),
        corpus.stats,
    )
    row(f"{len(samples):,}", *cells, *(f"{1000 * best(call, 2):.0f}" for call in calls))


def shapes(folder: Path) -> None:
    """Ten times the input, when one line or one intent is most of it."""
    table("`check` on lopsided corpora, seconds", "Shape", "Size", "Time", "Ten times the size", "Ratio")
    base = grown(150_000)

    def one_line(size: int) -> list[Sample]:
        text, slots = "", []
        for sample in base[:size]:
            slots += [slot._replace(start=slot.start + len(text), end=slot.end + len(text)) for slot in sample.slots]
            text += sample.text + " "
        return [Sample(text.strip(), ("long",), tuple(slots)), *base[: size // 10]]

    makers = {
        "One line": (170, "nlu", one_line),
        "One intent, Rasa YAML": (15_000, "rasa", lambda size: [s.replace(intents=("all",)) for s in base[:size]]),
        "One line repeated": (15_000, "nlu", lambda size: base[:1] * size),
    }
    for name, (size, format, make) in makers.items():
        times = []
        for samples in (make(size), make(10 * size)):
            write_samples(samples, folder / FILES[format], format, lossy=True)
            times.append(slotwise("check", folder / FILES[format], "--format", "concise")[0])
        row(name, f"{size:,} sentences", f"{times[0]:.2f}", f"{times[1]:.2f}", f"{times[1] / times[0]:.1f}")


def against_rasa(rasa: str, folder: Path) -> None:
    samples = public("snips/train")
    write_samples(samples, folder / "data/nlu.yml", "rasa", lossy=True)
    intents, labels = {s.intents[0] for s in samples}, {slot.label for s in samples for slot in s.slots}
    (folder / "domain.yml").write_text(f'version: "3.1"\nintents: {sorted(intents)}\nentities: {sorted(labels)}\n')
    (folder / "config.yml").write_text("recipe: default.v1\nassistant_id: benchmark\nlanguage: en\n")
    quiet = os.environ | {"RASA_TELEMETRY_ENABLED": "false"}
    theirs = min(run(rasa, "data", "validate", folder=folder, env=quiet) for _ in range(2))
    ours = min(slotwise("check", folder) for _ in range(2))
    table("Snips train as a Rasa project", "Command", "Seconds", "GB")
    row("`slotwise check`", f"{ours[0]:.2f}", f"{ours[1]:.2f}")
    row("`rasa data validate`", f"{theirs[0]:.1f} ({theirs[0] / ours[0]:.0f} times as long)", f"{theirs[1]:.2f}")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--formats", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--rasa", default=shutil.which("rasa"), help="The `rasa` program, for the comparison.")
    arguments = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SLOTWISE_CACHE"] = str(Path(scratch, "cache"))
        print(f"`slotwise --help`: {min(slotwise('--help')[0] for _ in range(5)):.2f} s")
        corpora = [grown(size, seed=1) for size in arguments.sizes]
        if "commands" in arguments.parts:
            table("Commands, wall seconds", "Format", "Samples", *COMMANDS, "GB of check", "Most GB")
            for format, samples in product(arguments.formats, corpora):
                with tempfile.TemporaryDirectory() as folder:
                    commands(samples, format, Path(folder))
        if "tagger" in arguments.parts:
            table("Commands with a tagger, seconds / GB", "Samples", "train", "tag", "evaluate", "audit")
            for samples in corpora:
                with tempfile.TemporaryDirectory() as folder:
                    models(samples, Path(folder))
        if "library" in arguments.parts:
            title = "Library, milliseconds: Slotwise / ripgrep"
            table(title, "Samples", "Load", *QUERIES, "context", "values", "tf-idf", "stats")
            for samples in corpora:
                library(samples, Path(scratch))
        if "shapes" in arguments.parts:
            shapes(Path(scratch))
        if arguments.rasa:
            against_rasa(arguments.rasa, Path(scratch, "rasa"))


if __name__ == "__main__":
    main()
