"""The peer of `slotwise audit`: cleanlab, on the out-of-fold probabilities of a CRF and of a logistic regression.

It needs `pip install cleanlab python-crfsuite scikit-learn`.
"""

import re
import tempfile
from collections.abc import Sequence

import numpy as np
import pycrfsuite
from cleanlab.rank import get_label_quality_scores
from cleanlab.token_classification.rank import get_label_quality_scores as get_sentence_quality_scores
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline, make_union

from slotwise.corpus.sample import Sample
from slotwise.model.labels import Labels, Scores, Words

_FOLDS = 3


def peer_scores(samples: Sequence[Sample]) -> Scores:
    """One minus the lower of the qualities of each sample's worst token and of its intent."""
    labels = Labels.of(samples)
    folds = list(KFold(_FOLDS, shuffle=True, random_state=0).split(samples))
    quality = np.ones(len(samples))
    if labels.kinds:
        quality = np.minimum(quality, _slot_quality(samples, labels, folds))
    if labels.intents:
        quality = np.minimum(quality, _intent_quality(samples, folds))
    return 1 - quality


def _intent_quality(samples: Sequence[Sample], folds: list) -> Scores:
    texts = np.array([sample.text for sample in samples], object)
    names, intents = np.unique(["#".join(sample.intents) for sample in samples], return_inverse=True)
    probabilities = np.zeros((len(samples), len(names)))
    for learned, held in folds:
        words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
        characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
        model = make_pipeline(make_union(words, characters), LogisticRegression(C=10, max_iter=200))
        model.fit(texts[learned], intents[learned])
        probabilities[np.ix_(held, model.classes_)] = model.predict_proba(texts[held])
    return get_label_quality_scores(intents, probabilities)


def _slot_quality(samples: Sequence[Sample], labels: Labels, folds: list) -> Scores:
    examples = list(map(labels.example, samples))
    features = [_features(e.words, "#".join(s.intents)) for e, s in zip(examples, samples, strict=True)]
    tags = [example.tags() for example in examples]
    probabilities = [np.zeros((len(row), labels.tag_count)) for row in tags]
    for learned, held in folds:
        trainer = pycrfsuite.Trainer("lbfgs", {"max_iterations": 50, "c2": 0.05}, verbose=False)
        for number in learned:
            trainer.append(features[number], list(map(str, tags[number])))
        tagger = pycrfsuite.Tagger()
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(f"{folder}/crf")
            tagger.open(f"{folder}/crf")
        known = tagger.labels()
        columns = list(map(int, known))
        for number in held:
            tagger.set(features[number])
            for at, row in enumerate(probabilities[number]):
                row[columns] = [tagger.marginal(tag, at) for tag in known]
    return get_sentence_quality_scores(tags, probabilities)[0]


def _features(written: Words, intent: str) -> list[list[str]]:
    words = ["<s>", "<s>", *map(str.lower, written), "</s>", "</s>"]
    rows = []
    for at, original in enumerate(written, 2):
        word = words[at]
        shape = re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "9", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", original))))
        row = ["bias", f"shape={shape}", f"left={words[at - 1]} {word}", f"right={word} {words[at + 1]}"]
        row += [f"word{offset}={words[at + offset]}" for offset in range(-2, 3)]
        row += [f"{end}={affix}" for size in (2, 3) for end, affix in (("pre", word[:size]), ("suf", word[-size:]))]
        if intent:
            row += [f"intent={intent}", *(f"{intent}{offset}={words[at + offset]}" for offset in (-1, 0, 1))]
        rows.append(row)
    return rows
