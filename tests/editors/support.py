"""What the tests of both editors share."""

import os
import shutil
import sys
import time
from itertools import product
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
SCRIPTS = Path(sys.executable).parent
PATIENCE_SECONDS = 90


def missing(what):
    """Skip for want of a tool, except in CI, which must have them all."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what}; see docs/contributing.md")


def program(name):
    return shutil.which(name) or missing(f"`{name}` is not on PATH")


def environment(home, *, server=True):
    """Variables that keep an editor out of the user's own folders, with or without `slotwise` on PATH."""
    others = [folder for folder in os.get_exec_path() if not shutil.which("slotwise", path=folder)]
    return {
        **{name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "CONDA_PREFIX")},
        **{f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CACHE", "CONFIG", "DATA", "STATE")},
        "PATH": os.pathsep.join([str(SCRIPTS), *others] if server else others),
    }


def eventually(probe, holds=bool):
    """Call `probe` until its result `holds`, and return that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds(result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting, at {result!r}"
        time.sleep(0.05)
    return result


def film_lines(slot="{{ {label} {value} }}"):
    """Samples by intent, enough for the rules and for a tagger. "movie" is always outside the genre."""
    genres = ["horror", "comedy", "western", "crime", "fantasy", "war", "mystery", "family"]
    cities = ["Oslo", "Lima", "Cairo", "Perth", "Quito", "Dakar", "Hanoi", "Porto"]

    def filled(templates, label, values):
        return [text.format(slot.format(label=label, value=value)) for text, value in product(templates, values)]

    finding = ["find a {} movie", "show me a {} movie", "i want a good {} movie", "any {} movie for tonight"]
    booking = ["book two seats in {}", "get me tickets in {}", "reserve a seat in {} please", "buy a ticket in {}"]
    return {"find_film": filled(finding, "genre", genres), "book_seat": filled(booking, "city", cities)}


def nlu_corpus(*first_lines):
    usual = [f"{line} -> {intent}" for intent, lines in film_lines().items() for line in lines]
    return "\n".join([*first_lines, *usual]) + "\n"


def rasa_corpus(first_example):
    """A Rasa file whose fifth line is `first_example`."""
    by_intent = film_lines("[{value}]({label})")
    by_intent["find_film"].insert(0, first_example)
    blocks = (
        f"- intent: {intent}\n  examples: |\n" + "".join(f"    - {line}\n" for line in lines)
        for intent, lines in by_intent.items()
    )
    return 'version: "3.1"\nnlu:\n' + "".join(blocks)


MISLABELLED = ("book me two seats in { city Lima } -> find_film", "show me a good { genre war } movie -> book_seat")

# For each format: a file's name and text, the number of its one flawed line, and that line once it is fixed.
FLAWED = {
    "nlu": (
        "films.nlu",
        nlu_corpus("play some { genre horror movie } now -> find_film"),
        1,
        "play some { genre horror } movie now -> find_film",
    ),
    "rasa": (
        "data/nlu.yml",
        rasa_corpus("play some [horror movie](genre) now"),
        5,
        "    - play some [horror](genre) movie now",
    ),
}
