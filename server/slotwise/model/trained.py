"""The one interface to a trained model of either kind."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple, TypeAlias

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import Token, tokenize
from slotwise.model import decoding
from slotwise.model.calibration import Calibration, GuessFeatures
from slotwise.model.labels import EncodedExample, Labels, Span
from slotwise.model.memory import Memory, are_among
from slotwise.model.options import ModelOptions
from slotwise.model.robust import robust_spans
from slotwise.model.scorer import Scorer
from slotwise.model.suggestion import Stretch, Suggestion

_KNOWN_IF_LEARNED = 0.9
_WORTH_A_GUESS = 0.3  # A slot that is less likely than this costs more in precision than it adds in recall.

_Novelties: TypeAlias = tuple[tuple[Stretch, ...], tuple[Stretch, ...]]


class Guess(NamedTuple):
    """What the model would add to an example, before calibration."""

    intents: dict[int, GuessFeatures]
    spans: dict[Span, GuessFeatures]


@dataclass(frozen=True)
class TrainedModel:
    options: ModelOptions  # As it was trained. `robust` is `on` or `off`.
    scorer: Scorer
    memory: Memory
    intent_calibration: Calibration = field(default_factory=Calibration)
    slot_calibration: Calibration = field(default_factory=Calibration)
    learned_texts: bytes = b""  # See `text_digests`. Models from before version 0.4 have none.

    @property
    def labels(self) -> Labels:
        return self.scorer.labels

    def suggest(self, sample: Sample, threshold: float | None = None) -> Suggestion:
        """What to add to one sample, where the model is sure enough. Its intents and slots stay as they are."""
        return next(self.predict([sample])).at_least(self.options.threshold if threshold is None else threshold)

    def predict(self, samples: Iterable[Sample]) -> Iterator[Suggestion]:
        """The best guess for each sample, with no regard to the threshold."""
        for batch in decoding.in_batches(samples, lambda sample: sample.text):
            tokens = [tokenize(sample.text) for sample in batch]
            examples = list(map(self.labels.example, batch, tokens))
            yield from map(self._suggestion, batch, tokens, examples, self.guess(examples))

    def novelties(self, sample: Sample) -> _Novelties:
        """The words and the patterns that training never saw, going by the sample's own slots."""
        tokens = tokenize(sample.text)
        return self._novelties(sample.text, tokens, self.labels.example(sample, tokens).spans)

    def has_learned(self, samples: Sequence[Sample]) -> list[bool]:
        """For each sample, whether training had its text, apart from case, spacing and punctuation."""
        if self.learned_texts:
            return are_among(samples, self.learned_texts)
        # Such a model knows only words and pairs of words. Real test data always has some new ones.
        are_known = [not any(self.novelties(sample)) for sample in samples]
        return are_known if sum(are_known) > _KNOWN_IF_LEARNED * len(samples) else [False] * len(samples)

    def guess(self, examples: Sequence[EncodedExample]) -> list[Guess]:
        """Intents for the examples that have none, and then the slots that go with the intents."""
        open_rows = [row for row, example in enumerate(examples) if not example.intents and example.words]
        probabilities = decoding.intent_probabilities(self.scorer, [examples[row] for row in open_rows])
        intents: list[dict[int, float]] = [{} for _ in examples]
        for row, its_own in zip(open_rows, probabilities, strict=True):
            intents[row] = {intent: its_own.item(intent) for intent in self.labels.best_intents(its_own)}
        examples = [
            example._replace(intents=example.intents or tuple(guessed))
            for example, guessed in zip(examples, intents, strict=True)
        ]
        if self.options.robust == "on":
            spans = robust_spans(self.scorer, self.memory, examples)
        else:
            spans = [parsed.spans for parsed in decoding.parse(self.scorer, examples)]
        return list(map(self._guess, examples, intents, spans))

    def _guess(self, example: EncodedExample, intents: dict[int, float], spans: dict[Span, float]) -> Guess:
        unknown = self.memory.unknown(example.words)
        weakest = min(intents.values(), default=1.0)
        given = {span.start for span in example.spans}
        return Guess(
            {
                intent: GuessFeatures(probability, unknown_share=fmean(unknown))
                for intent, probability in intents.items()
            },
            {
                span: GuessFeatures(probability, weakest, fmean(unknown[span.start : span.end]))
                for span, probability in spans.items()
                if span.start not in given
            },
        )

    def _suggestion(self, sample: Sample, tokens: list[Token], example: EncodedExample, guess: Guess) -> Suggestion:
        intents = {
            self.labels.intents[intent]: self.intent_calibration.confidence(features)
            for intent, features in guess.intents.items()
            if not sample.intents  # A typed intent stays alone, even one that the model lacks.
        }
        # A given slot with no token of its own, such as an empty one, was no constraint.
        edges = sorted(edge for slot in sample.slots for edge in (slot.start, slot.end))
        slots = {}
        for span, features in guess.spans.items():
            slot = self.labels.slot(span, tokens)
            confidence = self.slot_calibration.confidence(features)
            if confidence >= _WORTH_A_GUESS and bisect_right(edges, slot.start) >= bisect_left(edges, slot.end):
                slots[slot] = confidence
        spans = sorted([*example.spans, *guess.spans], key=lambda span: span.start)
        return Suggestion(sample, intents, slots, *self._novelties(sample.text, tokens, spans))

    def _novelties(self, text: str, tokens: list[Token], spans: Sequence[Span]) -> _Novelties:
        def stretch(first: int, after_last: int) -> Stretch:
            start, end = tokens[first].start, tokens[after_last - 1].end
            return Stretch(text[start:end], start, end)

        words = [token.text for token in tokens]
        oov = (stretch(at, at + 1) for at, is_new in enumerate(self.memory.unknown(words)) if is_new)
        return tuple(oov), tuple(stretch(*run) for run in self.memory.new_patterns(words, spans))
