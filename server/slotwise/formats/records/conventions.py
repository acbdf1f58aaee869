"""Learn from a file's first records how it is written."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from slotwise.formats.base import NO_FIELD, Fields
from slotwise.formats.records.markup import usual_markup
from slotwise.formats.records.parts import Conventions, UnreadableError, text_of
from slotwise.formats.records.shape import Record, Shape, key_named, shape_of
from slotwise.formats.records.tokens import strings_of
from slotwise.formats.records.unread import flag_of, is_empty, is_metadata, is_numbering, looks_like_slots
from slotwise.formats.tagged.tags import are_single_words, is_tag, scheme_of

_FEWEST_WORD_ROWS = 4


def conventions_of(records: Sequence[Record], fields: Fields) -> Conventions:
    keys = list(dict.fromkeys(key for record in records for key in record))
    tag_keys = Counter(filter(None, (shape_of(record, fields).tags for record in records)))
    conventions = Conventions(tags_key=max(tag_keys, key=tag_keys.__getitem__, default=None))
    shaped = [(record, shape_of(record, fields, conventions.tags_key)) for record in records]
    _learn_slots(conventions, shaped)
    _learn_intents(conventions, shaped, keys, fields)
    given = [name for name in vars(fields).values() if name and name != NO_FIELD and keys]
    if conventions.flag_keys and fields.intent:
        given.remove(fields.intent)
    conventions.missing = next((name for name in given if not key_named(keys, (), name)), None)
    conventions.has_word_rows = _are_word_rows(shaped)
    return conventions


def _learn_slots(conventions: Conventions, shaped: Sequence[tuple[Record, Shape]]) -> None:
    tags, texts = [], []
    for record, shape in reversed(shaped):
        with suppress(UnreadableError):
            if shape.spans and (spans := record[shape.spans]) and isinstance(spans, list):
                conventions.span_key, conventions.span = shape.spans, spans[0]
            elif shape.spans and isinstance(record[shape.spans], dict):
                conventions.values_key = shape.spans
            elif not shape.tags:
                texts.append(text_of(record, shape)[1])
            if shape.tags:
                tags.append(strings_of(record, shape.tags))
    others = ((key, record[key]) for record, shape in shaped for key in shape.others)
    conventions.slot_keys = frozenset(key for key, value in others if not is_metadata(key) and looks_like_slots(value))
    conventions.scheme, conventions.markup = scheme_of(tags), usual_markup(texts)


def _learn_intents(
    conventions: Conventions, shaped: Sequence[tuple[Record, Shape]], keys: Sequence[str], fields: Fields
) -> None:
    conventions.intent_key = next((shape.intent for _, shape in shaped if shape.intent), conventions.intent_key)
    labelled = [shape for record, shape in shaped if shape.intent and not is_empty(record[shape.intent])]
    others = {key: [record.get(key) for record, _ in shaped] for _, shape in shaped for key in shape.others}
    numberings = {key for key, values in others.items() if is_numbering(key, values)}
    beside_intents = {key for shape in labelled for key in shape.others}
    conventions.not_intents = frozenset(numberings | beside_intents)
    if fields.intent and "," in fields.intent and not key_named(keys, (), fields.intent):
        named = [key_named(keys, (), name) for name in fields.intent.split(",") if name.strip()]
        conventions.flag_keys = tuple(filter(None, named)) if all(named) else ()
    elif not fields.intent and not any(shape.is_annotated for _, shape in shaped):
        candidates = tuple(key for key in others if key not in numberings and not is_metadata(key))
        flags = [flag_of(value) for key in candidates for value in others[key]]
        conventions.flag_keys = candidates if len(candidates) > 1 and None not in flags and any(flags) else ()


def _are_word_rows(shaped: Sequence[tuple[Record, Shape]]) -> bool:
    """Whether each record is one word with its tag, and not a sample."""
    words, tags = [], []
    for record, shape in shaped:
        word = record.get(shape.tokens or shape.text or "")
        if not isinstance(word, str):
            continue
        words.append(word)
        tags += [tag for key in (shape.tags, shape.intent) if key and isinstance(tag := record[key], str)]
    if len(words) < _FEWEST_WORD_ROWS or not are_single_words(words):
        return False
    has_tags = 4 * tags.count("O") > len(words) or sum(is_tag(tag) and tag[:2] in ("B-", "I-") for tag in tags) > 1
    return has_tags or all(shape.tokens and not shape.text for _, shape in shaped)
