"""How well `slotwise audit` ranks known errors, beside cleanlab. Times are CPU seconds on one thread.

With `--read CORPUS`, prints the top of the ranking of an untouched corpus, for judging.
"""

import argparse
import csv
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from benchmarks.audit_peer import peer_scores
from benchmarks.audit_trials import Trial, cached, findings_about, misread, slipped
from benchmarks.corpora import data_folder, public
from slotwise.audit.ranking import audit
from slotwise.audit.source import AuditOptions
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample
from slotwise.model.options import ModelOptions
from slotwise.stats.audit_result import AuditResult
from slotwise.syntax.printer import print_line

# None of these has had a part in the weights. The first two, with other errors, set the rate of plausible errors.
HELD_OUT = {
    "MIT Restaurant": "mit-restaurant/restauranttrain.bio",
    "WNUT-17": "wnut17/wnut17train.conll",
    "MASSIVE de": "massive/de-DE_test.jsonl.gz",
    "BANKING77": "banking77/train.csv",
    "MASSIVE en": "massive/en-US.jsonl.gz",
}
_TOP = 200
_Result = TypeVar("_Result")


def timed(work: Callable[[], _Result]) -> tuple[_Result, float]:
    started = time.process_time()
    with threadpool_limits(1):
        return work(), time.process_time() - started


def audited(samples: list[Sample], options: ModelOptions) -> AuditResult:
    index = Index.of(samples)
    return audit(index, index.rows(), findings_about(samples), AuditOptions(options))


def compare(name: str, trial: Trial, options: ModelOptions, cache: Path | None, first: int = 0) -> None:
    """Only the samples from `first` on are ranked."""
    samples, originals = trial
    result, seconds = timed(partial(audited, samples, options))
    peer, peer_seconds = cached(cache, "peer", samples, lambda: timed(partial(peer_scores, samples)))
    ranking = [scored for scored in result.ranking if scored.row >= first]
    wrong = [scored.row in originals for scored in ranking]
    ours = average_precision_score(wrong, [scored.score for scored in ranking])
    theirs = average_precision_score(wrong, [peer[scored.row] for scored in ranking])
    found = [scored for scored in ranking[:_TOP] if originals.get(scored.row)]
    restored = np.mean([scored.suggestion == originals[scored.row] for scored in found]) if found else None
    cells = [f"{ours:.3f}", f"{theirs:.3f}", f"{seconds:.1f} s", f"{peer_seconds:.0f} s"]
    print("|", " | ".join([name, *cells, "–" if restored is None else f"{restored:.0%}"]), "|", flush=True)


def _table(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t")


def noisy_case(name: str) -> Trial:
    lines = (int(row["line"]) - 1 for row in _table(data_folder().parent / f"cases/{name}-noisy-key.tsv"))
    return Trial(public(f"../cases/{name}-noisy.nlu"), {line: public(f"{name}/train")[line] for line in lines})


def real_errors() -> Trial:
    """The test lines of Snips that Hariharan et al. corrected, after the training lines."""
    train, rows = public("snips/train"), _table(data_folder() / "snips-corrections.tsv")
    wrong = (len(train) + int(row["line"]) - 1 for row in rows if row["kind"] != "spelling")
    return Trial(train + public("snips/test"), dict.fromkeys(wrong))


def read(name: str, options: ModelOptions) -> None:
    samples = public(name)
    result = audited(samples, options)
    print(f"{len(list(result.suspects()))} suspects in {len(samples)} samples")
    for _, sample, score, reason, suggestion, *_ in result.ranking[:25]:
        print(f"{score:.2f} {reason}\n  - {print_line(sample)}\n  + {suggestion and print_line(suggestion)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ("cases", "real", "slips", "misreadings")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    parser.add_argument("--corpora", nargs="*", choices=HELD_OUT, default=HELD_OUT)
    parser.add_argument("--model", choices=("fast", "transformer"), default="fast")
    parser.add_argument("--seed", type=int, default=2027, help="Of the planted errors.")
    parser.add_argument("--cache", type=Path, help="A folder that keeps the peer's results between runs.")
    parser.add_argument("--read", metavar="CORPUS", help="A path under the data folder.")
    arguments = parser.parse_args()
    options = ModelOptions(kind=arguments.model)
    if arguments.read:
        read(arguments.read, options)
        return

    print("| Corpus | AP | cleanlab's AP | Time | cleanlab's time | Suggestion is the original |")
    print("|---" * 6 + "|")
    for name in ("snips", "atis") if "cases" in arguments.only else ():
        compare(f"`{name}-noisy`", noisy_case(name), options, arguments.cache)
    if "real" in arguments.only:
        compare("Snips test, real errors", real_errors(), options, arguments.cache, len(public("snips/train")))
    for part, spoil in (("slips", slipped), ("misreadings", misread)):
        for name in arguments.corpora if part in arguments.only else ():
            compare(f"{name}, {part}", spoil(HELD_OUT[name], arguments.seed), options, arguments.cache)


if __name__ == "__main__":
    main()
