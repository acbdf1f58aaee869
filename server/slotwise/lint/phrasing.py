"""How messages name things, the same in every rule and for every format."""

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.lint.evidence.phrases import ANYWHERE, BOTH, LEFT, RIGHT
from slotwise.lint.evidence.positions import label_at, row_at, token_at
from slotwise.syntax.printer import print_body, print_line
from slotwise.text.wording import counted, shortened

COMPARE = " Compare: "  # What leads from a message to its counter-example.
NOUNS: dict[LabelKind, str] = {"slot": "slot label", "intent": "intent"}
_EXAMPLE_LENGTH = 140


def quoted(text: str) -> str:
    return f"“{shortened(text, 60)}”"


def named(intents: tuple[str, ...]) -> str:
    return ", ".join(f"`{intent}`" for intent in intents)


def share(votes: int, others: int, noun: str = "other sample") -> str:
    """`40 of 41 other samples`, `all 40 other samples`."""
    if votes < others:
        return f"{votes:,} of {counted(others, noun)}"
    return f"the one {noun}" if votes == 1 else f"both {noun}s" if votes == 2 else f"all {counted(votes, noun)}"


def example(index: Index, row: int, around: int | None = None) -> str:
    """A sample as a `.nlu` line. A long one is cut down to what is around a token position."""
    sample = index.sample(row)
    line = print_line(sample)
    if len(line) > _EXAMPLE_LENGTH and around is not None:
        offset = index.tokens_between(around, around + 1)[0].start
        before = Sample(sample.text[:offset], (), tuple(slot for slot in sample.slots if slot.end <= offset))
        start = line.find(" ", max(len(print_body(before)) - _EXAMPLE_LENGTH // 3, 0))
        line = "…" + line[start:] if start > _EXAMPLE_LENGTH // 3 else line
    return shortened(line, _EXAMPLE_LENGTH)


def compare(index: Index, row: int, around: int | None = None) -> str:
    return COMPARE + example(index, row, around)


def text_range(index: Index, start: int, end: int) -> tuple[int, int]:
    """The characters of some token positions."""
    tokens = index.tokens_between(start, end)
    return tokens[0].start, tokens[-1].end


def surroundings(index: Index, start: int, end: int, level: int) -> str:
    """Where the samples that were counted have a phrase: ` after “to” in intent `book``."""
    words = ""
    if level in (LEFT, BOTH):
        words += beside(index, start - 1, "after", "at the start")
    if level in (RIGHT, BOTH):
        words += " and" * (level == BOTH) + beside(index, end, "before", "at the end")
    intents = index.intents_of(row_at(index, start))
    return words + (f" in intent {named(intents)}" if intents and level != ANYWHERE else "")


def beside(index: Index, position: int, preposition: str, at_boundary: str) -> str:
    if (label := label_at(index, position)) is not None:
        return f" {preposition} a `{label}` slot"
    token = token_at(index, position)
    return f" {preposition} {quoted(token)}" if token else f" {at_boundary}"
