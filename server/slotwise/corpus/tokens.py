"""Words and tokens: how a text is cut, and how the pieces compare."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from slotwise.corpus.sample import Sample

WORD = re.compile(r"\S+")

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ーｰﾞﾟ]"
_IGNORABLE = r"\p{Default_Ignorable_Code_Point}"
# U+02BC is a letter to Unicode, and an apostrophe to those who type it.
_LETTER = rf"[\w--{_UNSPACED}--{_IGNORABLE}--\u02bc]"
_TOKEN = regex.compile(
    rf"""
    (?: \p{{Sc}} (?=\d) )? {_LETTER}++
    (?: (?: (?<=\d) [.,:/．，：／] (?=\d) | [{_IGNORABLE}--\u200b]++ ) {_LETTER}++ )*+
    | (?! {_IGNORABLE} ) \X
    """,
    regex.VERBOSE | regex.VERSION1,
)
_IGNORED = regex.compile(_IGNORABLE)
# Signs such as `+`, `-` and `#` carry meaning, so they are not among these.
PUNCTUATION = regex.compile(r"[\p{Terminal_Punctuation}\p{Quotation_Mark}\p{Ps}\p{Pe}¿¡·]+")
APOSTROPHES = str.maketrans("’‘ʼ", "'''")


class Token(NamedTuple):
    """`text` is folded; the range is that of the original characters."""

    text: str
    start: int
    end: int


def fold(text: str) -> str:
    """The form in which text, labels and intents compare."""
    if text.isascii():
        return text.lower()
    caseless = unicodedata.normalize("NFKC", _IGNORED.sub("", text)).casefold()
    return unicodedata.normalize("NFKC", caseless).translate(APOSTROPHES)


def bare_text(text: str) -> str:
    """A text apart from case, spacing and sentence punctuation. One that is all punctuation keeps it."""
    folded = "".join(fold(text).split())
    return PUNCTUATION.sub("", folded) or folded


def cut_word(word: str) -> list[str]:
    """The folded tokens of one word."""
    if word.isascii() and word.isalnum():
        return [word.lower()]
    return [fold(token) for token in _TOKEN.findall(word)]


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of a text, or of a range of it, with no regard to slots."""
    return [
        Token(fold(token[0]), word.start() + token.start(), word.start() + token.end())
        for word in WORD.finditer(text, start, len(text) if end is None else end)
        for token in _TOKEN.finditer(word[0])
    ]


@lru_cache(8)  # Describing a finding asks several times for its sample and its counter-example.
def sample_tokens(sample: Sample) -> Sequence[Token]:
    """A sample's tokens as queries and rules see them: a slot's edge always ends one."""
    return [token for start, end in pieces(sample) for token in tokenize(sample.text, start, end)]


def pieces(sample: Sample) -> list[tuple[int, int]]:
    """The text cut at slot edges: plain text and slots by turns, starting and ending with plain text."""
    edges = [0, *(edge for slot in sample.slots for edge in (slot.start, slot.end)), len(sample.text)]
    return list(pairwise(edges))
