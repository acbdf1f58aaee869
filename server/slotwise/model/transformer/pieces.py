"""From words to the encoder's input."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from tokenizers import Tokenizer

from slotwise.model.labels import UNKNOWN_WORD, Words

_MAX_WORD_PIECES = 12
_MAX_INTENT_PIECES = 32
_CAMEL_HUMP = re.compile(r"(?<=[^\W_A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")


class Specials(Struct, frozen=True):
    """The ids that frame and fill an input, and how long an input may be."""

    start: tuple[int, ...]
    end: tuple[int, ...]
    padding: int
    unknown: int
    max_length: int


class Window(NamedTuple):
    """One input of the encoder: a sentence, or a part of a long one, and then `#` and the intent's name."""

    ids: list[int]
    word_starts: list[int]
    intent: range


class WindowBuilder:
    def __init__(self, tokenizer: Tokenizer, specials: Specials, split_camel_case: bool) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.specials = specials
        self._split_camel_case = split_camel_case
        self._pieces = lru_cache(1 << 16)(self._cut)

    def windows(self, words: Words, intents: Sequence[str] = ()) -> list[Window]:
        """Inputs that between them hold each word once. There is always at least one."""
        suffix = []
        for intent in intents:
            name = _CAMEL_HUMP.sub(" ", intent) if self._split_camel_case else intent
            suffix += [piece for word in ("#", *name.split()) for piece in self._pieces(word)]
        del suffix[_MAX_INTENT_PIECES:]
        room = self.specials.max_length - len(suffix) - len(self.specials.end)
        parts: list[tuple[list[int], list[int]]] = [([*self.specials.start], [])]
        for pieces in map(self._pieces, words):
            if len(parts[-1][0]) + len(pieces) > room:
                parts.append(([*self.specials.start], []))
            ids, starts = parts[-1]
            starts.append(len(ids))
            ids += pieces
        mark = len(self._pieces("#"))
        return [
            Window([*ids, *suffix, *self.specials.end], starts, range(len(ids) + mark, len(ids) + len(suffix)))
            for ids, starts in parts
        ]

    def _cut(self, word: str) -> list[int]:
        if word == UNKNOWN_WORD:
            return [self.specials.unknown]
        # The space marks a word's start for byte-level vocabularies. Tokenizers refuse lone surrogates.
        text = " " + word.encode(errors="replace").decode()
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids[:_MAX_WORD_PIECES] or [self.specials.unknown]
