"""What a tag with no prefix such as `B-` is: a label, a mark for words outside slots, or unreadable."""

import re
from collections import Counter
from functools import lru_cache

from slotwise.text.wording import shortened

_OUTSIDE_MARK = re.compile(r"0|[-_*.]+|x|n|n/?a|nan|nil|no|none|null|out|outside|other|o[-_]o", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+(?:\.0)?")
_PREFIX_ALONE = re.compile(r"[BIESLUM][-_]?", re.IGNORECASE)
_OTHER_NOTATION = re.compile(r"[BIES][^\w\s].+|.+[\W_][BIES]|\(.+|.*\*\)?", re.IGNORECASE)
_NO_LABEL = re.compile(r"[BI]-.+|[BI][-_]?|[\W_]*|-?\d+(?:\.0)?")
_HOW_TO_WRITE = "A tag is `O`, or a label with a prefix such as `B-`."


def outside_mark(unprefixed: Counter[str], prefixed: int) -> str:
    """What stands for `O` in a file that has none. `prefixed` is how many of its tags have a prefix."""
    others = Counter({tag: count for tag, count in unprefixed.items() if not _PREFIX_ALONE.fullmatch(tag)})
    if not others or (not prefixed and all(map(_NUMBER.fullmatch, others)) and set(others) != {"0"}):
        return "O"
    tag, count = others.most_common(1)[0]
    is_only_one = prefixed > others.total() - count and count > 1 and 4 * count > prefixed
    return tag if is_only_one or _OUTSIDE_MARK.fullmatch(tag) else "O"


def why_unreadable(unprefixed: Counter[str], *, has_outside: bool) -> str:
    """Why tags that mostly have no prefix are not plain labels either. Empty if they are."""
    tag, count = unprefixed.most_common(1)[0]
    if all(map(_NUMBER.fullmatch, unprefixed)):
        return "" if has_outside and set(unprefixed) == {"0"} else NUMBERED
    marked = [name for name in unprefixed if _OTHER_NOTATION.fullmatch(name) or _has_twin(name, unprefixed)]
    if 2 * sum(unprefixed[name] for name in marked) > unprefixed.total() or any(
        _has_twin(name, unprefixed) for name in marked
    ):
        return f"Tags such as `{shortened(marked[0], 40)}` mark slots in a way that cannot be read. {_HOW_TO_WRITE}"
    if not has_outside and len(unprefixed) > 1 and 2 * count > unprefixed.total():
        shown = shortened(tag, 40)
        return f"No word has the tag `O`, and most have `{shown}`. If that means no slot, replace it by `O`."
    return ""


NUMBERED = (
    "The tags are numbers, and the file does not say which labels they stand for."
    " Replace the numbers by their names, such as `O` and `B-city`."
)


def _has_twin(tag: str, tags: Counter[str]) -> bool:
    """As `BPER` has `IPER`, and `PER-B` has `PER-I`."""
    return len(tag) > 2 and ((tag[0] == "B" and "I" + tag[1:] in tags) or (tag[-1] == "B" and tag[:-1] + "I" in tags))


def may_be_tag(cell: str) -> bool:
    """Whether a cell with no prefix is more likely a tag of some kind than a word or a name."""
    return any(pattern.fullmatch(cell) for pattern in (_NUMBER, _PREFIX_ALONE, _OTHER_NOTATION))


@lru_cache(maxsize=4096)
def is_label(tag: str) -> bool:
    """In a file whose tags have no prefix."""
    return not _NO_LABEL.fullmatch(tag)


def is_prefix_alone(tag: str) -> bool:
    return bool(_PREFIX_ALONE.fullmatch(tag))


def why_no_tag(tag: str) -> str:
    shown = shortened(tag, 40)
    if not tag:
        return f"The word has no tag. {_HOW_TO_WRITE}"
    if is_prefix_alone(tag):
        return f"`{shown}` is a prefix with no label. Write the slot's label after it, as in `{tag[0]}-city`."
    if re.search(r".[|+][BI]-", tag):
        return f"`{shown}` is several tags, but a word can be in one slot only. Keep one of them."
    if re.match(r"[BI]-.", tag):
        return f"`{shown}` has a prefix, but the file's first tags have none. Write all tags in the same way."
    return f"`{shown}` is not a tag. {_HOW_TO_WRITE}"
