"""What an intent's samples have in common, and how much they vary."""

from dataclasses import dataclass

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, distinct, in_batches
from slotwise.corpus.index import Index
from slotwise.stats.counts import Frequencies, classes, label_frequencies, rows_or_all, subsample
from slotwise.stats.summary import lacks_spaces
from slotwise.stats.words import diversity, words_in

# The most samples that `intent_profile` reads for each measure, to take a few milliseconds at any size.
_QUICK_BACKGROUND = 5_000
_QUICK = {"key_words": 2_000, "ttr": 500, "diversity": 200}


@dataclass(frozen=True)
class KeyWord:
    token: str
    weight: float  # tf-idf
    share: float  # Of the intent's samples, those that have the token.
    precision: float  # Of the samples that have the token, those with the intent.


@dataclass(frozen=True)
class IntentProfile:
    intent: str
    samples: int
    key_words: list[KeyWord]
    cue: KeyWord | None  # The token that best tells it from the other intents, if there are any.
    slots: Frequencies
    ttr: float | None
    diversity: float | None
    estimated: dict[str, int]  # Which of `key_words`, `ttr` and `diversity` come from a sample, and its size.


@dataclass(frozen=True)
class Weights:
    """The fields of `KeyWord` for every token of an intent."""

    background: "Background"
    tokens: Ints
    tfidf: Floats
    share: Floats
    precision: Floats

    def heaviest(self, top: int | None = None) -> list[KeyWord]:
        """Without the tokens that every intent has, which weigh nothing."""
        order = np.argsort(-self.tfidf, kind="stable")[: np.count_nonzero(self.tfidf)]
        return list(map(self._word, order[:top].tolist()))

    def best_cue(self) -> KeyWord | None:
        """Not always the heaviest: one stray use in each other intent takes all of a token's weight."""
        if len(self.background.classes) < 2 or not len(self.tokens):
            return None
        return self._word(int(np.minimum(self.share, self.precision).argmax()))

    def _word(self, place: int) -> KeyWord:
        token = self.background.index.vocabulary.by_id[self.tokens[place]]
        return KeyWord(token, self.tfidf.item(place), self.share.item(place), self.precision.item(place))


class Background:
    """The corpus against which a token is typical of one intent. Each intent is one document."""

    def __init__(self, index: Index, rows: Ints | None = None, most: int | None = None) -> None:
        self.index = index
        everything = rows_or_all(index, rows)
        self.rows = subsample(everything, most)
        self.size = len(everything)
        self.classes = classes(index, self.rows)
        _, self.samples_with = _uses(index, self.rows)
        self.classes_with = np.zeros(len(index.vocabulary), np.int64)
        for members in self.classes.values():
            tokens = [index.by_token.id[index.positions_of(batch)] for batch in in_batches(members)]
            self.classes_with[np.concatenate(tokens)] += 1

    def weigh(self, rows: Ints, most: int | None = None) -> Weights:
        """The tokens of one intent's rows. tf-idf is count × ln(intents / intents with the token)."""
        index, chosen = self.index, subsample(rows, most)
        scale = len(rows) / (len(chosen) or 1)
        counts, samples_with = _uses(index, chosen)
        tokens = np.flatnonzero(counts)
        # With one intent there is nothing to tell it from, and the count alone is left.
        rarity = np.log(len(self.classes) / self.classes_with[tokens].clip(1)) if len(self.classes) > 1 else 1.0
        here = samples_with[tokens] * scale
        elsewhere = (self.samples_with[tokens] * self.size / (len(self.rows) or 1) - here).clip(0)
        # The rest counts as no smaller than the intent, or any common word would point to a large intent.
        elsewhere *= max(len(rows) / (self.size - len(rows) or 1), 1)
        tfidf = counts[tokens] * scale * rarity
        return Weights(self, tokens, tfidf, here / (len(rows) or 1), here / (here + elsewhere))


def intent_profile(index: Index, intent: str, rows: Ints | None = None, *, top: int | None = 10) -> IntentProfile:
    """A quick profile, estimated where the corpus is large. `intent` is spelled as in the corpus."""
    own = index.rows_with("intent", intent, rows)
    background = Background(index, rows, _QUICK_BACKGROUND)
    estimated = {measure: most for measure, most in _QUICK.items() if most < len(own)}
    if background.size > _QUICK_BACKGROUND:
        estimated["key_words"] = _QUICK_BACKGROUND
    weights = background.weigh(own, _QUICK["key_words"])
    words = words_in(index, some := subsample(own, _QUICK["ttr"]))
    has_words = len(own) and not lacks_spaces(int(index.token_counts(some).sum()), words.total)
    return IntentProfile(
        intent,
        len(own),
        weights.heaviest(top),
        weights.best_cue(),
        label_frequencies(index, own, top),
        words.ttr if has_words else None,
        diversity(index, own, _QUICK["diversity"]) if has_words else None,
        estimated,
    )


def _uses(index: Index, rows: Ints) -> tuple[Ints, Ints]:
    """For each token: how often the rows have it, and how many of them do."""
    size = len(index.vocabulary)
    counts, samples_with = np.zeros((2, size), np.int64)
    for positions in map(index.positions_of, in_batches(rows)):
        tokens = index.by_token.id[positions]
        np.add.at(counts, tokens, 1)
        np.add.at(samples_with, distinct(index.by_token.row[positions].astype(np.int64) * size + tokens) % size, 1)
    return counts, samples_with
