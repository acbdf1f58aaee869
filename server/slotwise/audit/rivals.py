"""For each annotation, the rivals that the taggers take seriously."""

from collections.abc import Sequence
from typing import NamedTuple

from slotwise.audit.edits import slot_edits
from slotwise.audit.opinions import IntentOpinion, SlotOpinion
from slotwise.model.labels import Example
from slotwise.model.scorer import Scorer

_RIVAL_INTENTS = 3
_UNSURE = -0.7  # Under this log probability, other slots may be likelier.
_MOST_RIVALS = 4
_MOST_CHANGES = 20  # Of slots in one rival, however long the text.
_HOPELESS = -3.0  # The log of how much less likely than the given annotation a rival may be.
_HOPELESS_INTENT = -4.5  # Lower, since the slots may yet speak for it.
_SETTLED = -0.05  # A log probability that leaves no room for a serious rival.


class Reading(NamedTuple):
    """An annotation, with the taggers' mean log probability of its intents, and of its slots under them."""

    example: Example
    intents: float
    slots: float

    @property
    def log_probability(self) -> float:
        return self.intents + self.slots


class Contest(NamedTuple):
    given: Reading
    rivals: list[Reading]  # The likeliest first.


def contests(
    examples: Sequence[Example], proposals: Sequence[Sequence[Example]], scorers: Sequence[Scorer]
) -> list[Contest]:
    """What rules propose for an example is always among its rivals."""
    on_intents = [IntentOpinion(scorer, (example.words for example in examples)) for scorer in scorers]
    reintended = [[*_with_other_intents(e, on_intents), *fixes] for e, fixes in zip(examples, proposals, strict=True)]
    on_slots = [SlotOpinion(scorer, [*examples, *(e for others in reintended for e in others)]) for scorer in scorers]

    def reading(example: Example) -> Reading:
        intents = sum(opinion.log_probability(example) for opinion in on_intents)
        slots = sum(opinion.log_probability(example) for opinion in on_slots)
        return Reading(example, intents / len(scorers), slots / len(scorers))

    def contest(example: Example, others: list[Example], proposed: Sequence[Example]) -> Contest:
        given = reading(example)
        found = {other: reading(other) for other in others}
        wanted: list[Example] = []
        for opinion in on_slots:
            if given.slots < _SETTLED:
                wanted += slot_edits(example, opinion.marginals(example), opinion.favourite(example))
            unsettled = (other for other in others if other.intents != example.intents and found[other].slots < _UNSURE)
            wanted += (other._replace(spans=opinion.favourite(other)) for other in unsettled)
        near = (other for other in dict.fromkeys(wanted) if len({*other.spans} ^ {*example.spans}) <= _MOST_CHANGES)
        found |= {other: reading(other) for other in near if other != example}
        ranked = sorted(found.values(), key=lambda rival: -rival.log_probability)
        least = given.log_probability + _HOPELESS
        serious = [rival for rival in ranked[:_MOST_RIVALS] if rival.log_probability > least]
        return Contest(given, [rival for rival in ranked if rival in serious or rival.example in proposed])

    return list(map(contest, examples, reintended, proposals))


def _with_other_intents(example: Example, opinions: list[IntentOpinion]) -> list[Example]:
    if not example.intents:
        return []
    found = []
    for opinion in opinions:
        least = opinion.log_probability(example) + _HOPELESS_INTENT
        others = (example._replace(intents=other) for other in opinion.favourites(example.words, _RIVAL_INTENTS))
        found += [other for other in others if other != example and opinion.log_probability(other) > least]
    return list(dict.fromkeys(found))
