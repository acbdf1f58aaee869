"""Put a rival into words, and into the sample's own terms."""

from slotwise.audit.edits import Edit, changed_spans, edit_between
from slotwise.audit.phrasebook import Phrasebook, folded, frame_of
from slotwise.audit.slot_values import SlotValues
from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import tokenize
from slotwise.lint.attributes import with_attributes
from slotwise.lint.phrasing import named, quoted
from slotwise.model.labels import Example, Labels, Span
from slotwise.text.wording import counted

_MOST_CHANGES = 3


def corrected(sample: Sample, given: Example, rival: Example, labels: Labels, values: SlotValues) -> Sample:
    """Slots that the rival leaves alone stay exactly as they are. Others keep or gain attributes."""
    tokens = tokenize(sample.text)
    gone, new = changed_spans(given, rival)
    result = sample
    for span in gone:
        result = result.relabelled(tokens[span.start].start, tokens[span.end - 1].end)
    slots = [labels.slot(span, tokens) for span in new]
    # The taggers predict roles, so the rival's role is what it suggests.
    old_slots = [old._replace(role=None) for old in sample.slots]
    for slot in with_attributes((slot._replace(value=values.agreed(sample, slot)) for slot in slots), old_slots):
        result = result.relabelled(slot.start, slot.end, [slot])
    if given.intents == rival.intents:
        return result
    return result.replace(intents=tuple(labels.intents[intent] for intent in rival.intents))


def reason(sample: Sample, given: Example, rival: Example, labels: Labels, book: Phrasebook) -> str:
    tokens = tokenize(sample.text)
    gone, new = changed_spans(given, rival)

    def text(span: Span) -> str:
        return quoted(sample.text[tokens[span.start].start : tokens[span.end - 1].end])

    def name(span: Span) -> str:
        return f"`{kind_name(span.kind, labels)}`"

    def change(span: Span) -> str:
        replaced = [old for old in gone if overlap(old, span)]
        match replaced:
            case []:
                return f"{text(span)} looks like an unmarked {name(span)}"
            case [old] if old[1:] == span[1:]:
                return f"{text(span)} looks like {name(span)}, not {name(old)}"
            case [old] if old.kind == span.kind:
                return f"{name(span)} seems to be {text(span)}, not {text(old)}"
        return f"{text(span)} looks like one {name(span)}"

    changes = list(map(change, new))
    removed = (old for old in gone if not any(overlap(old, span) for span in new))
    changes += [f"{text(old)} does not look like {name(old)}" for old in removed]
    if given.intents != rival.intents:
        wanted = named(tuple(labels.intents[intent] for intent in rival.intents))
        changes.insert(0, f"This reads like {wanted}" + f", not {named(sample.intents)}" * bool(sample.intents))
    more = len(changes) - _MOST_CHANGES
    claim = "; ".join(changes[:_MOST_CHANGES]) + f"; and {counted(more, 'more change')}" * (more > 0)
    return f"{claim}.{_precedent(folded(given), folded(rival), labels, book)}"


def kind_name(kind: int | None, labels: Labels) -> str:
    assert kind is not None
    label, role = labels.kinds[kind]
    return label if role is None else f"{label}(role={role})"


def overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end


def _precedent(given: Example, rival: Example, labels: Labels, book: Phrasebook) -> str:
    """A count that a reader can check, if there is one that favours the rival."""
    gone, new = changed_spans(given, rival)

    def tally(what: str, suggested: int, written: int) -> str:
        return f" {what} as suggested in {counted(suggested, 'other sample')}, and as here in {written or 'none'}."

    if edit_between(given, rival) in (Edit.RELABEL, Edit.EDGE):
        written, suggested = (book.values[kind, given.words[start:end]] for kind, start, end in (*gone, *new))
        if suggested > written:
            return tally("The value is labelled", suggested, written)
    written, suggested = (book.frames[each.intents, frame_of(each)] for each in (given, rival))
    if suggested > written:
        return tally("This wording is annotated", suggested, written)
    for kind, start, end in new:
        if not gone and (uses := book.values[kind, given.words[start:end]]):
            return f" It is marked so in {counted(uses, 'other sample')}."
    if given.intents != rival.intents:
        for kind, _, _ in given.spans:
            if not book.uses_under(given.intents, kind) and book.uses_under(rival.intents, kind):
                return f" No other sample with this intent has `{kind_name(kind, labels)}`."
    return ""
