"""How well the audit ranks slot errors that people made, beside cleanlab on a frozen encoder.

It uses only the public library. The peer needs the packages that `encoder_peer.py` names.
"""

import csv

import numpy as np
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from benchmarks import encoder_peer
from benchmarks.corpora import data_folder
from benchmarks.encoder_peer import Words
from benchmarks.scale import row, table
from slotwise import Corpus, Sample


def tags_of(sample: Sample) -> Words:
    """A BIO tag for each word between spaces, as the corpus's file has them."""
    tags, start = [], 0
    for word in sample.text.split(" "):
        slot = next((slot for slot in sample.slots if slot.start <= start < slot.end), None)
        tags.append("O" if slot is None else f"{'B' if slot.start == start else 'I'}-{slot.label}")
        start += len(word) + 1
    return tuple(tags)


def compare(name: str, corpus: Corpus, is_wrong: dict[int, bool]) -> None:
    """Both tools see the whole corpus. Only the samples in `is_wrong`, which are numbered from 0, are scored."""
    by_line = {review.sample.line: review.score for review in corpus.audit()}
    ours = np.array([by_line[sample.line] for sample in corpus])
    sentences = tuple(tuple(sample.text.split(" ")) for sample in corpus)
    theirs = encoder_peer.tag_issues(sentences, [tags_of(sample) for sample in corpus], seed=0)
    scored, wrong = list(is_wrong), list(is_wrong.values())
    precisions = (f"{average_precision_score(wrong, scores[scored]):.2f}" for scores in (ours, theirs))
    row(name, f"{sum(wrong):,} of {len(wrong):,}", f"{np.mean(wrong):.2f}", *precisions)


def main() -> None:
    folder = data_folder() / "real-errors"
    table("Real errors", "Corpus", "Wrong", "AP of a random order", "AP", "cleanlab's AP")
    with (folder / "mit-restaurant-test-odd.tsv").open(encoding="utf-8") as file:
        reviewed = {int(line["sample"]) - 1: line["changed"] == "1" for line in csv.DictReader(file, delimiter="\t")}
    compare("MIT Restaurant, test split", Corpus(data_folder() / "mit-restaurant/restauranttest.bio"), reviewed)

    corrected = Corpus(folder / "noisebench/clean.bio.gz")
    for name in ("expert", "crowdbest"):
        noisy = Corpus(folder / f"noisebench/{name}.bio.gz")
        differs = (tags_of(ours) != tags_of(theirs) for ours, theirs in zip(noisy, corrected, strict=True))
        compare(f"NoiseBench `{name}`", noisy, dict(enumerate(differs)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
