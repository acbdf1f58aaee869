"""The pairs of labels that models cannot keep apart, and the words that are to blame."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product

from slotwise.audit.edits import changed_spans
from slotwise.audit.reasons import kind_name, overlap
from slotwise.audit.rivals import Contest
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.corpus.tokens import fold, tokenize
from slotwise.model.labels import Example, Labels
from slotwise.stats.doubts import Confusion

_FEWEST_SAMPLES = 2
_MOST_PAIRS = 50
_MOST_WORDS = 5


class _Pair:
    def __init__(self) -> None:
        self.samples: Counter[str] = Counter()  # By the label that they have.
        self.words: Counter[str] = Counter()


class Confusions:
    """Counts the samples that have one label, and to which the taggers would give another."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._intents: dict[frozenset[str], _Pair] = defaultdict(_Pair)
        self._slots: dict[frozenset[str], _Pair] = defaultdict(_Pair)

    def add(self, sample: Sample, contest: Contest) -> None:
        if contest.rivals[0].log_probability <= contest.given.log_probability:
            return
        given, rival, labels = contest.given.example, contest.rivals[0].example, self._labels
        if given.intents != rival.intents:
            lost, gained = set(given.intents) - set(rival.intents), set(rival.intents) - set(given.intents)
            for first, second in product(lost, gained):
                _count(self._intents, labels.intents[first], labels.intents[second], _words(given))
            return
        tokens, values = tokenize(sample.text), defaultdict(set)
        for old, new in product(*changed_spans(given, rival)):
            if old.kind != new.kind and overlap(old, new):
                start, end = tokens[max(old.start, new.start)].start, tokens[min(old.end, new.end) - 1].end
                values[kind_name(old.kind, labels), kind_name(new.kind, labels)].add(fold(sample.text[start:end]))
        for (has, seems), texts in values.items():
            _count(self._slots, has, seems, texts)

    def of_slots(self) -> list[Confusion]:
        """The words are the values that are disputed most often."""
        return [_confusion("slot", names, pair, pair.words) for names, pair in _commonest(self._slots)]

    def of_intents(self, examples: Iterable[Example]) -> list[Confusion]:
        """The words are those that both intents use, and that are much commoner in the confused samples."""
        sizes: Counter[str] = Counter()
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            for intent in map(self._labels.intents.__getitem__, example.intents):
                sizes[intent] += 1
                uses[intent].update(_words(example))

        def blame(names: frozenset[str], pair: _Pair) -> dict[str, float]:
            size, confused = sum(sizes[name] for name in names), pair.samples.total()
            shared = (word for word, count in pair.words.items() if count > 1 and all(uses[n][word] for n in names))
            lifts = {word: pair.words[word] / confused * size / sum(uses[n][word] for n in names) for word in shared}
            return {word: (pair.words[word] - 1) * math.log(lift) for word, lift in lifts.items() if lift > 1.2}

        return [_confusion("intent", names, pair, blame(names, pair)) for names, pair in _commonest(self._intents)]


def _words(example: Example) -> set[str]:
    return {fold(word) for word in example.words if any(map(str.isalnum, word))}


def _count(pairs: dict[frozenset[str], _Pair], has: str, seems: str, words: set[str]) -> None:
    pair = pairs[frozenset((has, seems))]
    pair.samples[has] += 1
    pair.words.update(words)


def _commonest(pairs: dict[frozenset[str], _Pair]) -> list[tuple[frozenset[str], _Pair]]:
    ranked = sorted(pairs.items(), key=lambda item: (-item[1].samples.total(), sorted(item[0])))
    return [(names, pair) for names, pair in ranked[:_MOST_PAIRS] if pair.samples.total() >= _FEWEST_SAMPLES]


def _confusion(kind: LabelKind, names: frozenset[str], pair: _Pair, blame: Mapping[str, float]) -> Confusion:
    first, second = sorted(names, key=lambda name: (-pair.samples[name], name))
    words = sorted(blame, key=lambda word: (-blame[word], word))[:_MOST_WORDS]
    counts = tuple((word, pair.words[word]) for word in words)
    return Confusion(kind, first, second, pair.samples[first], pair.samples[second], counts)
