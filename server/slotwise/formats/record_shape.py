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
_SPANS = ("slots", "entities", "spans", "ents", "annotations", "labels", "label")
_TOKENS = ("tokens", "words", "seq_in")
_TAGS = (
    "tags",
    "ner_tags",
    "slot_tags",
    "slot_labels",
    "bio_tags",
    "bio",
    "iob",
    "seq_out",
    "slots",
    "labels",
    "label",
)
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
    return _shape(keys, tuple([_kind(record[key]) for key in _open_keys(keys, fields)]), fields)


def plain_name(key: str) -> str:
    return re.sub(r"[ .-]+", "_", key.strip().casefold())


def key_named(keys: Iterable[str], usual: Iterable[str], given: str | None = None) -> str | None:
    """The key with the `given` name, or else with the first of the `usual` ones, in any letter case."""
    by_name = {plain_name(key): key for key in reversed(list(keys))}
    return next((by_name[name] for name in ([plain_name(given)] if given else usual) if name in by_name), None)


@lru_cache(maxsize=256)
def _open_keys(keys: tuple[str, ...], fields: Fields) -> tuple[str, ...]:
    """The keys whose name does not settle what they hold: `label` may be an intent, tags or spans."""
    names = {*_SPANS, *_TAGS, plain_name(fields.slots or "slots")}
    return tuple(key for key in keys if plain_name(key) in names)


def _kind(value: object) -> _Kind:
    if not value:
        return "numbers" if value == 0 else "empty"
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
    kind_of = dict(zip(_open_keys(keys, fields), kinds, strict=True))
    given = {plain_name(name) for name in vars(fields).values() if name}

    def find(usual: Iterable[str], name: str | None = None, *wanted: _Kind) -> str | None:
        free = (key for key in keys if plain_name(key) not in given and (key not in kind_of or kind_of[key] in wanted))
        return key_named(keys if name else free, usual, name)

    text, tokens = find(_MARKED + _TEXT, fields.text), find(_TOKENS, fields.tokens)
    is_marked = text is not None and plain_name(text) in _MARKED
    spans = None if is_marked or fields.tags else find(_SPANS, fields.slots, "spans")
    tags = None if is_marked or spans else find(_TAGS, fields.tags, "tags")
    # A lone `label` of tag-like letters is an intent, such as `B-side`.
    if tags and not (tokens or fields.tags) and plain_name(tags) == "label":
        tags = None
    if not (is_marked or spans or tags):
        tags = find(_TAGS[:-1], None, "numbers", "names") if tokens else None
        spans = None if tags else find(_SPANS if not find(_INTENT[:-4]) is None else _SPANS[:-2], None, "empty")
    intent = key_named(
        (key for key in keys if key not in (text, spans, tags) and kind_of.get(key) != "spans"), _INTENT, fields.intent
    )
    is_hwu = text is not None and plain_name(text) == "answer_annotation"
    scope = find(["scenario"]) if is_hwu and not fields.intent else None
    verdict = find(["status"]) if is_hwu else find(["answer"]) if "_task_hash" in keys or spans == "spans" else None
    return Shape(text, is_marked, spans, tokens, tags, intent, scope, find(_SPLIT), verdict)
