"""Fields that no part of a sample comes from: which of them only describe a record, and which may hold labels."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import fold, tokenize
from slotwise.formats.base import NO_FIELD
from slotwise.formats.details import META_PREFIX
from slotwise.formats.languages import LANGUAGE_FIELDS
from slotwise.formats.records.json_source import cell_value
from slotwise.formats.records.markup import markup_in, read_marked
from slotwise.formats.records.offsets import BareValue, sure_places
from slotwise.formats.records.shape import is_intent_name, is_tag_list, plain_name
from slotwise.formats.records.spans import keys_of
from slotwise.text.wording import listed, shortened

_METADATA = re.compile(
    r"""
    _.* | 1? | unnamed:?_?\d* | (?:.*_)?(?:ids?|uu?id|guid|idx|index|hash|url|count|score|confidence|probability)
    | (?:.*_)?(?:date|time|timestamp|datetime|at|by|version|source|path|file|filename|line|row|turn|length)
    | (?:created|updated|modified)\w* | ts | no | nr | num | number | n | \# | key | weight | frequency | oov | ood
    | meta | metadata | context | notes? | remarks? | comments? | author | annotator | user | username
    | speaker | sender | channel | session | options | config | fold | set | dataset
    """,
    re.VERBOSE,
)
_LABEL_NAME = re.compile(r"(?:^|_)(?:intent|label|class|category|tag|target|topic|y)s?(?:_|$)")
_SLOT_NAME = re.compile(r"(?:^|_)(?:slots?|entity|entities|spans?|annotations?|ner|bio|iob)(?:_|$)")
_TIME_OR_ADDRESS = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{2,4}.*|https?://\S+|[\da-f-]{24,}|\d{9,}")
_FLAGS: dict[object, bool] = {0: False, 1: True, None: False, "": False}
_FLAGS |= {"0": False, "1": True, "0.0": False, "1.0": True, "false": False, "true": True}
_START_NAME = re.compile(r"start|begin|offset", re.IGNORECASE)
_LONGEST_NAME = 60
_DEEPEST_SPAN = 5


def is_empty(value: object) -> bool:
    return value is None or value in ("", [], {})


def flag_of(value: object) -> bool | None:
    """Whether a cell says yes or no, or `None` if it says something else."""
    if isinstance(value, list | dict):
        return None
    return _FLAGS.get(value.strip().lower() if isinstance(value, str) else value)


@lru_cache(maxsize=1024)
def is_metadata(key: str) -> bool:
    name = _snake_case(key)
    if key.startswith(META_PREFIX) or name in LANGUAGE_FIELDS:
        return True
    return bool(_METADATA.fullmatch(name)) and not _LABEL_NAME.match(name.removesuffix("_count").removesuffix("_score"))


@lru_cache(maxsize=256)
def without_metadata(keys: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(key for key in keys if not is_metadata(key))


def is_numbering(key: str, values: Sequence[object]) -> bool:
    """Whether a field has a new number, or a name with one, in each of some records."""
    written = [str(value) for value in values if isinstance(value, str | int)]
    are_numbered = all(re.fullmatch(r"[^\s\d]*\d\S*", value) for value in written)
    return are_numbered and 2 < len(set(written)) == len(values) and not _LABEL_NAME.search(_snake_case(key))


def may_hold_intents(key: str, value: object, text: str, *, has_slots: bool) -> bool:
    """In a record with no labels at all, anything may. Beside slots, only what looks like a name does."""
    if is_empty(value) or value == text or (isinstance(value, str) and _TIME_OR_ADDRESS.fullmatch(value)):
        return False
    if _LABEL_NAME.search(_snake_case(key)) and not (has_slots and isinstance(value, list)):
        return True
    if not has_slots:
        return not isinstance(value, float) or value.is_integer()
    is_name = isinstance(value, str) and len(value) <= _LONGEST_NAME and len(value.split()) <= 3
    return is_name and any(map(str.isalpha, str(value))) and parsed_cell(value) is value


def may_be_second_intent_field(key: str, value: object) -> bool:
    return is_intent_name(key) and not is_empty(value)


def may_hold_slots(key: str, value: object, text: str) -> bool:
    value = parsed_cell(value)
    if not value or value == text or isinstance(value, int | float):
        return False
    if isinstance(value, str):
        has_slot_name = _SLOT_NAME.search(_snake_case(key)) and flag_of(value) is None and not value.isdigit()
        return bool(has_slot_name) or _is_marked_copy(value, text) or _are_tags(value.split(), text)
    if _SLOT_NAME.search(_snake_case(key)) or (isinstance(value, list) and _are_tags(value, text)):
        return True
    return _holds_span(value, text)


def looks_like_slots(value: object) -> bool:
    """Whether a value has the form of spans, of tags or of a text with inline slots."""
    value = parsed_cell(value)
    if isinstance(value, str):
        return bool(markup_in(value, None)) or (is_tag_list(value.split()) and "B-" in value)
    return isinstance(value, list) and bool(value) and (is_tag_list(value) or keys_of(value[0]) is not None)


def unread_message(intent_keys: Sequence[str], slot_keys: Sequence[str]) -> str:
    sentences = []
    if intent_keys:
        sentences.append(
            f"No intents were read, but {_names(intent_keys)} may hold them. Name the field with `--intent-field`,"
            f" or pass `--intent-field {NO_FIELD}` if there are no intents."
        )
    if len(intent_keys) > 1:
        sentences.append("If each field is one intent, with 0 or 1, name them all, with commas between them.")
    if slot_keys:
        sentences.append(
            f"No slots were read, but {_names(slot_keys)} may hold them. Name the field with `--slots-field` or"
            f" `--tags-field`, or pass `--slots-field {NO_FIELD}` if there are no slots."
        )
    return " ".join(sentences)


def _names(keys: Sequence[str]) -> str:
    return listed([f"`{shortened(key, 40)}`" for key in keys], 8)


@lru_cache(maxsize=1024)
def _snake_case(key: str) -> str:
    return plain_name(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key))


def parsed_cell(value: Any) -> Any:
    """A cell, or a string in JSON, may itself hold a list or an object."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return cell_value(value)
    return value


