"""What speaks for a rival against the given annotation, as numbers."""

import math
from statistics import fmean
from typing import NamedTuple

from slotwise.audit.cases import Case
from slotwise.audit.edits import Edit, changed_spans, edit_between
from slotwise.audit.phrasebook import Phrasebook, folded, frame_of, kinds_of
from slotwise.audit.rivals import Reading
from slotwise.model.labels import Example, Span

_FAIR_IMBALANCE = 4
_SHORT_SAMPLE, _LONG_SAMPLE = 6, 30  # Words. The weights were fitted on few samples outside these.


class Signals(NamedTuple):
    """A gain is the rival's log probability less the given annotation's. Counts are of other samples, as logs."""

    tagger_gain: float
    intent_gain: float
    slot_gain: float
    slot_gain_by_intent: float  # The same again, if the rival has other intents.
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
    rival_best_value: float  # The count of the commonest value that the rival brings in.
    rival_new_value: float  # Whether one of them was never seen with its label.
    word_lean: float  # From -1 to 1: whether the changed words are elsewhere labelled as given, or as the rival has it.
    given_novelty: float  # Of the most open-ended slot that goes.
    rival_novelty: float
    habitual_doubt: float  # The log of the percentage of the label's uses that are doubted in this way.
    words: float
    given_length: float  # Of the longest slot that goes.
    slots: float
    changed_slots: float
    changed_words: float
    unknown_words: float  # Their share of the changed ones.
    warned: float  # Whether a rule's warning has this rival as its fix.
    noted: float  # The same, for a weaker finding.


NAMES = (*Signals._fields, *(f"edit_{edit.name.lower()}" for edit in Edit))


def signals(case: Case) -> list[list[float]]:
    """For each rival, a value for each of `NAMES`."""
    _, contest, proposed, book, doubt_shares = case
    given = folded(contest.given.example)
    words, fluency, kinds = given.words, book.fluency(given), kinds_of(given)

    def value_counts(spans: list[Span]) -> list[float]:
        return [math.log1p(book.values[kind, words[start:end]]) for kind, start, end in spans]

    def novelty(spans: list[Span]) -> float:
        return max((book.novelty(span.kind) for span in spans), default=0)

    def lean(word: str, given_kind: int | None, rival_kind: int | None) -> float:
        return (book.word_kinds[word, rival_kind] - book.word_kinds[word, given_kind]) / (book.words[word] + 1)

    def rarest_kind(example: Example) -> float:
        counts = (book.uses_under(example.intents, span.kind) for span in example.spans)
        return math.log1p(min(counts, default=book.intents[example.intents]))

    def foreign_slots(example: Example) -> float:
        return math.log1p(sum(not book.uses_under(example.intents, span.kind) for span in example.spans))

    def of(reading: Reading, doubt_share: float) -> list[float]:
        rival, objection = reading.example._replace(words=words), proposed.get(reading.example)
        gone, new = changed_spans(given, rival)
        changed = [each for each in zip(words, kinds, kinds_of(rival), strict=True) if each[1] != each[2]]
        in_intent, frame, values = (after - before for before, after in zip(fluency, book.fluency(rival), strict=True))
        slot_gain, new_values = _tamed(reading.slots - contest.given.slots), value_counts(new)
        found = Signals(
            tagger_gain=_tamed(reading.log_probability - contest.given.log_probability),
            intent_gain=_tamed(reading.intents - contest.given.intents),
            slot_gain=slot_gain,
            slot_gain_by_intent=slot_gain * (rival.intents != given.intents),
            rival_intents=_tamed(reading.intents),
            rival_slots=_tamed(reading.slots),
            phrasebook_gain=_tamed(in_intent + values),
            frame_in_intent_gain=_tamed(in_intent),
            frame_gain=_tamed(frame),
            value_gain=_tamed(values),
            given_frame=math.log1p(book.frames[given.intents, frame_of(given)]),
            rival_frame=math.log1p(book.frames[rival.intents, frame_of(rival)]),
            given_value=min(value_counts(gone), default=0),
            rival_value=min(new_values, default=0),
            given_word=math.log1p(min((book.word_kinds[word, kind] for word, kind, _ in changed), default=0)),
            rival_word=math.log1p(min((book.word_kinds[word, kind] for word, _, kind in changed), default=0)),
            given_kind=rarest_kind(given),
            rival_kind=rarest_kind(rival),
            foreign_slots=foreign_slots(given) - foreign_slots(rival),
            rival_best_value=max(new_values, default=0),
            rival_new_value=not all(new_values),
            word_lean=fmean([lean(*each) for each in changed] or [0]),
            given_novelty=novelty(gone),
            rival_novelty=novelty(new),
            habitual_doubt=math.log(100 * doubt_share),
            words=math.log(min(max(len(words), _SHORT_SAMPLE), _LONG_SAMPLE)),
            given_length=math.log1p(max((min(span.end - span.start, _LONG_SAMPLE) for span in gone), default=0)),
            slots=math.log(len(rival.spans) or 1),
            changed_slots=math.log(len(gone) + len(new) or 1),
            changed_words=math.log(len(changed) or 1),
            unknown_words=sum(not book.words[word] for word, _, _ in changed) / (len(changed) or 1),
            warned=objection is not None and objection.is_warning,
            noted=objection is not None and not objection.is_warning,
        )
        edit = edit_between(given, rival)
        return [*found, *(edit == each for each in Edit)]

    return list(map(of, contest.rivals, doubt_shares))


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
