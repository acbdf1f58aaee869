"""The pairs of labels that models cannot keep apart, and the words that confuse them."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import TypeAlias

from slotwise.audit.candidates import Candidate
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.corpus.tokens import fold, tokenize
from slotwise.model.labels import EncodedExample, Labels
from slotwise.stats.audit_result import ConfusedPair

_FEWEST_SAMPLES = 2
_MOST_PAIRS = 50
_MOST_WORDS = 5
_TYPICAL = 2  # How many times commoner in one intent than in another a word must be.
_LEAST_WEIGHT = 0.15  # Beside that of the first word.


_Swap: TypeAlias = tuple[str, str]  # The label that a sample has, and the one that it would get.


class _Swaps:
    def __init__(self, kind: LabelKind) -> None:
        self._kind = kind
        self._samples: Counter[_Swap] = Counter()
        self._words: dict[_Swap, Counter[str]] = defaultdict(Counter)

    def add(self, swap: _Swap, words: set[str]) -> None:
        self._samples[swap] += 1
        self._words[swap].update(words)

    def commonest(self, weight_of: Callable[[_Swap, str, int], float]) -> list[ConfusedPair]:
        """`weight_of` is given a word, and the number of swapped samples that have it."""
        samples = self._samples
        totals = {(a, b): n + samples[b, a] for (a, b), n in samples.items() if (n, b) > (samples[b, a], a)}
        pairs = sorted((pair for pair in totals if totals[pair] >= _FEWEST_SAMPLES), key=lambda p: (-totals[p], p))
        return [self._confusion(*pair, weight_of) for pair in pairs[:_MOST_PAIRS]]

    def _confusion(self, first: str, second: str, weight_of: Callable[[_Swap, str, int], float]) -> ConfusedPair:
        forth, back = (first, second), (second, first)
        counts = self._words[forth] + self._words[back]
        weights = {
            word: sum(weight_of(swap, word, self._words[swap][word]) for swap in (forth, back)) for word in counts
        }
        repeated = [word for word in weights if weights[word] and counts[word] > 1]
        heaviest = sorted(repeated or weights, key=lambda word: (-weights[word], word))[:_MOST_WORDS]
        words = tuple((word, counts[word]) for word in heaviest if weights[word] > _LEAST_WEIGHT * weights[heaviest[0]])
        return ConfusedPair(self._kind, first, second, self._samples[forth], self._samples[back], words)


class ConfusionCounter:
    """Counts the samples that have one label, and to which the taggers would give another."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._intents, self._slots = _Swaps("intent"), _Swaps("slot")

    def add(self, sample: Sample, likeliest: Candidate) -> None:
        if likeliest.score.total <= likeliest.given_score.total:
            return
        labels = self._labels
        if likeliest.changes_intents:
            before, after = set(likeliest.given.intents), set(likeliest.corrected.intents)
            for first, second in product(before - after, after - before):
                self._intents.add((labels.intents[first], labels.intents[second]), _words(likeliest.given))
            return
        tokens, values = tokenize(sample.text), defaultdict(set)
        for old, new in product(likeliest.removed, likeliest.added):
            if old.kind != new.kind and old.overlaps(new):
                start, end = tokens[max(old.start, new.start)].start, tokens[min(old.end, new.end) - 1].end
                values[labels.kind_name(old.kind), labels.kind_name(new.kind)].add(fold(sample.text[start:end]))
        for swap, texts in values.items():
            self._slots.add(swap, texts)

    def of_slots(self) -> list[ConfusedPair]:
        """The words are the values that are confused most often."""
        return self._slots.commonest(lambda swap, value, samples: samples)

    def of_intents(self, examples: Sequence[EncodedExample]) -> list[ConfusedPair]:
        """The words are those of the confused samples that are typical of the other intent, and not of all."""
        sizes: Counter[str] = Counter()
        everywhere: Counter[str] = Counter()
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            everywhere.update(words := _words(example))
            for intent in self._labels.intent_names(example.intents):
                sizes[intent] += 1
                uses[intent].update(words)

        def weight_of(swap: _Swap, word: str, samples: int) -> float:
            has, seems = swap
            there = uses[seems][word] / (sizes[seems] + 1)
            here = (max(uses[has][word] - samples, 0) + 1) / (sizes[has] + 1)
            rarity = math.log((len(examples) + 1) / (everywhere[word] + 1))
            return samples * math.log(max(there / here / _TYPICAL, 1)) * rarity**2

        return self._intents.commonest(weight_of)


def _words(example: EncodedExample) -> set[str]:
    return {fold(word) for word in example.words if any(map(str.isalnum, word))}


def summed(confusions: Iterable[ConfusedPair]) -> list[ConfusedPair]:
    """One for each pair, from those of several languages. Intents come first, and among them the commonest."""
    pairs: dict[tuple[str, frozenset[str]], ConfusedPair] = {}
    for pair in confusions:
        key = pair.kind, frozenset([pair.first, pair.second])
        if known := pairs.get(key):
            counts = pair.first_as_second, pair.second_as_first
            forth, back = counts if pair.first == known.first else counts[::-1]
            words = Counter(dict(known.words)) + Counter(dict(pair.words))
            pairs[key] = known._replace(
                first_as_second=known.first_as_second + forth,
                second_as_first=known.second_as_first + back,
                words=tuple(words.most_common(_MOST_WORDS)),
            )
        else:
            pairs[key] = pair
    return sorted(pairs.values(), key=lambda pair: (pair.kind != "intent", -pair.samples))
