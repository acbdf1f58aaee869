"""Write samples in any format that has a writer, and lose nothing without saying so."""

import gzip
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from slotwise.corpus.index import SPLITS
from slotwise.corpus.lazy import Lazy
from slotwise.corpus.sample import Sample, Split
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields, Format, Problem, Writer
from slotwise.formats.registry import all_formats, format_named, suffix_of
from slotwise.project.dataset import Dataset
from slotwise.project.losses import Fitted, described
from slotwise.text.atomic import write_files
from slotwise.text.display import printable
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted

_LISTED_PROBLEMS = 5


class LossError(SlotwiseError):
    """Writing would lose something, and that was not allowed."""


@dataclass(frozen=True)
class Output:
    """Files that are ready to be written."""

    format: Format
    contents: Mapping[Path, bytes]
    sample_count: int
    notes: Sequence[str]  # What was lost or left behind.


def write_samples(
    samples: Sequence[Sample], path: Path, format_name: str | None = None, *, lossy: bool = False
) -> None:
    write_files(prepare(samples, path, format_name, lossy=lossy).contents)


def prepare(
    samples: Sequence[Sample],
    path: Path,
    format_name: str | None = None,
    *,
    lossy: bool = False,
    splits: Sequence[Split | None] = (),
    place: Callable[[int], str] | None = None,
) -> Output:
    """The files that hold some samples. `splits` and `place`, for messages, go by the number of a sample."""
    format, writer = target_format(path, format_name)
    fitted = Fitted(samples, writer.fit)
    kept = fitted.kept
    contents = _written(writer, kept, path, splits)
    losses = fitted.losses(_read_back(format, contents))
    lines = described(losses, place or (lambda number: f"sample {number + 1}"))
    share = f"As {format.name}, {len(losses):,} of {counted(len(samples), 'sample')}"
    refusal = "\n".join([f"{share} would not stay the same:", *lines, "Nothing was written."])
    if losses and not kept:
        raise LossError(f"{refusal} No sample would be left.")
    if losses and not lossy:
        raise LossError(f"{refusal} Pass `--lossy` to accept this, or write `.nlu` or `.jsonl`, which hold any sample.")
    notes = ["\n".join([f"{share} did not stay the same:", *lines])] if losses else []
    return Output(format, {name: _packed(name, data) for name, data in contents.items()}, len(kept), notes)


def converted(dataset: Dataset, path: Path, format_name: str | None = None, *, lossy: bool = False) -> Output:
    """The files that hold a whole dataset, with notes on all that they do not."""
    unreadable = dataset.unreadable()
    if unreadable and not (lossy and len(dataset.index)):
        advice = "Mend them, or pass `--lossy` to leave them out." if len(dataset.index) else "No sample is readable."
        raise LossError(f"{_listed('Cannot read', unreadable)}\nNothing was written. {advice}")
    rows = np.concatenate([document.rows for document in dataset.documents])
    splits = [SPLITS[split] for split in dataset.index.split[rows].tolist()]

    def place(number: int) -> str:
        file, line = dataset.place(rows.item(number))
        return f"{shown_path(file)}:{line + 1}"

    output = prepare(Lazy(dataset.index.sample, rows), path, format_name, lossy=lossy, splits=splits, place=place)
    notes = [_listed("Left out", unreadable)] if unreadable else []
    fatal = set(unreadable)
    if doubtful := [problem for problem in dataset.problems() if problem not in fatal]:
        notes.append(_listed("Converted as read, despite", doubtful))
    notes += output.notes
    if behind := _left_behind(dataset, splits, target_format(path, format_name)[1]):
        notes.append(f"Left behind: {', '.join(behind)}.")
    return Output(output.format, output.contents, output.sample_count, notes)


def target_format(path: Path, name: str | None) -> tuple[Format, Writer]:
    """The format with a name, or else the one that the output's own name asks for."""
    writers = {name: format.writer for name, format in sorted(all_formats().items()) if format.writer}
    if name is None:
        suffix = "" if path.is_dir() else suffix_of(path)
        names = [name for name, writer in writers.items() if suffix in (writer.suffixes or format_named(name).suffixes)]
        if len(names) != 1:
            raise SlotwiseError(
                f"{shown_path(path)}: cannot tell from this name which format to write."
                f" Choose one with `--to`: {', '.join(names or writers)}."
            )
        name = names[0]
    format = format_named(name)
    if format.writer is None:
        raise SlotwiseError(f"The {name} format can be read but not written. Write one of {', '.join(writers)}.")
    return format, format.writer


def _written(writer: Writer, samples: Lazy[Sample], path: Path, splits: Sequence[Split | None]) -> dict[Path, bytes]:
    if writer.write_with_splits and splits:
        texts = writer.write_with_splits(samples, path, Lazy(splits.__getitem__, samples.numbers))
    else:
        texts = writer.write(samples, path)
    return {name: text.encode("utf-8", "surrogatepass") for name, text in texts.items()}


def _read_back(format: Format, contents: Mapping[Path, bytes]) -> Counter[int]:
    reader = format.reader([TextFile.decode(path, data) for path, data in contents.items()], Fields())
    return Counter(hash(entry.sample) for entry in reader.entries())


def _packed(path: Path, data: bytes) -> bytes:
    return gzip.compress(data, 6, mtime=0) if path.suffix == ".gz" else data


def _listed(lead: str, problems: Sequence[Problem]) -> str:
    lines = [
        f"  {shown_path(problem.range.path)}:{problem.range.start.line + 1}: {printable(problem.message)}"
        for problem in problems[:_LISTED_PROBLEMS]
    ]
    if more := len(problems) - len(lines):
        lines.append(f"  and {more:,} more, which `slotwise check` lists")
    return "\n".join([f"{lead} {counted(len(problems), 'faulty place')} in the input:", *lines])


def besides_samples(dataset: Dataset) -> list[str]:
    """What the files hold that no writer keeps: `3 comments`."""
    things = sum((document.reader.left_behind() for document in dataset.documents), Counter[str]())
    return [printable(counted(number, noun)) for noun, number in things.items()]


def _left_behind(dataset: Dataset, splits: Sequence[Split | None], writer: Writer) -> list[str]:
    behind = besides_samples(dataset)
    sizes = Counter(filter(None, splits))
    if len(set(splits)) > 1 and not writer.write_with_splits:
        behind.append(f"the splits ({', '.join(f'{size:,} {split}' for split, size in sizes.items())})")
    return behind
