"""What readers of tagged words share: problems and layout, from where each word and tag stands."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import WORD
from slotwise.formats.base import Layout, Problem, TextFix
from slotwise.formats.joined_intents import intent_offsets
from slotwise.formats.tagged.tags import TagFault, Words
from slotwise.text.ranges import Position, Range, TextEdit


def tag_problem(fault: TagFault, where: Range) -> Problem:
    if fault.repair is None:
        return Problem(fault.rule, fault.message, where)
    fix = TextFix(fault.title, (TextEdit(where, fault.repair),), fault.safe, fault.is_guess)
    return Problem(fault.rule, fault.message, where, fix)


def words_layout(
    whole: Range,
    sample: Sample,
    words: Words,
    word_part: Callable[[int, int], Position],
    tag_end: Callable[[int, int], Range],
) -> Layout:
    """The layout without intents, given where an offset into a word and the last characters of its tag stand."""

    def locate(start: int, end: int) -> Range:
        return Range(whole.path, word_part(*words.find(start)), word_part(*words.find(end))) if words.words else whole

    slots = [locate(slot.start, slot.end) for slot in sample.slots]
    labels = [[tag_end(word, len(slot.label)) for word in words.covered(slot)] for slot in sample.slots]
    return Layout(whole, locate, slots, labels, ())


def plain_layout(whole: Range, sample: Sample, words: Words, places: Sequence[Range], tags: Sequence[Range]) -> Layout:
    """A `words_layout` for words and tags that are written with no escapes."""

    def word_part(word: int, offset: int) -> Position:
        _, start, end = places[word]
        return end if offset == len(words.words[word]) else Position(start.line, start.column + offset)

    def tag_end(word: int, length: int) -> Range:
        path, _, end = tags[word]
        return Range(path, Position(end.line, end.column - length), end)

    return words_layout(whole, sample, words, word_part, tag_end)


def intent_ranges(path: Path, place: Position, written: str) -> list[Range]:
    line, column = place
    return [Range.on_line(path, line, column + start, column + end) for start, end in intent_offsets(written)]


def respaced(line: str, words: Sequence[str]) -> str:
    """A line with other words, and its own spacing around those that stay."""
    old, gaps = line.split(), WORD.split(line)
    before = [" "] * len(words)
    for run in Levenshtein.opcodes(old, words):
        if run.tag in ("equal", "replace"):
            before[run.dest_start : run.dest_end] = (
                gaps[at] if at else " " for at in range(run.src_start, run.src_end)
            )
    body = "".join(gap + word for gap, word in zip([gaps[0], *before[1:]], words, strict=False))
    return line if old == list(words) else body + gaps[-1]
