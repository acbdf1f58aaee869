"""Misfiled intents in small corpora, and intent accuracy from ten lines, beside a frozen sentence encoder.

It uses only the public library. The peer needs the packages that `encoder_peer.py` names.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from benchmarks import encoder_peer
from benchmarks.corpora import data_folder
from benchmarks.scale import row, table
from slotwise import Corpus, Sample

LINES_PER_INTENT = 10
MISFILED = 0.04


class Source(NamedTuple):
    path: str
    encoder: str = encoder_peer.ENGLISH
    split: str | None = None  # Ten lines for each intent are drawn from this split. Without one, all lines are used.


SOURCES = {
    "BANKING77": Source("banking77", split="train"),
    "CLINC150": Source("clinc150/data_full.json.gz", split="train"),
    "MASSIVE, English": Source("massive/en-US.jsonl.gz", split="train"),
    "MASSIVE, German": Source("massive/de-DE_test.jsonl.gz", encoder_peer.MULTILINGUAL, "test"),
    "`financial-demo`": Source("rasa-yaml/financial-demo"),
    "`helpdesk-assistant`": Source("rasa-yaml/helpdesk-assistant"),
    "`rasa-ch-faq`, Chinese": Source("rasa-yaml/rasa-ch-faq", encoder_peer.MULTILINGUAL),
}


def samples_of(source: Source, split: str | None) -> list[Sample]:
    """CLINC150's out-of-scope lines are left out, as they are no intent."""
    corpus = Corpus(data_folder() / source.path)
    return [sample for sample in (corpus.split(split) if split else corpus) if intent_of(sample) != "oos"]


def intent_of(sample: Sample) -> str:
    return sample.intents[0]


def small_corpus(source: Source, seed: int) -> list[Sample]:
    samples = samples_of(source, source.split)
    if source.split is None:
        return samples
    by_intent = defaultdict(list)
    for sample in samples:
        by_intent[intent_of(sample)].append(sample)
    draw = random.Random(seed).sample
    return [sample for group in by_intent.values() for sample in draw(group, min(len(group), LINES_PER_INTENT))]


def misfiled(samples: list[Sample], seed: int) -> tuple[list[Sample], np.ndarray]:
    """A copy in which some samples have a random other intent, and which samples those are."""
    generator = random.Random(seed)
    intents = {intent_of(sample) for sample in samples}
    noisy, wrong = list(samples), np.zeros(len(samples), bool)
    for number in generator.sample(range(len(samples)), round(MISFILED * len(samples))):
        sample = samples[number]
        other = generator.choice(sorted(intents - {intent_of(sample)}))
        noisy[number], wrong[number] = Sample(sample.text, [other], sample.slots), True
    return noisy, wrong


def audited_and_warned(samples: list[Sample]) -> tuple[np.ndarray, np.ndarray]:
    """For each sample: its score in the audit, and whether `check` warns about it."""
    scores, warned = np.zeros(len(samples)), np.zeros(len(samples), bool)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.nlu")
        path.write_text("".join(f"{sample}\n" for sample in samples), "utf-8")
        corpus = Corpus(path)
        for review in corpus.audit():
            scores[review.sample.line - 1] = review.score
        for finding in corpus.check():
            warned[finding.range.start.line] |= finding.severity.name in ("ERROR", "WARNING")
    return scores, warned


def vectors_of(samples: list[Sample], source: Source) -> np.ndarray:
    return encoder_peer.text_vectors(tuple(sample.text for sample in samples), source.encoder)


def find_misfiled(name: str, source: Source, seeds: list[int]) -> None:
    precisions, flags = [], []
    for seed in seeds:
        samples, wrong = misfiled(small_corpus(source, seed), seed)
        scores, warned = audited_and_warned(samples)
        intents = [intent_of(sample) for sample in samples]
        peer_scores, peer_flagged = encoder_peer.intent_issues(vectors_of(samples, source), intents, seed)
        precisions.append([average_precision_score(wrong, each) for each in (scores, peer_scores)])
        flags.append([each[lines].mean() for each in (warned, peer_flagged) for lines in (wrong, ~wrong)])
    cells = [f"{mean:.2f}" for mean in np.mean(precisions, axis=0)]
    cells += [f"{caught:.0%}, {others:.1%}" for caught, others in np.mean(flags, axis=0).reshape(2, 2)]
    row(name, f"{len(samples):,}", len(set(intents)), *cells)


def learn_intents(name: str, source: Source, seeds: list[int]) -> None:
    test = samples_of(source, "test")
    expected = np.array([intent_of(sample) for sample in test])
    accuracies = []
    for seed in seeds:
        samples = small_corpus(source, seed)
        tagger = Corpus.from_samples(samples).train(seed=seed)
        ours = ["+".join(tagged.intents) for tagged in tagger.tag_all([sample.text for sample in test])]
        peer = encoder_peer.intent_classifier().fit(vectors_of(samples, source), list(map(intent_of, samples)))
        accuracies.append([np.mean(expected == guesses) for guesses in (ours, peer.predict(vectors_of(test, source)))])
    row(name, f"{len(samples):,}", *(f"{100 * mean:.1f}" for mean in np.mean(accuracies, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="Each figure is the mean over these.")
    seeds = parser.parse_args().seeds
    with threadpool_limits(1):
        columns = ("AP", "cleanlab's AP", "Warnings: caught, others", "cleanlab's flags: caught, others")
        table("Misfiled intents", "Corpus", "Lines", "Intents", *columns)
        for name, source in SOURCES.items():
            find_misfiled(name, source, seeds)
        table("Intent accuracy", "Corpus", "Training lines", "`fast`", "Logistic regression on MiniLM")
        for name, source in SOURCES.items():
            if source.split == "train":
                learn_intents(name, source, seeds)


if __name__ == "__main__":
    main()
