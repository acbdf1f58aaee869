"""`slotwise audit`."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

import click

from slotwise.audit.folds import TooSmallError
from slotwise.cli.inputs import describe_reading, note, optional_paths_argument, read_options
from slotwise.cli.output import echo_lines, json_list, paint
from slotwise.cli.progress import progress_bar
from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.lint.phrasing import quoted
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions
from slotwise.operations.auditing import audit_dataset
from slotwise.operations.checking import CheckedCorpus, corpora_to_check
from slotwise.stats.audit_result import SUSPECT, AuditResult, ConfusedPair, ScoredSample, one_for_each_conflict
from slotwise.syntax.printer import print_line
from slotwise.text.display import printable
from slotwise.text.ranges import relative_path
from slotwise.text.wording import counted, shortened

_USUAL_TOP = 20
_SHOWN_PAIRS = 5
_LONGEST_LINE = 400


@click.command()
@optional_paths_argument
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help="Show the first N samples. By default, 20 suspects, or all samples in JSON.",
)
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text")
@click.option("--model", "kind", type=click.Choice(["fast", "transformer"]), help="The tagger. By default, fast.")
@click.option("--seed", type=click.IntRange(0, (1 << 32) - 1), metavar="N", help="The same seed gives the same result.")
@read_options
def command(
    paths: tuple[str, ...], top: int | None, output: str, kind: str | None, seed: int | None, reading: ReadOptions
) -> None:
    """Rank samples by how likely their annotation is wrong, with a reason and a correction.

    The audit combines the rules' findings with the predictions of models. It changes no file. With no path,
    it reads the working folder.

    \b
    slotwise audit data/
    slotwise audit data/ --format json --model transformer
    """
    audited = list(_audited(paths or ["."], reading, kind, seed))
    if output == "json":
        echo_lines(json_list(_record(*entry) for entry in islice(_merged(audited, every_sample=True), top)))
        return
    entries = _merged(audited, every_sample=False)
    shown = islice(entries, top) if top else islice(takewhile(_is_suspect, entries), _USUAL_TOP)
    echo_lines(line for entry in shown for line in _block(*entry))
    suspects = total = 0
    for corpus, result in audited:
        echo_lines(_confusions(result.confusions, f" in {printable(corpus.name)}" if len(audited) > 1 else ""))
        asked = _asked_rows(corpus)
        suspects += sum(suspect.row in asked for suspect in result.suspects())
        total += len(asked)
    more = f" See them all with --top {suspects}." if any(map(_is_suspect, islice(entries, 1))) else ""
    note(f"{suspects:,} of {counted(total, 'sample')} scored {SUSPECT} or more.{more}")


def _audited(
    paths: Iterable[str], reading: ReadOptions, kind: str | None, seed: int | None
) -> Iterator[tuple[CheckedCorpus, AuditResult]]:
    """A corpus that is too small stops nothing, unless all are."""
    too_small, any_audited = [], False
    for corpus in corpora_to_check(paths, reading):
        dataset = corpus.dataset
        describe_reading(dataset, reading, f"Auditing {corpus.name}:")
        if unreadable := dataset.first_unreadable():
            note(f"warning: left out {unreadable}")
        try:
            with progress_bar() as on_progress:
                result = audit_dataset(dataset, kind=kind, seed=seed, on_progress=on_progress)
            any_audited = True
        except TooSmallError as error:
            too_small.append(f"{corpus.name}: {error}")
            index, reason = dataset.index, "The corpus is too small to audit."
            result = AuditResult([ScoredSample(row, index.sample(row), 0, reason) for row in index.rows().tolist()])
        if result.note:
            note(f"warning: {result.note}")
        yield corpus, result
    if not any_audited:
        raise SlotwiseError(*too_small)
    note(*(f"warning: {message}" for message in too_small))


def _asked_rows(corpus: CheckedCorpus) -> set[int]:
    """Those in the files that the user named. The others are only evidence."""
    documents = [number for number, source in enumerate(corpus.dataset.sources) if source.path in corpus.asked]
    rows = corpus.dataset.index.rows()
    return set(rows[corpus.dataset.index.are_in_documents(rows, documents)].tolist())


def _merged(
    audited: list[tuple[CheckedCorpus, AuditResult]], *, every_sample: bool
) -> Iterator[tuple[Dataset, ScoredSample]]:
    """One ranking of all corpora. Unless `every_sample` is wanted, two samples that conflict are one entry."""

    def entries(corpus: CheckedCorpus, result: AuditResult) -> Iterator[tuple[Dataset, ScoredSample]]:
        asked = _asked_rows(corpus)
        ranking = (scored for scored in result.ranking if scored.row in asked)
        return ((corpus.dataset, scored) for scored in (ranking if every_sample else one_for_each_conflict(ranking)))

    return iter(heapq.merge(*(entries(*each) for each in audited), key=lambda entry: -entry[1].score))


def _is_suspect(entry: tuple[Dataset, ScoredSample]) -> bool:
    return not entry[1].is_weak


def _place(dataset: Dataset, row: int) -> dict[str, object]:
    path, line = dataset.place(row)
    return {"path": relative_path(path), "line": line + 1}


def _record(dataset: Dataset, scored: ScoredSample) -> dict[str, object]:
    return _place(dataset, scored.row) | {
        "score": float(f"{scored.score:.9g}"),
        "weak": scored.is_weak,
        "reason": scored.reason,
        "sample": scored.sample.to_json(),
        "suggestion": scored.suggestion and scored.suggestion.to_json(),
        "conflict": None if scored.conflict is None else _place(dataset, scored.conflict),
    }


def _block(dataset: Dataset, scored: ScoredSample) -> Iterator[str]:
    def place(row: int) -> str:
        return printable("{path}:{line}".format_map(_place(dataset, row)))

    score = f"{scored.score:.2f} (weak)" if scored.is_weak else paint(f"{scored.score:.2f}", bold=True)
    yield f"{score} {place(scored.row)}: {printable(scored.reason)}"
    if scored.suggestion:
        yield paint(f"   - {_shown(scored.sample)}", "red")
        yield paint(f"   + {_shown(scored.suggestion)}", "green")
    else:
        yield f"     {_shown(scored.sample)}"
    if scored.conflict is not None:
        yield f"     It conflicts with {place(scored.conflict)}: {_shown(dataset.index.sample(scored.conflict))}"
    yield ""


def _shown(sample: Sample) -> str:
    return printable(shortened(print_line(sample), _LONGEST_LINE))


def _confusions(confusions: Sequence[ConfusedPair], where: str) -> Iterator[str]:
    for kind in ("intent", "slot"):
        if pairs := [pair for pair in confusions if pair.kind == kind][:_SHOWN_PAIRS]:
            yield paint(f"Confused {kind}s{where}", bold=True)
            for pair in pairs:
                words = ", ".join(quoted(word) for word, _ in pair.words)
                line = f"  `{pair.first}` and `{pair.second}`: {counted(pair.samples, 'sample')}"
                yield printable(f"{line}, because of {words}" if words else line)
            yield ""
