"""What speaks for a rival against the given annotation, as numbers."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from slotwise.audit.edits import Edit, changed_spans, edit_between
from slotwise.audit.evidence import Objection
from slotwise.audit.phrasebook import Phrasebook, folded, frame_of, kinds_of
from slotwise.audit.rivals import Contest, Reading
from slotwise.model.labels import Example, Span

_FAIR_IMBALANCE = 4


class Signals(NamedTuple):
    """A gain is the rival's log probability less the given annotation's. Counts are of other samples, as logs."""

    tagger_gain: float
    intent_gain: float
    slot_gain: float
    rival_intents: float  # The taggers' log probability of them.
    rival_slots: float
    phrasebook_gain: float
    frame_in_intent_gain: float
    frame_gain: float
    value_gain: float
    # Counts: of the whole frame; of the rarest disputed value, and word, labelled so; of the rarest slot in the intent.
    given_frame: float
    rival_frame: float
    given_value: float
    rival_value: float
    given_word: float
    rival_word: float
    given_kind: float
    rival_kind: float
    foreign_slots: float  # How many fewer the rival has that no other sample of its intent has.
    slots: float
    changed_slots: float
    changed_words: float
    unknown_words: float  # Their share of the changed ones.
    warned: float  # Whether a rule's warning has this rival as its fix.
    noted: float  # The same, for a weaker finding.


NAMES = (*Signals._fields, *(f"edit_{edit.name.lower()}" for edit in Edit))


def signals(contest: Contest, book: Phrasebook, proposed: Mapping[Example, Objection]) -> list[list[float]]:
    """For each rival, a value for each of `NAMES`."""
    given = folded(contest.given.example)
    words, fluency, kinds = given.words, book.fluency(given), kinds_of(given)

    def rarest_value(spans: list[Span]) -> float:
        return math.log1p(min((book.values[kind, words[start:end]] for kind, start, end in spans), default=0))

    def rarest_kind(example: Example) -> float:
        counts = (book.uses_under(example.intents, span.kind) for span in example.spans)
        return math.log1p(min(counts, default=book.intents[example.intents]))

    def foreign_slots(example: Example) -> float:
        return math.log1p(sum(not book.uses_under(example.intents, span.kind) for span in example.spans))

    def of(reading: Reading) -> list[float]:
        rival, objection = reading.example._replace(words=words), proposed.get(reading.example)
        gone, new = changed_spans(given, rival)
        changed = [each for each in zip(words, kinds, kinds_of(rival), strict=True) if each[1] != each[2]]
        in_intent, frame, values = (after - before for before, after in zip(fluency, book.fluency(rival), strict=True))
        found = Signals(
            tagger_gain=_tamed(reading.log_probability - contest.given.log_probability),
            intent_gain=_tamed(reading.intents - contest.given.intents),
            slot_gain=_tamed(reading.slots - contest.given.slots),
            rival_intents=_tamed(reading.intents),
            rival_slots=_tamed(reading.slots),
            phrasebook_gain=_tamed(in_intent + values),
            frame_in_intent_gain=_tamed(in_intent),
            frame_gain=_tamed(frame),
            value_gain=_tamed(values),
            given_frame=math.log1p(book.frames[given.intents, frame_of(given)]),
            rival_frame=math.log1p(book.frames[rival.intents, frame_of(rival)]),
            given_value=rarest_value(gone),
            rival_value=rarest_value(new),
            given_word=math.log1p(min((book.word_kinds[word, kind] for word, kind, _ in changed), default=0)),
            rival_word=math.log1p(min((book.word_kinds[word, kind] for word, _, kind in changed), default=0)),
            given_kind=rarest_kind(given),
            rival_kind=rarest_kind(rival),
            foreign_slots=foreign_slots(given) - foreign_slots(rival),
            slots=math.log(len(rival.spans) or 1),
            changed_slots=math.log(len(gone) + len(new) or 1),
            changed_words=math.log(len(changed) or 1),
            unknown_words=sum(not book.words[word] for word, _, _ in changed) / (len(changed) or 1),
            warned=objection is not None and objection.is_warning,
            noted=objection is not None and not objection.is_warning,
        )
        edit = edit_between(given, rival)
        return [*found, *(edit == each for each in Edit)]

    return list(map(of, contest.rivals))


def familiarity(given: Example, rival: Example, book: Phrasebook) -> float:
    """From 0 to 1. That a model doubts a label says less if it has seen little of it, or far more of its rival."""
    uses = [book.kind_uses[span.kind] for span in changed_spans(given, rival)[0]]
    uses += [book.intent_uses[intent] for intent in given.intents if intent not in rival.intents]
    seen = min(((count + 0.05) / (count + 2) for count in uses), default=1.0)
    balance = (book.intents[given.intents] + 1) / (book.intents[rival.intents] + 1) if given.intents else 1
    return seen * math.sqrt(min(_FAIR_IMBALANCE * balance, 1))


def _tamed(log_ratio: float) -> float:
    """A model that is very sure is not that much more often right."""
    return 2 * math.asinh(log_ratio / 4)
