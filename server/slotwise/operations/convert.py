"""Write samples in any format that has a writer, and lose nothing without saying so."""

import gzip
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from slotwise.corpus.arrays import Ints
from slotwise.corpus.large import Lazy
from slotwise.corpus.sample import Sample, Split
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields, Format, Problem, Writer
from slotwise.formats.details import detail_fields
from slotwise.formats.registry import all_formats, format_named, suffix_of
from slotwise.loading.dataset import Dataset
from slotwise.loading.records import dataset_of
from slotwise.operations.losses import Fitted, content_hash, described
from slotwise.text.atomic import write_files
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted, listed

_LISTED_PROBLEMS = 5


class LossError(SlotwiseError):
    """Writing would lose something, and that was not allowed."""


@dataclass(frozen=True)
class Output:
    """Files that are ready to be written."""

    format: Format
    contents: Mapping[Path, bytes]
    sample_counts: Mapping[Path, int]  # By the path that was asked for.
    notes: Sequence[str]  # Lines on what was lost or left behind.


def export(dataset: Dataset, parts: Mapping[Path, Ints], format_name: str | None, *, lossy: bool = False) -> Output:
    """The files that hold some rows each. `convert`, `split` and the library all write through this."""
    dataset.require_all_open()
    format, writer = target_format(next(iter(parts)), format_name)
    notes = _losses_in_reading(dataset, lossy)
    contents: dict[Path, bytes] = {}
    counts, lost_splits = {}, Counter[Split]()
    things = sum((document.reader.left_behind() for document in dataset.documents), Counter[str]())
    for path, rows in parts.items():
        splits = list(map(dataset.index.split_of, rows.tolist())) if len(parts) == 1 else []
        its_contents, fitted, its_notes = _written_part(dataset, rows, splits, path, format, lossy)
        counts[path] = len(fitted.kept)
        things += fitted.left_behind
        contents |= {name: _packed(name, data) for name, data in its_contents.items()}
        notes += its_notes
        if len(set(splits)) > 1 and not writer.write_with_splits:
            lost_splits.update(filter(None, splits))
    behind = [counted(number, noun) for noun, number in things.items()]
    if lost_splits:
        behind.append(f"the splits ({', '.join(f'{size:,} {split}' for split, size in lost_splits.items())})")
    if behind:
        notes.append(f"Left behind: {', '.join(behind)}.")
    return Output(format, contents, counts, notes)


def write_samples(
    samples: Iterable[Sample], path: Path, format_name: str | None = None, *, lossy: bool = False
) -> None:
    dataset = dataset_of(map(Sample.to_json, samples), Fields())
    write_files(export(dataset, {path: dataset.index.rows()}, format_name, lossy=lossy).contents)


def _losses_in_reading(dataset: Dataset, lossy: bool) -> list[str]:
    """What the input holds and its samples do not. Unless `lossy`, that stops the writing."""
    unreadable = dataset.unreadable()
    labels = [where for document in dataset.documents for where in document.reader.unread_labels()]
    if unreadable and not (lossy and len(dataset.index)):
        advice = "Fix them, or pass `--lossy` to leave them out." if len(dataset.index) else "No sample can be read."
        raise LossError(*_listed("Cannot read", unreadable), f"Nothing was written. {advice}")
    notes = _listed("Left out", unreadable) if unreadable else []
    if labels:
        places = listed([f"{shown_path(where.path)}:{where.start.line + 1}" for where in labels[:4]], 3)
        message = (
            f"{counted(len(labels), 'label')} that Slotwise cannot read, such as a nested or a second label: {places}."
        )
        if not lossy:
            raise LossError(f"The input has {message}", "Nothing was written. Pass `--lossy` to leave such labels out.")
        notes.append(f"Left out {message}")
    fatal = set(unreadable)
    if doubtful := [problem for problem in dataset.problems() if problem not in fatal]:
        notes += _listed("The samples were written as they were read. Check", doubtful)
    return notes


def _written_part(
    dataset: Dataset, rows: Ints, splits: Sequence[Split | None], path: Path, format: Format, lossy: bool
) -> tuple[dict[Path, bytes], Fitted, list[str]]:
    """The files for one path, which are read back; the samples that they hold; and notes."""

    def place(number: int) -> str:
        file, line = dataset.place(rows.item(number))
        return f"{shown_path(file)}:{line + 1}"

    assert format.writer
    fitted = Fitted(dataset.index.samples(rows), format.writer)
    kept = fitted.kept
    contents = _written(format.writer, kept, path, splits)
    notes = list(format.writer.notes(kept))
    if losses := fitted.losses(_read_back(format, contents)):
        share = f"In the {format.name} format, {len(losses):,} of {counted(len(rows), 'sample')}"
        lines = described(losses, place)
        if not (lossy and kept):
            advice = "Pass `--lossy` to accept this, or write `.nlu` or `.jsonl`, which keep every sample unchanged."
            ending = f"Nothing was written. {advice if kept else 'No sample would be left.'}"
            raise LossError(f"{share} would change:", *lines, ending)
        notes += [f"{share} changed:", *lines]
    return contents, fitted, notes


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
    samples = (entry.sample for entry in reader.entries() if entry.sample)
    return Counter(content_hash(sample, detail_fields(sample)) for sample in samples)


def _packed(path: Path, data: bytes) -> bytes:
    return gzip.compress(data, 6, mtime=0) if path.suffix == ".gz" else data


def _listed(lead: str, problems: Sequence[Problem]) -> list[str]:
    lines = [
        f"  {shown_path(problem.range.path)}:{problem.range.start.line + 1}: {problem.message}"
        for problem in problems[:_LISTED_PROBLEMS]
    ]
    if more := len(problems) - len(lines):
        lines.append(f"  and {more:,} more, which `slotwise check` lists")
    return [f"{lead} {counted(len(problems), 'place')} in the input:", *lines]
