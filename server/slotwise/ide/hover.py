"""What the corpus says of a slot label, an intent or some words."""

from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from slotwise.ide.cursor import Name, Placed, Stretch, name_at, sample_at
from slotwise.ide.live import LiveCorpus
from slotwise.ide.markdown import bars, code, codes, paragraphs
from slotwise.ide.suggestions import unseen
from slotwise.ide.workspace import Workspace
from slotwise.query.occurrences import PhraseUse
from slotwise.stats.concerns import ADVICE, Concern, intent_concerns, slot_concerns
from slotwise.stats.counts import Frequencies
from slotwise.stats.display import frequency_chart, ratio
from slotwise.stats.intents import intent_profile
from slotwise.stats.slots import slot_profile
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
    placed = sample_at(workspace, path, position)
    stretch = placed.selected(Range(path, position, position)) if placed else None
    if placed is None or stretch is None or stretch.start == stretch.end:
        return None
    return Hover(placed.layout.text(*stretch), paragraphs(_of_words(placed, stretch), _novelties(placed)))


def warning(concern: Concern) -> str:
    return f"⚠ {concern.before}{codes(concern.quoted)}{concern.after} {ADVICE[concern.kind].cure}"


def _of_slot(name: Name) -> str:
    slot = slot_profile(name.corpus.index, name.text, top=_BARS)
    size = f"{counted(slot.spans, 'span')} in {counted(slot.samples, 'sample')}"
    return paragraphs(
        f"Slot {code(slot.label)}: {size}, {counted(slot.values.distinct, 'value')}",
        bars(frequency_chart("Values", slot.values)),
        _listed("Left", slot.left),
        _listed("Right", slot.right),
        _listed("Intents", slot.intents),
        *map(warning, slot_concerns(slot)),
    )


def _of_intent(name: Name) -> str:
    corpus = name.corpus
    intent = intent_profile(corpus.index, name.text, top=_BARS)
    share = intent.samples / len(corpus.index)
    measures = ", ".join(
        f"{title} {ratio(getattr(intent, measure), measure in intent.estimated)}"
        for title, measure in (("TTR", "ttr"), ("diversity", "diversity"))
    )
    estimated = " (≈: from a sample)" if "≈" in measures else ""
    key_words = f"**Key words{' ≈' * ('key_words' in intent.estimated)}** {codes(w.token for w in intent.key_words)}"
    return paragraphs(
        f"Intent {code(intent.intent)}: {counted(intent.samples, 'sample')}, {share:.0%} of the corpus",
        key_words if intent.key_words else "",
        bars(frequency_chart("Slots", intent.slots)) if intent.slots.total else "",
        measures + estimated,
        *map(warning, intent_concerns(intent, _usual_size(corpus))),
    )


def _of_words(placed: Placed, stretch: Stretch) -> str:
    words, uses = code(placed.sample.text[slice(*stretch)]), placed.occurrences(stretch).uses()
    if uses.total() <= 1:
        return f"{words} occurs only here."
    if set(uses) == {PhraseUse(None)}:
        return f"{words} occurs {uses.total():,} times, never in a slot."
    ranked = sorted(((_described(use), count) for use, count in uses.items()), key=lambda pair: (-pair[1], pair[0]))
    frequencies = Frequencies(uses.total(), len(uses), ranked[:_BARS])
    return paragraphs(f"{words} occurs {uses.total():,} times:", bars(frequency_chart("Labels", frequencies)))


def _novelties(placed: Placed) -> str:
    tagger = placed.corpus.model.tagger
    return unseen(*tagger.novelties(placed.sample)) if tagger else ""


def _described(use: PhraseUse) -> str:
    return "in no slot" if use.label is None else f"{use.fit} {use.label}"


def _listed(title: str, frequencies: Frequencies) -> str:
    items = ", ".join(f"{code(text)} {count:,}" for text, count in frequencies.top[:_LISTED])
    rest = f" and {frequencies.distinct - _LISTED:,} more" if frequencies.distinct > _LISTED else ""
    return f"**{title}** {items}{rest}" if items else ""


def _usual_size(corpus: LiveCorpus) -> int:
    return median_low(corpus.counts("intent").values())
