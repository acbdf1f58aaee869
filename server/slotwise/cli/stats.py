"""`slotwise stats`."""

import json
import shutil
from collections.abc import Iterator, Sequence
from itertools import groupby

import click

from slotwise.cli.inputs import load_to_read, paths_argument, read_options
from slotwise.cli.output import echo_lines, paint
from slotwise.cli.query import checked_query, search_and_warn
from slotwise.loading.discovery import ReadOptions
from slotwise.stats import display
from slotwise.stats.concerns import ADVICE, Concern
from slotwise.stats.survey import Survey, survey
from slotwise.text.display import printable, width

_NAME_COLUMNS = 32
_BAR_COLUMNS = 24
_CONCERNS_OF_A_KIND = 3


@click.command()
@paths_argument
@click.option("--slot", metavar="LABEL", help="Show one slot's values and contexts.")
@click.option("--intent", metavar="NAME", help="Show one intent's key words and slots.")
@click.option("--query", metavar="QUERY", help="Measure only the samples that a query matches.")
@click.option(
    "--top", type=click.IntRange(0), default=15, metavar="N", help="Rows in each table (default 15). 0 shows all."
)
@click.option(
    "--context", type=click.IntRange(1), default=1, metavar="N", help="Tokens on each side of a slot (default 1)."
)
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text")
@read_options
def command(
    paths: tuple[str, ...],
    slot: str | None,
    intent: str | None,
    query: str | None,
    top: int,
    context: int,
    output: str,
    reading: ReadOptions,
) -> None:
    """Measure a corpus, an intent, a slot, or what a query matches. You can combine the options.

    \b
    slotwise stats data/
    slotwise stats atis-train --slot toloc.city_name --context 2
    """
    parsed = None if query is None else checked_query(query)
    index = load_to_read(paths, reading).index
    rows = search_and_warn(index, parsed).rows if parsed else None
    measured = survey(index, rows, intent=intent, slot=slot, top=top or None, n=context)
    if output == "json":
        click.echo(json.dumps(measured.to_json(), ensure_ascii=False))
        return
    sections = [_figures(measured, intent, slot)]
    if slot is not None:
        (profile,) = measured.slots.values()
        sections += map(_chart, [*display.slot_charts(profile), display.frequency_chart("Intents", profile.intents)])
    elif intent is not None:
        sections += [_chart(chart) for each in measured.intents.values() for chart in display.intent_charts(each)]
    else:
        sections += [_intents(measured, top or None), _slots(measured, top or None)]
    if query is None:  # A query's result is narrow because that is what was asked for.
        sections += _concerns(measured.concerns, _CONCERNS_OF_A_KIND if top else None)
    echo_lines(["\n\n".join(filter(None, map("\n".join, sections)))])


def _figures(measured: Survey, intent: str | None, slot: str | None) -> Iterator[str]:
    scope = [f"{kind} {name}" for kind, name in (("intent", intent), ("slot", slot)) if name is not None]
    if scope:
        yield paint(printable(f"Samples with the {' and the '.join(scope)}"), bold=True)
    figures = display.figures(measured.summary)
    widest = max(len(figure.value) for figure in figures)
    for name, value, note in figures:
        yield f"{name:<12}{paint(value.rjust(widest), bold=True)}  {paint(note, dim=True)}".rstrip()
    yield from display.caveats(measured.summary)


def _intents(measured: Survey, top: int | None) -> Iterator[str]:
    classes = measured.summary.classes if measured.intents else []
    rows = [
        (each.intent or "(no intent)", each.samples, [f"{each.samples:,}", *display.class_ratios(each)])
        for each in classes
    ]
    return _table(["Intent", "Samples", "TTR", "Diversity", "Coverage"], rows[:top], _more(len(rows), top))


def _slots(measured: Survey, top: int | None) -> Iterator[str]:
    rows = [
        (label, slot.spans, [f"{number:,}" for number in (slot.spans, slot.samples, slot.values.distinct)])
        for label, slot in measured.slots.items()
    ]
    return _table(["Slot", "Spans", "Samples", "Values"], rows[:top], _more(len(rows), top))


def _chart(chart: display.Chart) -> Iterator[str]:
    rows = [(bar.label, bar.size, bar.printed.split()) for bar in chart.bars]
    return _table([chart.title, *[""] * len(rows[0][2] if rows else ())], rows, chart.note)


def _table(heading: list[str], rows: Sequence[tuple[str, float, list[str]]], note: str) -> Iterator[str]:
    """Each row is a name, the size of its bar, and some numbers."""
    if not rows:
        return
    cells = [heading, *([display.clipped(printable(name), _NAME_COLUMNS), *numbers] for name, _, numbers in rows)]
    lines = display.aligned(cells)
    room = max(min(shutil.get_terminal_size((100, 24)).columns - width(lines[0]) - 2, _BAR_COLUMNS), 4)
    largest = max(size for _, size, _ in rows)
    yield paint(lines[0].rstrip(), bold=True)
    for line, (_, size, _) in zip(lines[1:], rows, strict=True):
        yield f"{line}  {paint(display.drawn_bar(size / largest, room), 'cyan')}"
    if note:
        yield paint(note, dim=True)


def _concerns(concerns: list[Concern], top: int | None) -> Iterator[Iterator[str]]:
    for kind, of_kind in groupby(concerns, lambda concern: concern.kind):
        lines = [f"  {printable(f'{concern.name}: {concern.evidence}')}" for concern in of_kind]
        more = [paint(f"  {note}", dim=True)] if (note := _more(len(lines), top)) else []
        yield iter([paint(ADVICE[kind].title, "yellow", bold=True), *lines[:top], *more])


def _more(rows: int, top: int | None) -> str:
    return f"{rows - top:,} more. Use --top 0 to show all." if top and rows > top else ""