def _is_marked_copy(written: str, text: str) -> bool:
    marked = read_marked(written, None)
    return isinstance(marked, Sample) and bool(marked.slots) and fold(marked.text).split() == fold(text).split()


def _are_tags(items: Sequence[object], text: str) -> bool:
    is_one_for_each_word = len(items) == len(text.split())
    if len(items) > 1 and all(type(item) is int for item in items):
        return is_one_for_each_word
    if not is_tag_list(items) or (outside := items.count("O")) == len(items):
        return False
    # In a Portuguese sentence, `O` is a word.
    return any(str(item).startswith(("B-", "I-")) for item in items) or (
        is_one_for_each_word and 2 * outside >= len(items)
    )


def _holds_span(value: Any, text: str, depth: int = 0) -> bool:
    """Whether a list or an object is a span, or has one inside it."""
    if depth == _DEEPEST_SPAN or not isinstance(value, list | dict):
        return False
    members = list(value.values()) if isinstance(value, dict) else value
    names = [member for member in members if isinstance(member, str) and member.strip() and member != text]
    numbers = [member for member in members if type(member) is int]
    says_start = isinstance(value, dict) and any(_START_NAME.search(key) for key in value)
    if len(numbers) > 1 and (says_start or (names and _are_offsets(numbers, text))):
        return True
    # A plain list of words is more likely keywords or other wordings.
    if (depth or isinstance(value, dict)) and any(sure_places(text, [BareValue("", name)])[0] for name in names):
        return True
    return any(_holds_span(member, text, depth + 1) for member in members)


def _are_offsets(numbers: Sequence[int], text: str) -> bool:
    """Whether two of the numbers are the start of a word and the end of one, or its last character."""
    tokens = tokenize(text)
    starts = {token.start for token in tokens}.intersection(numbers)
    ends = {end for token in tokens for end in (token.end, token.end - 1)}.intersection(numbers)
    return bool(starts and ends) and min(starts) < max(ends)
