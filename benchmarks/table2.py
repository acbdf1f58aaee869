"""Table 2 of Larson et al. (2020), measured on the catalogue's corpora, with the paper's figures in brackets."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from benchmarks.corpora import data_folder
from slotwise import Corpus
from slotwise.catalogue.listing import MIRROR_VARIABLE
from slotwise.settings.cache import CACHE_VARIABLE

MEASURES = ("samples", "intents", "slots", "vocabulary", "ttr", "diversity", "coverage")
PAPER = {
    "atis": (5_871, 18, 83, 950, 0.297, 0.880, 0.276),
    "mit-movie": (12_218, None, 12, 7_481, 0.060, 0.976, 0.325),
    "mit-restaurant": (9_181, None, 8, 4_166, 0.049, 0.979, 0.350),
    "snips": (14_484, 7, 39, 12_027, 0.136, 0.939, 0.373),
    "askubuntu": (162, 5, 3, 471, 0.486, 0.961, None),
    "webapplications": (89, 8, 3, 294, 0.658, 0.949, None),
    "chatbot": (206, 2, 7, 184, 0.134, 0.837, None),
    "hwu": (25_716, 68, 56, 7_955, 0.178, 0.948, None),
    "clinc150": (23_700, 150, None, 8_376, 0.149, 0.914, 0.361),
}


@contextmanager
def local_catalogue() -> Iterator[None]:
    """Catalogue names read the data folder, and leave the user's cache alone."""
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, {CACHE_VARIABLE: cache, MIRROR_VARIABLE: str(data_folder())}),
    ):
        yield


def shown(figure: float | None) -> str:
    return "-" if not figure else f"{figure:,}" if isinstance(figure, int) else f"{figure:.3f}"


def cell(ours: float | None, theirs: float | None) -> str:
    return shown(ours) if shown(ours) == shown(theirs) else f"{shown(ours)} ({shown(theirs)})"


def main() -> None:
    with local_catalogue():
        summaries = {name: Corpus(name).stats() for name in PAPER}
    print(f"| corpus | {' | '.join(MEASURES)} |\n{'|---' * (len(MEASURES) + 1)}|")
    for name, summary in summaries.items():
        cells = map(cell, (getattr(summary, measure) for measure in MEASURES), PAPER[name])
        print(f"| {name} | {' | '.join(cells)} |")
    print("\nA figure that stands alone equals the paper's.")


if __name__ == "__main__":
    main()
