"""An intent can only take a sample's place if it applies in the same state of the dialogue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from slotwise.audit.hearing import Hearing
from slotwise.corpus.sample import Sample, Scope
from slotwise.model.labels import Labels


def within_dialogue_states(
    hearings: Iterable[Hearing], samples: Sequence[Sample], scopes: Sequence[Scope], labels: Labels
) -> Iterator[Hearing]:
    """Leave out the rivals whose intent no sample has in the same dialogue states."""
    if not any(scope.dialogue_states for scope in scopes):
        yield from hearings
        return
    intents: dict[frozenset[str], set[int]] = defaultdict(set)
    for sample, scope in zip(samples, scopes, strict=True):
        intents[frozenset(scope.dialogue_states)].update(labels.intent_ids[name] for name in sample.intents)
    for hearing in hearings:
        possible = intents[frozenset(scopes[hearing.number].dialogue_states)]
        if rivals := [rival for rival in hearing.contest.rivals if possible.issuperset(rival.example.intents)]:
            yield hearing._replace(contest=hearing.contest._replace(rivals=rivals))
