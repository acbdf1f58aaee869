"""What a corpus says about a label, an intent or some words: hovers, and the page of statistics."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from slotwise.corpus.index import Index
from slotwise.ide.cursor import CharSpan, LocatedSample, WrittenName, name_at, sample_at
from slotwise.ide.live import LiveCorpus
from slotwise.ide.markdown import bars, code, codes, paragraphs, table
from slotwise.ide.suggestions import unseen
from slotwise.ide.workspace import Workspace
from slotwise.query.occurrences import PhraseUse
from slotwise.stats import display
from slotwise.stats.concerns import ADVICE, Concern, intent_concerns, slot_concerns
from slotwise.stats.counts import Frequencies
from slotwise.stats.display import frequency_chart, ratio
from slotwise.stats.intents import intent_profile
from slotwise.stats.slots import slot_profile
from slotwise.stats.survey import Survey, survey
from slotwise.text.ranges import Position, Range
from slotwise.text.wording import counted

_BARS = 8
_LISTED = 5


class Hover(NamedTuple):
    range: Range
    markdown: str


def hover(workspace: Workspace, path: Path, position: Position) -> Hover | None:
    if name := name_at(workspace, path, position):
        return Hover(name.range, _of_slot(name) if name.kind == "slot" else _of_intent(name))
    located = sample_at(workspace, path, position)
    span = located.selected(Range(path, position, position)) if located else None
    if located is None or span is None or span.start == span.end:
        return None
    return Hover(located.layout.text(*span), paragraphs(_of_words(located, span), _novelties(located)))


def warning(concern: Concern) -> str:
    return f"⚠ {concern.before}{codes(concern.quoted)}{concern.after} {ADVICE[concern.kind].cure}"


def _of_slot(name: WrittenName) -> str:
    slot = slot_profile(name.corpus.index, name.text, top=_BARS)
    size = f"{counted(slot.spans, 'span')} in {counted(slot.samples, 'sample')}"
    return paragraphs(
        f"Slot {code(slot.label)}: {size}, {counted(slot.values.distinct, 'value')}",
        bars(frequency_chart("Values", slot.values)),
        _listed("Words before", slot.left),
        _listed("Words after", slot.right),
        _listed("Intents", slot.intents),
        *map(warning, slot_concerns(slot)),
    )


def _of_intent(name: WrittenName) -> str:
    corpus = name.corpus
    intent = intent_profile(corpus.index, name.text, top=_BARS)
    share = intent.samples / len(corpus.index)
    measures = ", ".join(
        f"{title} {ratio(getattr(intent, measure), measure in intent.estimated)}"
        for title, measure in (("TTR", "ttr"), ("diversity", "diversity"))
    )
    estimated = " (≈ marks an estimate from a random part of the samples)" if "≈" in measures else ""
    key_words = f"**Key words{' ≈' * ('key_words' in intent.estimated)}** {codes(w.token for w in intent.key_words)}"
    return paragraphs(
        f"Intent {code(intent.intent)}: {counted(intent.samples, 'sample')}, {share:.0%} of the corpus",
        key_words if intent.key_words else "",
        bars(frequency_chart("Slots", intent.slots)) if intent.slots.total else "",
        measures + estimated,
        *map(warning, intent_concerns(intent, _usual_size(corpus))),
    )


def _of_words(located: LocatedSample, span: CharSpan) -> str:
    words, uses = code(located.sample.text[slice(*span)]), located.occurrences(span).uses()
    if uses.total() <= 1:
        return f"{words} occurs only here."
    if set(uses) == {PhraseUse(None)}:
        return f"{words} occurs {uses.total():,} times, never in a slot."
    ranked = sorted(((_described(use), count) for use, count in uses.items()), key=lambda pair: (-pair[1], pair[0]))
    frequencies = Frequencies(uses.total(), len(uses), ranked[:_BARS])
    return paragraphs(f"{words} occurs {uses.total():,} times:", bars(frequency_chart("Labels", frequencies)))


def _novelties(located: LocatedSample) -> str:
    tagger = located.corpus.model.tagger
    return unseen(*tagger.novelties(located.sample)) if tagger else ""


def _described(use: PhraseUse) -> str:
    return "in no slot" if use.label is None else f"{use.fit} {use.label}"


def _listed(title: str, frequencies: Frequencies) -> str:
    items = ", ".join(f"{code(text)} {count:,}" for text, count in frequencies.top[:_LISTED])
    rest = f" and {frequencies.distinct - _LISTED:,} more" if frequencies.distinct > _LISTED else ""
    return f"**{title}** {items}{rest}" if items else ""


def _usual_size(corpus: LiveCorpus) -> int:
    return median_low(corpus.counts("intent").values())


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
        concerns.append(f"- There are {len(rest):,} more. The report lists them all.")
    return paragraphs(
        "# " + ", ".join(code(part) for part in (name, intent, slot) if part is not None),
        "\n".join(figures),
        *_details(measured, one_slot=slot is not None, one_intent=intent is not None),
        "## Possible problems\n\n" + "\n".join(concerns) if concerns else "",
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
