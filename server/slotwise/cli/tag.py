"""`slotwise tag`."""

import sys
from pathlib import Path

import click

from slotwise.cli.output import echo_lines, json_list
from slotwise.corpus.sample import MAX_TEXT_LENGTH, Sample
from slotwise.errors import SlotwiseError
from slotwise.model import storage
from slotwise.syntax.line import Fault, parse_line
from slotwise.syntax.printer import print_line
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path

model_option = click.option(
    "--model",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder that `slotwise train` wrote.",
)


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@model_option
@click.option("--sure", is_flag=True, help="Leave out guesses below the model's threshold, as editors do.")
@click.option("--threshold", type=click.FloatRange(0, 1), metavar="P", help="Leave out guesses below this confidence.")
@click.option("--annotated", is_flag=True, help="Read `.nlu` lines, and keep their annotations. On for a .nlu file.")
@click.option("--format", "output", type=click.Choice(["nlu", "json"]), default="nlu")
def command(file: Path, model: Path, sure: bool, threshold: float | None, annotated: bool, output: str) -> None:
    """Annotate each line of a text file, or of standard input if FILE is `-`.

    \b
    slotwise tag utterances.txt --model model > new.nlu
    echo "play some jazz" | slotwise tag - --model model --format json
    """
    tagger = storage.load(model)
    if threshold is None:
        threshold = tagger.options.threshold if sure else 0
    text = TextFile.decode(Path("stdin"), sys.stdin.buffer.read()) if file == Path("-") else TextFile.read(file)
    lines = text.lines[: text.line_count]
    samples = [_sample(text, number, annotated or file.suffix == ".nlu") for number in range(len(lines))]
    suggestions = (guess.at_least(threshold) for guess in tagger.predict(filter(None, samples)))
    if output == "json":
        numbers = (number for number, sample in enumerate(samples, 1) if sample)
        entries = (guess.to_json() | {"line": number} for number, guess in zip(numbers, suggestions, strict=True))
        echo_lines(json_list(entries))
    else:
        echo_lines(
            print_line(next(suggestions).sample) if sample else line.strip()
            for line, sample in zip(lines, samples, strict=True)
        )


def _sample(file: TextFile, number: int, annotated: bool) -> Sample | None:
    """None for a blank line or a comment, which keep their place in the output."""
    line = file.lines[number]
    if len(line) > MAX_TEXT_LENGTH:
        raise SlotwiseError(f"{shown_path(file.path)}:{number + 1}: longer than {MAX_TEXT_LENGTH:,} characters.")
    if not line.strip():
        return None
    parsed = parse_line(line) if annotated else Sample(line)
    if isinstance(parsed, Fault):
        raise SlotwiseError(f"{shown_path(file.path)}:{number + 1}: {parsed.message}")
    return parsed
