"""Strings as a file spells them, with escapes: one piece of the source for each character of the value."""

from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein


def source_part(pieces: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """Where characters `start` to `end` of the value stand in its source."""
    before = len("".join(pieces[:start]))
    return before, before + len("".join(pieces[start:end]))


def respelled(pieces: Sequence[str], old: str, new: str, spell: Callable[[str], str]) -> str:
    """The source of `new`, in which all that it shares with `old` is spelled as it was."""
    return "".join(
        "".join(pieces[run.src_start : run.src_end])
        if run.tag == "equal"
        else spell(new[run.dest_start : run.dest_end])
        for run in Levenshtein.opcodes(old, new, score_hint=32)
    )
