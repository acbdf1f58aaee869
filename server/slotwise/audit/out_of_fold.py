"""Find each sample's candidates, and score them with taggers that have not trained on the sample."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from slotwise.audit.candidates import Candidate, OutOfFoldScore, slot_edits
from slotwise.audit.source import AuditedCorpus, EvidenceSource
from slotwise.model import kinds
from slotwise.model.decoding import in_batches, lattice
from slotwise.model.labels import EncodedExample, Scores, Span, Words, spans_of
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import Progress, Scorer

# To tell good annotations from bad takes less training than to annotate.
_EXAMPLES_TO_TRAIN_ON = 7000
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 12

_OTHER_INTENTS = 3
_MOST_CANDIDATES = 4  # Apart from those that sources propose.
_MOST_CHANGES = 20  # Of slots in one candidate, however long the text.
_UNSURE = -0.7  # Under this log probability, other slots may be likelier.
_CERTAIN = -0.05  # Over this one, no other slots are tried.
_LEAST_GAIN = -3.0  # The log of how much less likely than the given annotation a candidate may be.
_LEAST_INTENT_GAIN = -4.5  # Lower, since the slots may still support the intent.
_NEVER = 1e-12


def find_candidates(corpus: AuditedCorpus, sources: Sequence[EvidenceSource]) -> Iterator[Candidate]:
    """A sample's candidates come together, the likeliest first. Copies of one text come side by side."""
    usable_intents = _intents_by_dialogue_state(corpus)
    for number, fold in enumerate(corpus.folds, 1):
        stage, done = f"part {number} of {corpus.folds.count}", 0
        scorers = _trained(corpus, fold.training, stage)
        for rows in in_batches(fold.rows, corpus.index.texts.__getitem__):
            corpus.options.on_progress(Progress(f"{stage}: scoring samples", done + 1, len(fold.rows)))
            done += len(rows)
            examples = list(map(corpus.example, rows))
            proposals = [_proposed(row, given, sources) for row, given in zip(rows, examples, strict=True)]
            with threadpool_limits(1, "blas"):
                taggers = _Taggers(scorers, examples, proposals)
            for row, given, proposed in zip(rows, examples, proposals, strict=True):
                scores = taggers.likeliest_changes(given, proposed)
                if usable_intents:
                    usable = usable_intents[frozenset(corpus.index.scope_of(row).dialogue_states)]
                    scores = {other: score for other, score in scores.items() if usable.issuperset(other.intents)}
                if scores:
                    yield from _candidates(row, given, taggers.score(given), scores)


def _trained(corpus: AuditedCorpus, examples: list[EncodedExample], stage: str) -> list[Scorer]:
    """Beside a transformer, the fast tagger scores by itself, since their mistakes differ."""
    asked = corpus.options.model
    epochs = min(max(round(_EXAMPLES_TO_TRAIN_ON / (len(examples) or 1)), _FEWEST_EPOCHS), _MOST_EPOCHS)
    models = [ModelOptions(seed=asked.seed, epochs=epochs)]
    if asked.kind == "transformer":
        brief = epochs if epochs == _FEWEST_EPOCHS else None
        models.insert(0, asked.changed(fast_weight=0, epochs=asked.epochs or brief))

    def report(step: Progress) -> None:
        corpus.options.on_progress(step._replace(stage=f"{stage}: {step.stage}"))

    return [kinds.fit(examples, corpus.labels, options, None, report) for options in models]


def _proposed(row: int, given: EncodedExample, sources: Sequence[EvidenceSource]) -> list[EncodedExample]:
    """As far as a tagger can tell them from the given annotation, and knows their labels."""
    return [
        other
        for source in sources
        for other in source.propose(row, given)
        if other != given
        and other.words == given.words
        and (other.intents or not given.intents)
        and all(span.kind is not None for span in other.spans)
    ]


def _intents_by_dialogue_state(corpus: AuditedCorpus) -> dict[frozenset[str], set[int]]:
    """An intent can only replace a sample's own if it occurs in the same states. Empty if the corpus has no states."""
    index, intents = corpus.index, defaultdict[frozenset[str], set[int]](set)
    if any(scope.dialogue_states for scope in index.scopes.by_id):
        for row in corpus.rows.tolist():
            states = frozenset(index.scope_of(row).dialogue_states)
            intents[states].update(corpus.labels.intent_ids[name] for name in index.intents_of(row))
    return intents


def _candidates(
    row: int, given: EncodedExample, given_score: OutOfFoldScore, scores: dict[EncodedExample, OutOfFoldScore]
) -> Iterator[Candidate]:
    log_total = np.logaddexp.reduce([score.total for score in (given_score, *scores.values())])
    for corrected, score in scores.items():
        kept = set(given.spans).intersection(corrected.spans)
        removed, added = ([span for span in each.spans if span not in kept] for each in (given, corrected))
        probability = float(np.exp(score.total - log_total))
        yield Candidate(row, given, corrected, removed, added, given_score, score, probability)


