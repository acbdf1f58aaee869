"""Findings that several rules make in the same way: about the slots of a phrase, and about a label as a whole."""

from collections.abc import Callable
from typing import Any, NamedTuple

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample, Slot
from slotwise.formats.base import Part
from slotwise.lint.candidates import Flagged
from slotwise.lint.context import RuleContext
from slotwise.lint.evidence.places import first_of, uses_of
from slotwise.lint.evidence.positions import row_at
from slotwise.lint.evidence.slot_scores import WARNING_BELOW, Mistake
from slotwise.lint.evidence.unusual_slots import Swap, UnusualEdge, UnusualPhrase, unusual_phrases, usual_slots
from slotwise.lint.finding import Fix, Related, Report, Severity, with_attributes
from slotwise.lint.phrasing import compare, share, surroundings, text_range
from slotwise.syntax.printer import print_body

__all__ = ["BetterName", "Mistake", "PhraseSlots", "flag_name", "flag_phrases", "severity_by_score"]


class PhraseSlots(NamedTuple):
    """The slots that a phrase has here, and those that it usually has."""

    text: str
    own: tuple[Slot, ...]
    usual: tuple[Slot, ...]
    usual_markup: str  # `{ CITY new york }`
    elsewhere: str  # `in 40 of 41 other samples after “to”`


class BetterName(NamedTuple):
    """The fix for a misspelt slot label or intent."""

    new: str
    is_guess: bool = False  # Whether the two names may differ on purpose.
    example: int | None = None  # A row that uses the new name.


def severity_by_score(record: UnusualPhrase | UnusualEdge | Swap, sensitivity: float) -> Severity:
    return Severity.WARNING if record.score < WARNING_BELOW * sensitivity else Severity.INFO


def flag_phrases(context: RuleContext, mistake: Mistake, words: Callable[[PhraseSlots], tuple[str, str]]) -> Flagged:
    """Findings for one kind of mistake. `words` gives the message, and the title of the fix."""
    return unusual_phrases(context, mistake).flag(severity_by_score, _describe_phrase, mistake, words)


def flag_name(
    context: RuleContext,
    kind: LabelKind,
    name: str,
    severity: Severity,
    message: str,
    fix: BetterName | None = None,
    *,
    at_every_use: bool = False,
) -> Flagged:
    """A finding at the first use of a slot label or an intent, or one at every use."""
    uses = uses_of(context, kind, name)
    flagged = uses if at_every_use else first_of(context.index, uses)
    return flagged.flag(severity, _describe_name, kind, name, message, fix)


def _describe_phrase(
    index: Index, phrase: UnusualPhrase, mistake: Mistake, words: Callable[[PhraseSlots], tuple[str, str]]
) -> Report:
    sample, (start, end) = index.sample(phrase.row), text_range(index, phrase.start, phrase.end)
    own = tuple(slot for slot in sample.slots if slot.start < end and slot.end > start)
    usual = tuple(with_attributes(usual_slots(index, phrase), own))
    text, moved = sample.text[start:end], (Slot(slot.label, slot.start - start, slot.end - start) for slot in usual)
    markup = print_body(Sample(text, (), tuple(moved)))
    elsewhere = f"in {share(phrase.votes, phrase.others)}{surroundings(index, phrase.start, phrase.end, phrase.level)}"
    message, title = words(PhraseSlots(text, own, usual, markup, elsewhere))
    is_one_slot = len(own) == 1 and mistake not in (Mistake.EXTENT, Mistake.MISSING)
    example_row = row_at(index, phrase.example)
    return Report(
        message + compare(index, example_row, phrase.example),
        Part("slot", sample.slots.index(own[0])) if is_one_slot else Part("text", start, end),
        (Related(example_row, "the usual annotation"),),
        Fix(title, sample.relabelled(start, end, usual)),
        pattern=(markup.casefold(), *(slot.label for slot in own)),
    )


def _describe_name(
    index: Index, place: Any, kind: LabelKind, name: str, message: str, fix: BetterName | None
) -> Report:
    sample = index.sample(place.row)
    part = Part("label", place.slot) if kind == "slot" else Part("intent", sample.intents.index(name))
    if fix is None:
        return Report(message, part, pattern=(kind, name))
    related = () if fix.example is None else (Related(fix.example, f"`{fix.new}` in use"),)
    change = Fix(f"Change `{name}` to `{fix.new}`", sample.renamed(kind, name, fix.new), is_guess=fix.is_guess)
    return Report(message, part, related, change, pattern=(kind, name))
