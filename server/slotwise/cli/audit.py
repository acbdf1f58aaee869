"""`slotwise audit`."""

import heapq
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

import click
import numpy as np

from slotwise.audit.folds import TooSmallError
from slotwise.audit.ranking import SUSPECT, Audit, Verdict
from slotwise.cli.inputs import describe_reading, note, paths_argument, read_options
from slotwise.cli.output import echo_lines, json_list, paint
from slotwise.cli.progress import progress_bar
from slotwise.corpus.arrays import Mask
from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.lint.phrasing import quoted
from slotwise.loading.discovery import ReadOptions
from slotwise.operations.auditing import audit_options, audit_rows, unjudged_languages
from slotwise.operations.checking import CheckedCorpus, corpora_to_check
from slotwise.stats.doubts import Confusion
from slotwise.syntax.printer import print_line
from slotwise.text.display import printable
from slotwise.text.ranges import relative_path
from slotwise.text.wording import counted, shortened

_USUAL_TOP = 20
_SHOWN_PAIRS = 5
_LONGEST_LINE = 400


class _Place(NamedTuple):
    path: str
    line: int
    sample: Sample


class _Entry(NamedTuple):
    place: _Place
    verdict: Verdict
    conflict: _Place | None  # The other sample of a pair that has one text and two annotations.


@click.command()
@paths_argument
@click.option("--top", type=click.IntRange(1), metavar="N", help="Give the first N samples (20 suspects; JSON: all).")
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text")
@click.option("--model", "kind", type=click.Choice(["fast", "transformer"]), help="The tagger (fast).")
@click.option("--seed", type=click.IntRange(0, (1 << 32) - 1), metavar="N", help="The same seed gives the same result.")
@read_options
def command(
    paths: tuple[str, ...], top: int | None, output: str, kind: str | None, seed: int | None, reading: ReadOptions
) -> None:
    """Rank samples by how likely their annotation is wrong, with a reason and a correction.

    The rules' evidence is joined with that of models, which judge only samples that they have not learned.

    \b
    slotwise audit data/
    slotwise audit data/ --format json --model transformer
    """
    audited = list(_audited(paths, reading, kind, seed))
    if output == "json":
        echo_lines(json_list(map(_record, islice(_ranked(audited, every_sample=True), top))))
        return
    scores = np.concatenate([result.scores[_asked(corpus)] for corpus, result in audited])
    suspects = int(np.count_nonzero(scores >= SUSPECT))
    entries = _ranked(audited, every_sample=False)
    shown = islice(entries, top) if top else islice(takewhile(_is_suspect, entries), _USUAL_TOP)
    echo_lines(line for entry in shown for line in _block(entry))
    for corpus, result in audited:
        echo_lines(_confusions(result.confusions, f" in {printable(corpus.name)}" * (len(audited) > 1)))
    more = f" See them all with --top {suspects}." if any(map(_is_suspect, islice(entries, 1))) else ""
    note(f"{suspects:,} of {counted(len(scores), 'sample')} scored {SUSPECT} or more.{more}")


def _audited(
    paths: Iterable[str], reading: ReadOptions, kind: str | None, seed: int | None
) -> Iterator[tuple[CheckedCorpus, Audit]]:
    """A corpus that is too small stops nothing, unless all are."""
    refusals, any_audited = [], False
    for corpus in corpora_to_check(paths, reading):
        dataset = corpus.dataset
        describe_reading(dataset, reading, f"Auditing {corpus.name}:")
        if unreadable := dataset.first_unreadable():
            note(f"warning: left out {unreadable}")
        try:
            with progress_bar() as report:
                result = audit_rows(dataset, dataset.index.rows(), audit_options(dataset, kind, seed), report)
        except TooSmallError as error:
            refusals.append(f"{corpus.name}: {error}")
            result = Audit.of_nothing(len(dataset.index), "The corpus is too small to audit.")
        else:
            any_audited = True
            if unjudged := unjudged_languages(result):
                note(f"warning: {unjudged}")
        yield corpus, result
    if not any_audited:
        raise SlotwiseError(*refusals)
    for refusal in refusals:
        note(f"warning: {refusal}")


def _asked(corpus: CheckedCorpus) -> Mask:
    """For each sample, whether it is in a file that the user named. The others are only evidence."""
    index = corpus.dataset.index
    return np.array([source.path in corpus.asked for source in corpus.dataset.sources])[
        index.by_row.document[index.rows()]
    ]


def _ranked(audited: list[tuple[CheckedCorpus, Audit]], *, every_sample: bool) -> Iterator[_Entry]:
    """Unless `every_sample` is wanted, two samples that conflict are one entry."""
    entries = (_entries(corpus, result, every_sample) for corpus, result in audited)
    return iter(heapq.merge(*entries, key=lambda entry: -entry.verdict.score))


def _is_suspect(entry: _Entry) -> bool:
    return not entry.verdict.is_weak


def _entries(corpus: CheckedCorpus, result: Audit, every_sample: bool) -> Iterator[_Entry]:
    dataset, rows, ranked = corpus.dataset, corpus.dataset.index.rows(), result.ranked()
    shown = cache(relative_path)

    def place(number: int) -> _Place:
        path, line = dataset.place(row := rows.item(number))
        return _Place(shown(path), line + 1, dataset.index.sample(row))

    numbers = ranked[_asked(corpus)[ranked]].tolist()
    for number in numbers if every_sample else result.one_for_each_conflict(numbers):
        other = result.conflicts.get(number)
        yield _Entry(place(number), result.verdict(number), None if other is None else place(other))


def _record(entry: _Entry) -> dict[str, object]:
    _, score, reason, suggestion = entry.verdict
    return {
        "path": entry.place.path,
        "line": entry.place.line,
        "score": float(f"{score:.9g}"),
        "weak": entry.verdict.is_weak,
        "reason": reason,
        "sample": entry.place.sample.to_json(),
        "suggestion": suggestion and suggestion.to_json(),
        "conflict": entry.conflict and {"path": entry.conflict.path, "line": entry.conflict.line},
    }


def _block(entry: _Entry) -> Iterator[str]:
    _, score, reason, suggestion = entry.verdict
    heading = f"{score:.2f} (weak)" if entry.verdict.is_weak else paint(f"{score:.2f}", bold=True)
    yield f"{heading} {printable(entry.place.path)}:{entry.place.line}: {printable(reason)}"
    for sign, sample, colour in (("-", entry.place.sample, "red"), ("+", suggestion, "green")):
        if sample:
            line = _shown(sample)
            yield paint(f"   {sign} {line}", colour) if suggestion else f"     {line}"
    if other := entry.conflict:
        yield f"     It conflicts with {printable(other.path)}:{other.line}: {_shown(other.sample)}"
    yield ""


def _shown(sample: Sample) -> str:
    return printable(shortened(print_line(sample), _LONGEST_LINE))


def _confusions(confusions: list[Confusion], where: str) -> Iterator[str]:
    for kind in ("intent", "slot"):
        if pairs := [pair for pair in confusions if pair.kind == kind][:_SHOWN_PAIRS]:
            yield paint(f"Confused {kind}s{where}", bold=True)
            for pair in pairs:
                words = ", ".join(quoted(word) for word, _ in pair.words)
                line = f"  `{pair.first}` and `{pair.second}`: {counted(pair.samples, 'sample')}"
                yield printable(f"{line}, over {words}" if words else line)
            yield ""
