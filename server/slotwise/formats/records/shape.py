"""Which fields of a record, or columns of a row, hold what."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from slotwise.formats.base import Fields

Record: TypeAlias = Mapping[str, Any]

# The usual names, likeliest first.
_MARKED = (
    "annot_utt", "sentence_annotation", "answer_annotation", "annotated_text", "annotated_utterance", "annotated",
)  # fmt: skip
_TEXT = (
    "text", "utterance", "utt", "sentence", "query", "question", "example", "phrase", "training_phrase",
    "user_input", "user_utterance", "input", "message", "instruction", "utterances", "examples", "sentences", "texts",
)  # fmt: skip
_INTENT = (
    "intents", "intent", "intent_name", "intent_label", "label_text", "label_name", "cats", "accept", "label",
    "labels", "category", "class",
)  # fmt: skip
_SPANS = ("slots", "entities", "spans", "ents", "annotations")
_TOKENS = ("tokens", "words", "seq_in")
_TAGS = ("tags", "ner_tags", "slot_tags", "slot_labels", "bio_tags", "bio", "iob", "seq_out", "slots")
_EITHER = ("labels", "label")  # Intents, unless they hold spans or tags.
_SPLIT = ("split", "partition")

_SOME_TAG = re.compile(r"(?<!\S)(?:O(?!\S)|[BISU]-\S)")
_Kind: TypeAlias = Literal["spans", "tags", "numbers", "names", "empty"]


class Shape(NamedTuple):
    text: str | None = None
    is_marked: bool = False  # The name of the text's field says that it has inline slots.
    spans: str | None = None
    tokens: str | None = None
    tags: str | None = None
    intent: str | None = None
    scope: str | None = None  # The first part of the intent's name, where that has a field of its own.
    split: str | None = None
    verdict: str | None = None  # Says whether the record is to be used at all.

    @property
    def is_annotated(self) -> bool:
        return bool(self.text or self.tokens) and bool(self.is_marked or self.spans or self.tags or self.intent)


def shape_of(record: Record, fields: Fields) -> Shape:
    keys = tuple(record)
    return _shape(keys, tuple([_kind(record[key]) for key in _open_keys(keys)]), fields)


def plain_name(key: str) -> str:
    return re.sub(r"[ .-]+", "_", key.strip().casefold())


def names_text(key: str, fields: Fields) -> bool:
    given = fields.text or fields.tokens
    return plain_name(key) in ([plain_name(given)] if given else _MARKED + _TEXT + _TOKENS)


def may_hold_list(key: str, fields: Fields) -> bool:
    given = [plain_name(name) for name in (fields.slots, fields.tokens, fields.tags) if name]
    return plain_name(key) in (*given, *_SPANS, *_TOKENS, *_TAGS, *_EITHER, "intents")


def key_named(keys: Iterable[str], usual: Iterable[str], given: str | None = None) -> str | None:
    """The key with the `given` name, or else with the first of the `usual` ones, in any letter case."""
    by_name = {plain_name(key): key for key in reversed(list(keys))}
    return next((by_name[name] for name in ([plain_name(given)] if given else usual) if name in by_name), None)


@lru_cache(maxsize=256)
def _open_keys(keys: tuple[str, ...]) -> tuple[str, ...]:
    """The keys whose name does not settle what they hold: `label` may be an intent, tags or spans."""
    names = {*_SPANS, *_TAGS, *_EITHER}
    return tuple(key for key in keys if plain_name(key) in names)


def _kind(value: object) -> _Kind:
    if value in (None, [], {}):
        return "empty"
    if isinstance(value, list):
        if isinstance(value[0], list | dict):
            return "spans"
        if not isinstance(value[0], str):
            return "numbers"
        value = "O" if "O" in value else value[0]
    if isinstance(value, str):
        return "tags" if _SOME_TAG.search(value) else "names"
    return "spans" if isinstance(value, dict) else "names"


@lru_cache(maxsize=256)
def _shape(keys: tuple[str, ...], kinds: tuple[_Kind, ...], fields: Fields) -> Shape:
    kind_of = dict(zip(_open_keys(keys), kinds, strict=True))
    given = {plain_name(name) for name in vars(fields).values() if name}
    free = [key for key in keys if plain_name(key) not in given]

    def take(usual: Iterable[str], name: str | None = None, *wanted: _Kind) -> str | None:
        fitting = (key for key in free if not wanted or kind_of.get(key) in wanted)
        key = key_named(keys if name else fitting, usual, name)
        if key in free:
            free.remove(key)
        return key

    text, tokens = take(_MARKED + _TEXT, fields.text), take(_TOKENS, fields.tokens)
    text_name = plain_name(text or "")
    spans = tags = None
    if fields.slots or fields.tags or text_name not in _MARKED:
        spans = None if fields.tags else take(_SPANS + _EITHER, fields.slots, "spans")
        # With no tokens, a `label` such as `B-side` is an intent.
        tags = None if spans else take(_TAGS + (_EITHER if tokens else _EITHER[:1]), fields.tags, "tags")
        tags = tags or (take(_TAGS, None, "numbers", "names") if tokens and not spans else None)
        spans = spans or (None if tags else take(_SPANS, None, "empty"))
    is_hwu = text_name == "answer_annotation"
    return Shape(
        text,
        text_name in _MARKED,
        spans,
        tokens,
        tags,
        intent=take(_INTENT, fields.intent),
        scope=take(["scenario"]) if is_hwu and not fields.intent else None,
        split=take(_SPLIT),
        # Beside a `question`, an `answer` is no verdict.
        verdict=take(["status"] if is_hwu else [] if text_name == "question" else ["answer"]),
    )
