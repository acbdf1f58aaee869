"""A peer with a pretrained model: cleanlab, on a logistic regression over the vectors of a frozen sentence encoder.

It needs `pip install cleanlab scikit-learn torch transformers`, and downloads its encoders from Hugging Face.
"""

import warnings
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import torch
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from cleanlab.token_classification.rank import get_label_quality_scores as get_sentence_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer, BatchEncoding

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 32

Words = tuple[str, ...]


@cache
def _encoder(name: str) -> tuple[AutoTokenizer, AutoModel]:
    torch.set_num_threads(1)
    return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()


def _encoded(sentences: Sequence[Words], encoder: str) -> Iterator[tuple[int, list[int | None], np.ndarray]]:
    """For each sentence: its number, the word that each of its pieces belongs to, and the vector of each piece."""
    tokenizer, model = _encoder(encoder)
    by_length = sorted(range(len(sentences)), key=lambda number: len(sentences[number]))
    for start in range(0, len(by_length), _BATCH):
        numbers = by_length[start : start + _BATCH]
        words = [list(sentences[number]) for number in numbers]
        batch: BatchEncoding = tokenizer(words, is_split_into_words=True, padding=True, return_tensors="pt")
        with torch.inference_mode():
            vectors = model(**batch).last_hidden_state.numpy()
        for row, number in enumerate(numbers):
            length = int(batch["attention_mask"][row].sum())
            yield number, batch.word_ids(row)[:length], vectors[row, :length]


@cache
def text_vectors(texts: tuple[str, ...], encoder: str) -> np.ndarray:
    """A unit vector for each text: the mean of its pieces, as in sentence-transformers."""
    sentences = [tuple(text.split()) for text in texts]
    means = {number: vectors.mean(axis=0) for number, _, vectors in _encoded(sentences, encoder)}
    return normalize([means[number] for number in range(len(texts))])


@cache
def word_vectors(sentences: tuple[Words, ...], encoder: str) -> np.ndarray:
    """A row for each word of each sentence: the unit vectors of that word and of the word on each side of it."""
    by_sentence = {}
    for number, owners, vectors in _encoded(sentences, encoder):
        weights = np.array([[owner == word for owner in owners] for word in range(len(sentences[number]))], np.float32)
        padded = np.pad(normalize(weights @ vectors), ((1, 1), (0, 0)))
        by_sentence[number] = np.hstack([padded[:-2], padded[1:-1], padded[2:]])
    return np.concatenate([by_sentence[number] for number in range(len(sentences))])


def intent_classifier() -> LogisticRegression:
    return LogisticRegression(C=30, max_iter=1000)


def intent_issues(vectors: np.ndarray, intents: Sequence[str], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """cleanlab's usual recipe for text. For each sample: a score that is high if it is wrong, and cleanlab's flag."""
    labels = np.unique(intents, return_inverse=True)[1]
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Real bots have intents with fewer samples than there are folds.
        pred_probs = cross_val_predict(intent_classifier(), vectors, labels, cv=folds, method="predict_proba")
        flagged = find_label_issues(labels, pred_probs, n_jobs=1)
    return 1 - get_label_quality_scores(labels, pred_probs), flagged


def tag_issues(sentences: tuple[Words, ...], tags: Sequence[Words], seed: int) -> np.ndarray:
    """cleanlab's worst-token score of each sentence, turned so that it is high if the sentence is wrong."""
    labels = np.unique(np.concatenate(tags), return_inverse=True)[1]
    lengths = [len(words) for words in sentences]
    pred_probs = cross_val_predict(
        LogisticRegression(C=10, max_iter=300),
        word_vectors(sentences, ENGLISH),
        labels,
        groups=np.repeat(range(len(sentences)), lengths),
        cv=GroupKFold(3, shuffle=True, random_state=seed),
        method="predict_proba",
    )
    ends = np.cumsum(lengths)[:-1]
    by_sentence = [part.tolist() for part in np.split(labels, ends)]
    return 1 - get_sentence_quality_scores(by_sentence, np.split(pred_probs, ends))[0]
