"""The features of each token, as hashed keys. Saved models depend on all of this: a change needs a format version."""

import re
import struct
from array import array
from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from itertools import groupby, starmap
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.tokens import fold
from slotwise.model.fast.lexicon import PLAIN, Lexicon
from slotwise.model.fast.linear import MIXER, Keys, key_of
from slotwise.model.labels import EncodedExample


class _Spelling(NamedTuple):
    word: int
    shape: int
    prefix2: int
    prefix3: int
    prefix4: int
    suffix1: int
    suffix2: int
    suffix3: int
    suffix4: int
    stem: int


class _Usage(NamedTuple):
    """How a word was labelled elsewhere."""

    usual: int  # Its commonest slot.
    rarity: int  # How often it was seen, and whether always so.
    general: int  # The word if it is usually plain, and else its usual slot.


class _Value(NamedTuple):
    """The longest known value that covers a word: its two commonest slots, with the word's place in it."""

    value: int = 1
    value2: int = 0
    value_size: int = 0


# A cue is the nearest word that is usually plain; a topic is the nearest cue that is no function word.
_CONTEXT = ("cue", "cue2", "next_cue", "topic", "topic2", "last_value", "next_value", "intent", "intent2", "intent3")
_ATTRIBUTES = (*_Spelling._fields, *_Usage._fields, *_Value._fields, *_CONTEXT)
_ROW = struct.Struct(f"{len(_ATTRIBUTES)}Q")

# A feature joins up to three attributes, each at an offset, and is absent if one is zero. After `~`, offsets are alike.
_TEMPLATES = """
    word word-1 word+1 word-2 word+2 word-1&word word&word+1 word-2&word-1 word+1&word+2 word~-3,-4,-5,-6 word~3,4,5,6
    shape shape-1 shape+1 prefix2 prefix3 prefix4 suffix1 suffix2 suffix3 suffix4
    usual usual-1 usual+1 usual&rarity rarity-1&rarity&rarity+1 general-1&usual usual&general+1 general-1&general+1
    value value2 value&value_size value-1 value+1 word-1&value last_value next_value
    cue cue2 cue&cue2 next_cue cue&next_cue cue&usual topic topic2 topic&usual topic&cue
    intent intent2 intent3 intent&word intent&word-1 intent&word+1 intent&word-2 intent&word+2
    intent&usual intent&rarity intent&value intent&cue intent&next_cue
"""
_REACH = 6
_BLOCK = 128  # Words whose features fit in the processor's cache together.
_EDGE = 1 << 40  # Every attribute of what lies beyond the sentence.
_UNSEEN, _USUALLY_PLAIN = 1, 2
_FREQUENT = 5
_FUNCTION_WORD_SHARE = 0.1


def token_keys(examples: Sequence[EncodedExample], lexicon: Lexicon, *, training: bool = False) -> Keys:
    """A row of keys for each word of the examples. In training, each example is hidden from the lexicon."""
    margin = array("Q", [_EDGE]) * (len(_ATTRIBUTES) * _REACH)
    table = array("Q", margin)
    positions: list[int] = []
    for example in examples:
        words = list(map(fold, example.words))
        positions += range(len(table), len(table) + len(words) * len(_ATTRIBUTES), len(_ATTRIBUTES))
        with lexicon.without(words, example.spans) if training else nullcontext():
            table.frombytes(b"".join(starmap(_ROW.pack, _attributes(example, words, lexicon))))
        table += margin
    attributes = np.frombuffer(table, np.uint64)
    origins = np.array(positions, np.int64)[:, None]
    salts, places = _compiled_templates()
    keys = np.tile(salts, (len(positions), 1))
    for start in range(0, len(keys), _BLOCK):
        block = keys[start : start + _BLOCK]
        parts = attributes.take(origins[start : start + _BLOCK] + places.T[:, None])
        for part in parts:
            block *= MIXER
            block += part
        block *= parts.all(axis=0)
    return keys


@lru_cache
def _compiled_templates() -> tuple[Keys, Ints]:
    """For each feature, a salt and where its three parts lie in the flat table of attributes."""
    salts, places = [], []
    for template in _TEMPLATES.split():
        joined, _, shifts = template.partition("~")
        parts = re.findall(r"(\w+)([-+]\d)?", joined)
        for shift in map(int, (shifts or "0").split(",")):
            found = [(int(offset or 0) + shift) * len(_ATTRIBUTES) + _ATTRIBUTES.index(name) for name, offset in parts]
            salts.append(key_of(template))
            places.append((found * 3)[:3])
    return np.array(salts, np.uint64), np.array(places)


def _attributes(example: EncodedExample, words: list[str], lexicon: Lexicon) -> list[tuple[int, ...]]:
    spellings = list(map(_spelling, example.words))
    counts = [lexicon.words.get(word, {}) for word in words]
    usages = list(map(_usage, counts, spellings))
    values = _values(words, lexicon)

    cues, topics, known = [], [], []
    for spelling, usage, value, count in zip(spellings, usages, values, counts, strict=True):
        is_cue = usage.usual == _USUALLY_PLAIN
        cues.append(spelling.word if is_cue else 0)
        topics.append(spelling.stem if is_cue and count[PLAIN] < _FUNCTION_WORD_SHARE * lexicon.samples else 0)
        known.append(0 if is_cue else value.value // 4)
    next_cue, next_value = (_nearest_two(column[::-1])[0][::-1] for column in (cues, known))
    near = zip(*_nearest_two(cues), next_cue, *_nearest_two(topics), _nearest_two(known)[0], next_value, strict=True)
    intents = (*([intent + 2 for intent in example.intents] or [1]), 0, 0)[:3]
    return [
        spelling + usage + value + context + intents
        for spelling, usage, value, context in zip(spellings, usages, values, near, strict=True)
    ]


@lru_cache(1 << 16)
def _spelling(written: str) -> _Spelling:
    word = fold(written)
    classes = ["9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in written]
    shape = "".join(kind * min(len(list(run)), 4 if kind == "9" else 1) for kind, run in groupby(classes))
    affixes = word[:2], word[:3], word[:4], word[-1:], word[-2:], word[-3:], word[-4:], word[:5]
    return _Spelling(*map(key_of, (word, shape, *affixes)))


def _usage(counts: dict[int, int], spelling: _Spelling) -> _Usage:
    if not counts:
        return _Usage(_UNSEEN, _UNSEEN, _UNSEEN)
    total = sum(counts.values())
    most, kind = max(zip(counts.values(), counts, strict=True))
    usual = _USUALLY_PLAIN + kind - PLAIN
    rarity = 2 + 2 * ((total > 1) + (total >= _FREQUENT)) + (most == total)
    return _Usage(usual, rarity, spelling.word if kind == PLAIN and total > 1 else usual)


def _values(words: list[str], lexicon: Lexicon) -> list[_Value]:
    values = [_Value()] * len(words)
    for start, end, counts in sorted(lexicon.matches(words), key=lambda match: match[1] - match[0]):
        first, *others = sorted(counts, key=lambda kind: (-counts[kind], kind))
        for at in range(start, end):
            place = 4 + (at == start) + 2 * (at == end - 1)
            values[at] = _Value(4 * first + place, 4 * others[0] + place if others else 0, min(end - start, 3))
    return values


def _nearest_two(column: list[int]) -> tuple[list[int], list[int]]:
    """For each position, the last element before it that is not zero, and the one before that."""
    nearest, second = [], []
    last = before_last = _EDGE
    for element in column:
        nearest.append(last)
        second.append(before_last)
        if element:
            last, before_last = element, last
    return nearest, second
