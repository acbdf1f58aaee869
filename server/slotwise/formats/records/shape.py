"""Which fields of a record, or columns of a row, hold what."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from slotwise.formats.base import NO_FIELD, Fields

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
    "intents", "intent", "intent_name", "intentname", "intent_label", "label_text", "label_name", "cats", "accept",
    "label", "labels", "category", "class",
)  # fmt: skip
_SPANS = ("slots", "entities", "spans", "ents", "entitylabels", "annotations")
_TOKENS = ("tokens", "words", "seq_in")
_TAGS = ("tags", "ner_tags", "slot_tags", "slot_labels", "bio_tags", "bio", "iob", "seq_out", "slots")
_EITHER = ("labels", "label")  # Intents, unless they hold spans or tags.
_SPLIT = ("split", "partition", "dataset")

_PREFIXED = re.compile(r"[BIESLU]-\S")
_UNPREFIXED = re.compile(r"O|0|\W+|_")
# A list such as `["S-Bahn"]` is `tags or names`.
_Kind: TypeAlias = Literal["spans", "tags", "tags or names", "numbers", "names", "empty"]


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
    plain_text: str | None = None  # The text without its inline slots, which counts where `text` is empty.
    others: tuple[str, ...] = ()  # The fields that have none of these uses.

    @property
    def is_annotated(self) -> bool:
        return bool(self.text or self.tokens) and bool(self.is_marked or self.spans or self.tags or self.intent)


def shape_of(record: Record, fields: Fields, tags_key: str | None = None) -> Shape:
    """`tags_key` is where the file's other records have tags."""
    keys = tuple(record)
    open_keys = _open_keys(keys)
    kinds = [_kind(record[key]) for key in open_keys]
    if "tags or names" in kinds:
        kinds = [_settled(kind, record, key, tags_key) for key, kind in zip(open_keys, kinds, strict=True)]
    nulls = tuple([key for key in keys if record[key] is None]) if None in record.values() else ()
    return _shape(keys, tuple(kinds), nulls, fields)


def is_tag_list(items: Sequence[object]) -> bool:
    """Whether these are surely tags, and not names that look like them."""
    if "O" in items:
        return True
    if len(items) < 2 or not all(isinstance(item, str) for item in items):
        return False
    tags = list(map(str, items))
    has_starts = any(tag.startswith(("B-", "I-")) for tag in tags)
    return has_starts and all(_PREFIXED.match(tag) or _UNPREFIXED.fullmatch(tag) for tag in tags)


def is_intent_name(key: str) -> bool:
    return plain_name(key) in _INTENT


@lru_cache(maxsize=1024)
def plain_name(key: str) -> str:
    return re.sub(r"[ .-]+", "_", key.strip().casefold())


def has_use(key: str) -> bool:
    """Whether a field with this name could be read as a part of a sample."""
    return plain_name(key) in (*_MARKED, *_TEXT, *_INTENT, *_SPANS, *_TOKENS, *_TAGS, *_SPLIT)


def is_slots_name(key: str) -> bool:
    return plain_name(key) in (*_MARKED, *_SPANS, *_TAGS, *_EITHER)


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
    elif isinstance(value, str):
        value = value.split()
    else:
        return "spans" if isinstance(value, dict) else "names"
    if is_tag_list(value):
        return "tags"
    return "tags or names" if any(_PREFIXED.match(str(item)) for item in value) else "names"


def _settled(kind: _Kind, record: Record, key: str, tags_key: str | None) -> _Kind:
    """Names that look like tags are tags if the field says so, or if there is one for each word."""
    if kind != "tags or names":
        return kind
    if key == tags_key or plain_name(key) not in ("tags", *_EITHER):
        return "tags"
    tags = _items(record[key])
    tokens = record.get(key_named(record, _TOKENS) or "")
    words = tokens or record.get(key_named(record, _TEXT) or "")
    may_be_tags = bool(tokens) or str(tags[0]).startswith(("B-", "I-"))
    return "tags" if may_be_tags and len(_items(words)) == len(tags) else "names"


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else value.split() if isinstance(value, str) else []


@lru_cache(maxsize=256)
def _shape(keys: tuple[str, ...], kinds: tuple[_Kind, ...], nulls: tuple[str, ...], fields: Fields) -> Shape:
    kind_of = dict(zip(_open_keys(keys), kinds, strict=True))
    given = {plain_name(name) for name in vars(fields).values() if name}
    free = [key for key in keys if plain_name(key) not in given]

    def take(usual: Iterable[str], name: str | None = None, *wanted: _Kind, or_null: bool = False) -> str | None:
        fitting = (key for key in free if (not wanted or kind_of.get(key) in wanted) and (or_null or key not in nulls))
        key = key_named(keys if name else fitting, usual, name)
        if key in free:
            free.remove(key)
        return key

    text, tokens = take(_MARKED + _TEXT, fields.text), take(_TOKENS, fields.tokens)
    text = text or (None if tokens else take(_MARKED + _TEXT, fields.text, or_null=True))
    text_name = plain_name(text or "")
    spans = tags = None
    if fields.slots or fields.tags or text_name not in _MARKED:
        spans = None if fields.tags else take(_SPANS + _EITHER, fields.slots, "spans")
        if fields.slots != NO_FIELD and (tokens or not spans):
            # With no tokens, a `label` such as `O` is an intent.
            tags = take(_TAGS + (_EITHER if tokens else _EITHER[:1]), fields.tags, "tags")
            if tokens and not spans:
                tags = tags or take(_TAGS, None, "numbers", "names") or take(_EITHER[:1], None, "numbers")
        spans = spans or (None if tags else take(_SPANS, None, "empty", or_null=True))
    is_hwu = text_name == "answer_annotation"
    return Shape(
        text,
        text_name in _MARKED,
        spans,
        tokens,
        tags,
        intent=take(_INTENT, fields.intent, or_null=True),
        scope=take(["scenario"]) if is_hwu and not fields.intent else None,
        split=take(_SPLIT),
        verdict=take(["status"]) if is_hwu else None,
        plain_text=key_named(free, ["answer"] if is_hwu else _TEXT) if text_name in _MARKED else None,
        others=tuple(free),
    )
