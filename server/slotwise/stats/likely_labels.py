"""Put a corpus's labels, intents and values in order of how well they fit a place."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask, mask_of
from slotwise.corpus.columns import BOUNDARY
from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.corpus.schema import Schema
from slotwise.corpus.tokens import fold, tokenize
from slotwise.stats.counts import subsample
from slotwise.text.wording import counted

_UNKNOWN = -1
# More evidence than this would change little.
_MOST_ROWS = 10_000
_MOST_SLOTS = 100_000
_MOST_TOKENS = 50


class Surroundings(NamedTuple):
    """What is known of the place. `row` is the sample being typed, which is no evidence for itself."""

    before: str = ""
    value: str = ""
    after: str = ""
    intents: tuple[str, ...] = ()
    row: int | None = None

    @classmethod
    def of(cls, sample: Sample, start: int, end: int, row: int | None) -> "Surroundings":
        return cls(sample.text[:start], sample.text[start:end], sample.text[end:], sample.intents, row)


class RankedChoice(NamedTuple):
    text: str
    detail: str


def ranked_names(index: Index, schema: Schema | None, kind: LabelKind, around: Surroundings) -> list[RankedChoice]:
    """All labels or intents, likeliest first; last, those that only the schema has."""
    choices = _labels(index, around) if kind == "slot" else _intents(index, around)
    allowed = (schema.slots if kind == "slot" else schema.intents) if schema else None
    unused = sorted((allowed or frozenset()) - {choice.text for choice in choices})
    return [*choices, *(RankedChoice(name, f"in {schema.origin}") for name in unused if schema)]


def ranked_values(index: Index, label: str, typed: str, around: Surroundings) -> Iterator[RankedChoice]:
    """A label's values that start as typed. Those of the same intent count for more."""
    ids = [number for number, known in enumerate(index.labels.by_id) if fold(known) == fold(label)]
    slots = np.flatnonzero(np.isin(index.by_slot.label, ids))
    slots = slots[_others(index, around)[index.by_slot.row[slots]]]
    values = index.by_slot.value[slots]
    same_intent = _sets_with(index, around)[index.by_row.intent_set[index.by_slot.row[slots]]]
    counts, weights = np.bincount(values), np.bincount(values, 1 + 9 * same_intent)
    used, start = np.flatnonzero(counts), fold(typed)
    for value in used[np.argsort(-weights[used], kind="stable")].tolist():
        if fold(text := index.values.by_id[value]).startswith(start):
            yield RankedChoice(text, counted(counts.item(value), "span"))


def _labels(index: Index, around: Surroundings) -> list[RankedChoice]:
    """Naive Bayes on the value, its first and last token, its neighbours and the intent."""
    others, step = _others(index, around), len(index.by_slot.row) // _MOST_SLOTS + 1
    starts, ends, rows = (column[::step] for column in (index.by_slot.start, index.by_slot.end, index.by_slot.row))
    before, value, after = (_ids(index, text) for text in around[:3])

    def tally(chosen: Mask, step: int = step) -> Ints:
        slots = np.flatnonzero(chosen) * step
        return np.bincount(index.by_slot.label[slots[others[index.by_slot.row[slots]]]], minlength=len(index.labels))

    def with_token(edges: Ints, token: int) -> Ints:
        return tally(index.by_token.id.take(edges) == token)

    left_out = index.by_slot.label[index.slots_of(np.flatnonzero(~others))]
    totals = np.bincount(index.by_slot.label, minlength=len(index.labels))
    totals -= np.bincount(left_out, minlength=len(totals))
    prior = (totals + 1e-3) / (totals.sum() + 1)
    same_value = tally(index.by_slot.value == index.values.get(around.value, _UNKNOWN), step=1)
    clues = [(2.0, same_value)]
    if value:
        clues += [(0.7, with_token(starts, value[0])), (0.7, with_token(ends - 1, value[-1]))]
        clues.append((0.5, with_token(ends, after[0] if after else BOUNDARY)))
    if value or before or after:
        clues.append((1.0, with_token(starts - 1, before[-1] if before else BOUNDARY)))
    if around.intents:
        clues.append((1.0, tally(_sets_with(index, around).take(index.by_row.intent_set.take(rows)))))
    scores = np.log(prior) + sum(weight * _lift(counts, prior) for weight, counts in clues)
    return [
        RankedChoice(
            index.labels.by_id[label],
            counted(totals.item(label), "span")
            + f", {same_value.item(label):,} with this value" * bool(same_value[label]),
        )
        for label in np.argsort(-scores, kind="stable").tolist()
        if totals[label]
    ]


def _intents(index: Index, around: Surroundings) -> list[RankedChoice]:
    """Naive Bayes on the tokens."""
    rows = subsample(np.flatnonzero(_others(index, around)), _MOST_ROWS)
    sizes = np.bincount(index.by_row.intent_set[rows], minlength=len(index.intent_sets))
    prior = (sizes + 1e-3) / (len(rows) + 1)
    wanted = set(_ids(index, " ".join(around[:3]))[:_MOST_TOKENS]) - {_UNKNOWN}
    positions = index.positions_of(rows)
    positions = positions[mask_of(list(wanted), len(index.vocabulary))[index.by_token.id[positions]]]
    tokens, sets = index.by_token.id[positions], index.by_row.intent_set[index.by_token.row[positions]]
    scores = np.log(prior) + sum(_lift(np.bincount(sets[tokens == t], minlength=len(sizes)), prior) for t in wanted)

    counts = Counter(index.name_counts("intent"))
    if around.row is not None:
        counts.subtract(set(index.sample(around.row).intents))
    order = np.lexsort((-scores, sizes == 0)).tolist()
    names = dict.fromkeys(intent for number in order for intent in index.intent_sets.by_id[number])
    return [RankedChoice(n, counted(counts[n], "sample")) for n in names if counts[n] > 0 and n not in around.intents]


def _lift(counts: Ints, prior: Floats) -> Floats:
    """How much likelier each class is with a clue than without, as a logarithm."""
    lift: Floats = np.log((counts + prior) / (counts.sum() + 1) / prior)
    return lift


def _ids(index: Index, text: str) -> list[int]:
    return [index.vocabulary.get(token.text, _UNKNOWN) for token in tokenize(text)]


def _others(index: Index, around: Surroundings) -> Mask:
    others = index.by_row.alive.copy()
    if around.row is not None:
        others[around.row] = False
    return others


def _sets_with(index: Index, around: Surroundings) -> Mask:
    wanted = set(around.intents)
    return np.array([not wanted.isdisjoint(intents) for intents in index.intent_sets.by_id])
