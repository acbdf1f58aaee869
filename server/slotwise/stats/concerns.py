"""Find the slots and intents whose samples are too few, or too alike, for a model to learn well."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from slotwise.stats.counts import Frequencies
from slotwise.stats.intents import IntentProfile
from slotwise.stats.slots import EDGES, Side, SlotProfile
from slotwise.text.wording import counted

Kind: TypeAlias = Literal["few-values", "one-context", "one-word", "thin-intent"]

ENOUGH_TO_JUDGE = 20  # Spans or samples.
FEW_VALUES = 5  # A profile must list at least so many values.
DOMINANT = 0.8
THIN = 10  # Samples.


class Concern(NamedTuple):
    """`evidence` is a sentence in three parts, so that a viewer can escape the corpus's own words in the middle."""

    kind: Kind
    name: str  # The slot or the intent.
    before: str
    quoted: tuple[str, ...]
    after: str
    affected: int  # Spans or samples.

    @property
    def evidence(self) -> str:
        return self.before + ", ".join(f"“{text}”" for text in self.quoted) + self.after


class Advice(NamedTuple):
    title: str
    cure: str


ADVICE: dict[Kind, Advice] = {
    "thin-intent": Advice(
        "Intents with few samples",
        "A model will rarely predict such an intent. Add samples, or merge it with a similar intent.",
    ),
    "one-context": Advice(
        "Slots that nearly always have the same context",
        "A model may learn only the word beside the slot. Add samples with other wording or another word order.",
    ),
    "few-values": Advice(
        "Slots with few values",
        "A model may memorise these values and miss new ones. If the slot can have other values, add some.",
    ),
    "one-word": Advice(
        "Intents that depend on one word",
        "A model may learn only this word. Add samples without it, and use it in other intents too.",
    ),
}


def slot_concerns(slot: SlotProfile) -> list[Concern]:
    if slot.spans < ENOUGH_TO_JUDGE:
        return []
    sides = (_narrow_context(slot, "left", slot.left), _narrow_context(slot, "right", slot.right))
    return [*_narrow_values(slot), *(concern for side in sides for concern in side)]


def intent_concerns(intent: IntentProfile, usual_size: int = 0) -> list[Concern]:
    """`usual_size` is that of the corpus's median intent."""
    name, size = intent.intent, intent.samples
    concerns = []
    if 0 < size < max(THIN, min(usual_size / 5, 100)):
        comparison = f"; the median intent has {usual_size:,}" if usual_size >= 2 * size else ""
        concerns.append(Concern("thin-intent", name, f"Only {counted(size, 'sample')}{comparison}.", (), "", size))
    cue = intent.cue
    if cue and min(cue.share, cue.precision) >= DOMINANT and size >= ENOUGH_TO_JUDGE:
        after = f" is in {cue.share:.0%} of its {size:,} samples, and is rare in other intents."
        concerns.append(Concern("one-word", name, "", (cue.token,), after, round(cue.share * size)))
    return concerns


def _narrow_values(slot: SlotProfile) -> Iterator[Concern]:
    values, spans = slot.values, f"{slot.spans:,} spans"
    if values.distinct <= FEW_VALUES:
        first, before = values.distinct, f"Only {counted(values.distinct, 'value')} in {spans}: "
    elif values.share() >= 0.5:
        first, before = 1, f"One of its {values.distinct:,} values is in {values.share():.0%} of {spans}: "
    elif values.share(FEW_VALUES) >= 0.5 and values.distinct >= 4 * FEW_VALUES:
        first = FEW_VALUES
        before = f"{first} of its {values.distinct:,} values are in {values.share(first):.0%} of {spans}: "
    else:
        return
    names, counts = zip(*values.top[:first], strict=True)
    yield Concern("few-values", slot.label, before, names, ".", sum(counts))


def _narrow_context(slot: SlotProfile, side: Side, contexts: Frequencies) -> Iterator[Concern]:
    if contexts.share() >= DOMINANT:
        text, count = contexts.top[0]
        most = f"{contexts.share():.0%} of {slot.spans:,} spans"
        at_edge, beside = ("start", "after") if side == "left" else ("end", "before")
        if text == EDGES[side]:
            yield Concern("one-context", slot.label, f"{most} {at_edge} the sample", (), ".", count)
        else:
            yield Concern("one-context", slot.label, f"{most} come {beside} ", (text,), ".", count)
