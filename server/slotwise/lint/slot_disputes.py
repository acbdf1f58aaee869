"""Turn disputes about phrases into findings. The rules on slots differ only in their words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import Part
from slotwise.lint.attributes import with_attributes
from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import INFO_BELOW, WARNING_BELOW, Disputes, Kind, disputes
from slotwise.lint.evidence.peers import peers_agree
from slotwise.lint.evidence.phrases import Phrases
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, setting, share, text_range
from slotwise.syntax.printer import print_body


class Case(NamedTuple):
    """One phrase as it is annotated here, and as the majority has it."""

    text: str
    own: tuple[Slot, ...]
    usual: tuple[Slot, ...]
    usual_markup: str
    evidence: str  # `in 40 of 41 other samples after “to”`.


def disputes_of(context: Context, kind: Kind) -> Disputes:
    found = context.shared(disputes)
    return found.only((found.kind == kind) & (found.chance < INFO_BELOW * context.sensitivity))


def severities(context: Context, chance: Floats) -> Ints:
    return np.where(chance < WARNING_BELOW * context.sensitivity, Severity.WARNING, Severity.INFO)


def phrase_flags(context: Context, kind: Kind, words: Callable[[Case], tuple[str, str]]) -> Flags:
    """`words` gives a case's message and the title of its fix."""
    index, phrases, found = context.index, context.evidence(Phrases), disputes_of(context, kind)

    def describe(
        row: int, start: int, end: int, level: int, votes: int, others: int, model: int, agreed: int
    ) -> Report:
        sample, (first, last) = index.sample(row), text_range(index, start, end)
        own = tuple(slot for slot in sample.slots if slot.start < last and slot.end > first)
        usual = tuple(with_attributes(_copied_slots(index, model, start, end, bool(agreed)), own))
        evidence = f"in {share(votes, others)}{setting(index, start, end, level)}"
        case = Case(sample.text[first:last], own, usual, _markup(sample, first, last, usual), evidence)
        message, title = words(case)
        whole_slot = len(own) == 1 and kind not in (Kind.EXTENT, Kind.MISSING)
        model_row = index.by_token.row.item(model)
        return Report(
            f"{message}{compare(index, model_row, model)}",
            Part("slot", sample.slots.index(own[0])) if whole_slot else Part("text", first, last),
            (Related(model_row, "the usual annotation"),),
            Fix(title, sample.relabelled(first, last, usual)),
            (case.usual_markup.casefold(), *(slot.label for slot in own)),
        )

    def models(chosen: Ints) -> Ints:
        starts = phrases.tally.position[phrases.tally.examples(found.level[chosen], found.cell[chosen])]
        return np.column_stack([starts, peers_agree(context, starts, starts + (found.end - found.start)[chosen])])

    evidence = np.column_stack([found.start, found.end, found.level, found.votes, found.others])
    return Flags(
        index.by_token.row[found.start], severities(context, found.chance), evidence, describe, found.label, models
    )


def _copied_slots(index: Index, model: int, start: int, end: int, with_their_attributes: bool) -> list[Slot]:
    """Slots for the tokens from `start` to `end`, as the same tokens have them at position `model`."""
    tokens = index.tokens_between(start, end)
    slots = []
    for number in dict.fromkeys(
        slot for slot in index.by_token.slot[model : model + end - start].tolist() if slot >= 0
    ):
        first, last = tokens[index.by_slot.start[number] - model], tokens[index.by_slot.end[number] - model - 1]
        label = index.label_of(number)
        attributes = index.attribute_sets.by_id[index.by_slot.attributes[number]] if with_their_attributes else ()
        slots.append(Slot(label, first.start, last.end, *attributes))
    return slots


def _markup(sample: Sample, first: int, last: int, slots: tuple[Slot, ...]) -> str:
    moved = tuple(Slot(slot.label, slot.start - first, slot.end - first) for slot in slots)
    return print_body(Sample(sample.text[first:last], (), moved))
