"""A corpus's statistics as a Markdown page."""

from collections.abc import Iterator

from slotwise.corpus.index import Index
from slotwise.ide.hover import warning
from slotwise.ide.markdown import bars, code, paragraphs, table
from slotwise.stats import display
from slotwise.stats.survey import Survey, survey

_MOST_CONCERNS = 30


def statistics(index: Index, name: str, *, slot: str | None = None, intent: str | None = None) -> str:
    measured = survey(index, slot=slot, intent=intent)
    figures = (
        f"- **{figure.name}** {figure.value}" + f" ({figure.note})" * bool(figure.note)
        for figure in display.figures(measured.summary)
        if figure.value not in ("-", "0")
    )
    concerns = [f"- {code(concern.name)}: {warning(concern)}" for concern in measured.concerns[:_MOST_CONCERNS]]
    if rest := measured.concerns[_MOST_CONCERNS:]:
        concerns.append(f"- And {len(rest):,} more, which the report lists.")
    return paragraphs(
        "# " + ", ".join(code(part) for part in (name, intent, slot) if part is not None),
        "\n".join(figures),
        *_details(measured, one_slot=slot is not None, one_intent=intent is not None),
        "## Worth a look\n\n" + "\n".join(concerns) if concerns else "",
        *display.caveats(measured.summary),
    )


def _details(measured: Survey, *, one_slot: bool, one_intent: bool) -> Iterator[str]:
    charts = [chart for slot in measured.slots.values() if one_slot for chart in display.slot_charts(slot)]
    charts += [chart for intent in measured.intents.values() if one_intent for chart in display.intent_charts(intent)]
    yield from (paragraphs(f"## {chart.title}", bars(chart)) for chart in charts if chart.bars)
    if charts:
        return
    classes = [each for each in measured.summary.classes if each.intent is not None]
    if classes:
        rows = [[str(each.intent), f"{each.samples:,}", *display.class_ratios(each)] for each in classes]
        yield paragraphs("## Intents", table([["Intent", "Samples", "TTR", "Diversity", "Coverage"], *rows]))
    if measured.slots:
        rows = [[s.label, f"{s.spans:,}", f"{s.samples:,}", f"{s.values.distinct:,}"] for s in measured.slots.values()]
        yield paragraphs("## Slots", table([["Slot", "Spans", "Samples", "Values"], *rows]))
