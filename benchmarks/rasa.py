"""CPU time to read Rasa YAML, and to follow a keystroke in it, with the index kept up to date."""

import re
import statistics
from pathlib import Path

from benchmarks.corpora import grown
from benchmarks.formats import seconds
from slotwise.corpus.sample import Sample
from slotwise.formats.base import Fields
from slotwise.formats.rasa.reader import FORMAT
from slotwise.formats.rasa.writer import WRITER
from slotwise.formats.rasa.yaml_text import quoted
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import OpenSource, Source
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position

PATH = Path("nlu.yml")


def as_yaml(samples: list[Sample]) -> str:
    return WRITER.write(list(filter(None, map(WRITER.fit, samples))), PATH)[PATH]


def in_list_form(text: str) -> str:
    return re.sub(r"(?m)^    - (.*)", lambda line: f"  - text: {quoted(line[1])}", text.replace(": |\n", ":\n"))


def measure(name: str, text: str) -> None:
    file = TextFile.of(PATH, text)
    reading = seconds(lambda: sum(1 for _ in FORMAT.reader([file], Fields()).entries()))
    dataset = Dataset([OpenSource(Source((PATH,), FORMAT), lambda _: file)])
    middle = dataset.place(len(dataset.index) // 2)[1]
    heading = next(line for line in range(middle, 0, -1) if file.lines[line].startswith("- intent"))

    def typing(start: Position, text: str, repeats: int) -> float:
        end = Position(start.line + 1, 0) if text == "\n" else Position(start.line, start.column + 1)
        times = []
        for _ in range(repeats):
            times.append(seconds(lambda: dataset.edit(PATH, start, start, text)))
            dataset.edit(PATH, start, end, "")
        return 1000 * statistics.median(times)

    letter = typing(dataset.layout(len(dataset.index) // 2).whole.start, "x", 21)
    enter = typing(file.line_range(middle).end, "\n", 21)
    renaming = typing(file.line_range(heading).end, "x", 1)
    print(f"| {name} | {reading:.2f} | {letter:.1f} | {enter:.1f} | {renaming:,.0f} |")


if __name__ == "__main__":
    print("| Examples | Parse, s | A letter, ms | Enter, ms | A letter in their heading, ms |")
    print("|---|---|---|---|---|")
    large = grown(150_000)
    by_hundreds = [sample.replace(intents=(f"intent_{at // 100}",)) for at, sample in enumerate(large)]
    measure("15,000, 100 to an intent", as_yaml(by_hundreds[:15_000]))
    measure("150,000, 100 to an intent", as_yaml(by_hundreds))
    measure("The same, as `- text:` lists", in_list_form(as_yaml(by_hundreds)))
    measure("150,000 in one intent", as_yaml([sample.replace(intents=("all",)) for sample in large]))
