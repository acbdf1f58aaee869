"""All measures of a corpus at once, as `stats`, `report` and the library give them."""

from dataclasses import asdict, dataclass
from statistics import median_low
from typing import Any

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.stats.concerns import ADVICE, FEW_VALUES, Concern, intent_concerns, slot_concerns
from slotwise.stats.counts import classes, label_frequencies, rows_or_all
from slotwise.stats.intents import Background, IntentProfile
from slotwise.stats.slots import SlotProfile, slot_profile
from slotwise.stats.summary import SAMPLED_ROWS, ClassSummary, Summary, summarise


@dataclass(frozen=True)
class Survey:
    """Intents and slots come largest first, and concerns by kind and then worst first."""

    summary: Summary
    intents: dict[str, IntentProfile]
    slots: dict[str, SlotProfile]
    concerns: list[Concern]

    def to_json(self) -> dict[str, Any]:
        concerns = [{"kind": each.kind, "name": each.name, "evidence": each.evidence} for each in self.concerns]
        return asdict(self.summary) | {
            "by_intent": {name: asdict(profile) for name, profile in self.intents.items()},
            "by_slot": {name: asdict(profile) for name, profile in self.slots.items()},
            "concerns": concerns,
        }


def survey(
    index: Index,
    rows: Ints | None = None,
    *,
    intent: str | None = None,
    slot: str | None = None,
    top: int | None = 15,
    n: int = 1,
) -> Survey:
    """Of some rows, or of those among them with an intent or a slot, as a user would type its name.

    Profiles list their `top` commonest things, and contexts are `n` tokens long.
    """
    rows = rows_or_all(index, rows)
    background = Background(index, rows)
    if intent is not None:
        intent = index.spelling_of("intent", intent)
        rows = index.rows_with("intent", intent, rows)
    if slot is not None:
        slot = index.spelling_of("slot", slot)
        rows = index.rows_with("slot", slot, rows)
    summary = summarise(index, rows, only=intent)
    labels = [label for label, _ in label_frequencies(index, rows).top] if slot is None else [slot]
    slots = {label: slot_profile(index, label, rows, top=top and max(top, FEW_VALUES), n=n) for label in labels}
    members = classes(index, rows)
    intents = {
        each.intent: _exact_profile(background, each.intent, members[each.intent], each, top)
        for each in summary.classes
        if each.intent is not None
    }
    concerns = [concern for profile in slots.values() for concern in slot_concerns(profile)]
    if slot is None and intents:  # The samples with one slot are no measure of their intents.
        usual_size = median_low(map(len, background.classes.values()))
        concerns += [concern for profile in intents.values() for concern in intent_concerns(profile, usual_size)]
    slots = {label: profile.cut_to(top) for label, profile in slots.items()}  # Concerns needed the longer lists.
    return Survey(summary, intents, slots, sorted(concerns, key=_urgency))


def _exact_profile(
    background: Background, intent: str, own: Ints, measured: ClassSummary, top: int | None
) -> IntentProfile:
    weights, slots = background.weigh(own), label_frequencies(background.index, own, top)
    estimated = {"diversity": SAMPLED_ROWS} if "diversity" in measured.estimated else {}
    return IntentProfile(
        intent, len(own), weights.heaviest(top), weights.best_cue(), slots, measured.ttr, measured.diversity, estimated
    )


def _urgency(concern: Concern) -> tuple[int, int]:
    return list(ADVICE).index(concern.kind), concern.affected if concern.kind == "thin-intent" else -concern.affected
