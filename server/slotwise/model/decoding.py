"""The likeliest intents and slots for words, under the annotations that they already have."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from slotwise.model.chain import Lattice
from slotwise.model.labels import EncodedExample, Scores, Span, span_tags, spans_of
from slotwise.model.scorer import Scorer

_MOST_INTENTS = 3
_LEAST_PROBABILITY = 0.01
_BATCH_CHARACTERS = 25_000

_Item = TypeVar("_Item")


class Parse(NamedTuple):
    """All of an example's spans, the given ones too, each with the probability that it is just so."""

    spans: dict[Span, float]
    certainties: Scores  # For each word, the probability of its tag.


def intent_probabilities(scorer: Scorer, examples: Sequence[EncodedExample]) -> Scores:
    """A row for each example, from its words and from the slots that it has. Its intents are not read."""
    labels = scorer.labels
    if not labels.intents or not examples:
        return np.zeros((len(examples), len(labels.intents)))
    logits = scorer.intent_logits([example.words for example in examples])
    probabilities = labels.intent_probabilities(logits.astype(np.float64))
    for example, row in zip(examples, probabilities, strict=True):
        if any(span.kind is not None for span in example.spans) and not labels.several_intents:
            _weigh_by_slots(scorer, example, row)
    return probabilities


def _weigh_by_slots(scorer: Scorer, example: EncodedExample, probabilities: Scores) -> None:
    """Bayes's rule among the likeliest intents: how probable does each make the given slots?"""
    intents = np.argsort(-probabilities)[:_MOST_INTENTS]
    intents = intents[probabilities[intents] >= _LEAST_PROBABILITY]
    if len(intents) > 1:
        free = lattice(scorer, [EncodedExample(example.words, (intent,)) for intent in intents.tolist()])
        given = [(start, span_tags(kind, end - start)) for kind, start, end in example.spans if kind is not None]
        fits = [[free.span_probability(number, *span) + 1e-9 for span in given] for number in range(len(intents))]
        log_weights = np.log(probabilities[intents]) + np.log(fits).sum(axis=1)
        weights = np.exp(log_weights - log_weights.max())
        probabilities[intents] = probabilities[intents].sum() * weights / weights.sum()


def lattice(scorer: Scorer, examples: Sequence[EncodedExample]) -> Lattice:
    """The distribution over each example's tags, given its intents and that its spans stand."""
    lengths = [len(example.words) for example in examples]
    if scorer.labels.kinds and any(lengths):
        emissions = scorer.emissions(examples).astype(np.float64)
    else:
        emissions = np.zeros((sum(lengths), scorer.labels.tag_count))
    for example, rows in zip(examples, np.split(emissions, np.cumsum(lengths)), strict=False):
        for span in example.spans if scorer.labels.kinds else ():
            _constrain(rows, span)
    return Lattice(emissions, lengths, scorer.transitions)


def _constrain(emissions: Scores, span: Span) -> None:
    """Allow nothing but this slot on its words. A label that the model lacks may pass for any that it has."""
    beginnings, insides = slice(1, None, 2), slice(2, None, 2)
    allowed = np.zeros((span.end - span.start, emissions.shape[1]), bool)
    if span.kind is None:
        allowed[0, beginnings] = allowed[1:, insides] = True
    else:
        allowed[np.arange(len(allowed)), span_tags(span.kind, len(allowed))] = True
    emissions[span.start : span.end][~allowed] = -np.inf
    emissions[span.end : span.end + 1, insides] = -np.inf


def parse(scorer: Scorer, examples: Sequence[EncodedExample]) -> list[Parse]:
    chain = lattice(scorer, examples)
    parses = []
    for number in range(len(examples)):
        tags = chain.best_tags(number)
        spans = {
            span: chain.span_probability(number, span.start, tags[span.start : span.end]) for span in spans_of(tags)
        }
        parses.append(Parse(spans, chain.marginals[chain.bounds[number] + np.arange(len(tags)), tags]))
    return parses


def in_batches(items: Iterable[_Item], text_of: Callable[[_Item], str]) -> Iterator[list[_Item]]:
    """Runs of items whose texts together are short enough to decode at once."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += len(text_of(item)) + 1
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