class _Taggers:
    """What the taggers of one fold predict for a batch of examples."""

    def __init__(
        self, scorers: list[Scorer], examples: list[EncodedExample], proposals: list[list[EncodedExample]]
    ) -> None:
        self._intents = [_IntentPredictions(scorer, (example.words for example in examples)) for scorer in scorers]
        self._with_other_intents = {
            example: [other for each in self._intents for other in each.alternatives(example)] for example in examples
        }
        to_decode = [*examples, *chain(*self._with_other_intents.values(), *proposals)]
        self._slots = [_SlotPredictions(scorer, to_decode) for scorer in scorers]

    def score(self, example: EncodedExample) -> OutOfFoldScore:
        """The mean over the taggers."""
        intents = sum(predictions.log_probability(example) for predictions in self._intents)
        slots = sum(predictions.log_probability(example) for predictions in self._slots)
        return OutOfFoldScore(intents / len(self._intents), slots / len(self._slots))

    def likeliest_changes(
        self, given: EncodedExample, proposed: list[EncodedExample]
    ) -> dict[EncodedExample, OutOfFoldScore]:
        """The likeliest first. Those that are proposed are always among them."""
        given_score = self.score(given)
        scores = {other: self.score(other) for other in (*self._with_other_intents[given], *proposed)}
        unsure = [other for other in scores if other.intents != given.intents and scores[other].slots < _UNSURE]
        edited: list[EncodedExample] = []
        for predictions in self._slots:
            if given_score.slots < _CERTAIN:
                edited += slot_edits(given, predictions.marginals(given), predictions.best_spans(given))
            edited += (other._replace(spans=predictions.best_spans(other)) for other in unsure)
        for other in dict.fromkeys(edited):
            if other != given and len({*other.spans} ^ {*given.spans}) <= _MOST_CHANGES:
                scores[other] = self.score(other)
        ranked = sorted(scores, key=lambda other: -scores[other].total)
        likely = [other for other in ranked[:_MOST_CANDIDATES] if scores[other].total > given_score.total + _LEAST_GAIN]
        return {other: scores[other] for other in ranked if other in likely or other in proposed}


class _IntentPredictions:
    def __init__(self, scorer: Scorer, sentences: Iterable[Words]) -> None:
        self._labels = labels = scorer.labels
        self._rows = {words: row for row, words in enumerate(dict.fromkeys(sentences))}
        logits = scorer.intent_logits(list(self._rows)) if labels.intents else np.zeros((len(self._rows), 0))
        self._probabilities = labels.intent_probabilities(logits.astype(np.float64))
        absent = np.log(1 - self._probabilities + _NEVER) * labels.several_intents
        self._gains, self._bases = np.log(self._probabilities + _NEVER) - absent, absent.sum(axis=1)

    def log_probability(self, example: EncodedExample) -> float:
        """Zero if it has no intent, since an intent that is missing is not a wrong one."""
        row = self._rows[example.words]
        gains = [self._gains.item(row, intent) for intent in example.intents]
        return float(self._bases[row] + sum(gains)) if gains else 0.0

    def alternatives(self, example: EncodedExample) -> list[EncodedExample]:
        """The example with each of its likeliest other intents."""
        if not example.intents:
            return []
        probabilities = self._probabilities[self._rows[example.words]]
        best = [self._labels.best_intents(probabilities)] if self._labels.several_intents else []
        best += [(intent,) for intent in np.argsort(-probabilities)[:_OTHER_INTENTS].tolist()]
        least = self.log_probability(example) + _LEAST_INTENT_GAIN
        others = (example._replace(intents=intents) for intents in best if intents != example.intents)
        return [other for other in others if self.log_probability(other) > least]


class _SlotPredictions:
    """For the examples' words under the examples' intents, with any spans."""

    def __init__(self, scorer: Scorer, examples: Sequence[EncodedExample]) -> None:
        inputs = dict.fromkeys((example.words, example.intents) for example in examples)
        self._numbers = {key: number for number, key in enumerate(inputs)}
        self._lattice = lattice(scorer, [EncodedExample(*key) for key in inputs])

    def log_probability(self, example: EncodedExample) -> float:
        return self._lattice.log_probability(self._numbers[example.words, example.intents], example.tags())

    def marginals(self, example: EncodedExample) -> Scores:
        """For each word, the probability of each tag."""
        start = self._lattice.bounds.item(self._numbers[example.words, example.intents])
        return self._lattice.marginals[start : start + len(example.words)]

    def best_spans(self, example: EncodedExample) -> tuple[Span, ...]:
        return spans_of(self._lattice.best_tags(self._numbers[example.words, example.intents]))
