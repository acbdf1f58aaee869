"""Words with one tag each, as BIO columns, `seq.out` files and token lists keep slots."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import cut_word, pieces
from slotwise.formats.base import CannotEditError, ProblemRule
from slotwise.formats.joined_intents import fit_intents
from slotwise.text.wording import counted, shortened

_OUTSIDE_MARK = re.compile(r"0|[-_*.]+|x|n|n/?a|nan|nil|no|none|null|out|outside|other|o[-_]o", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+(?:\.0)?")
_PREFIX_ALONE = re.compile(r"[BIESLUM][-_]?", re.IGNORECASE)
_OTHER_NOTATION = re.compile(r"[BIES][^\w\s].+|.+[\W_][BIES]|\(.+|.*\*\)?", re.IGNORECASE)
_NO_LABEL = re.compile(r"[BI]-.+|[BI][-_]?|[\W_]*|-?\d+(?:\.0)?")
_HOW_TO_WRITE = "A tag is `O`, or a label with a prefix such as `B-`."

NUMBERED = (
    "The tags are numbers, and the file does not say which labels they stand for."
    " Replace the numbers by their names, such as `O` and `B-city`."
)

OUTSIDE = frozenset({"O", "o"})

_PREFIXED = re.compile(r"([BIESLUM][-_])(?!.+[|+][BI]-)(.+)", re.IGNORECASE | re.ASCII)
_MOST_TOKENS_IN_WORD = 4
_CONTINUES = frozenset("IMEL")
_CLOSES = frozenset("ELSU")

Span = tuple[str, int, int]  # A label, its first word, and the word after its last.


class Scheme(NamedTuple):
    """The prefix of a word's tag, by the word's place in its slot."""

    first: str = "B-"
    inner: str = "I-"
    last: str = "I-"
    only: str = "B-"
    outside: str = "O"  # The whole tag of a word in no slot. `O` is always read as that too.
    fault: str = ""  # Why none of the file's tags can be read.

    def is_outside(self, tag: str) -> bool:
        return tag in OUTSIDE or tag == self.outside

    @property
    def marks_starts(self) -> bool:
        return self.first != self.inner

    @property
    def marks_ends(self) -> bool:
        return self.last != self.inner


IOB2 = Scheme()


class TagFault(NamedTuple):
    rule: ProblemRule
    message: str
    word: int
    repair: str | None = None  # The tag that the word should have.
    safe: bool = False

    @property
    def is_guess(self) -> bool:
        """After another slot, a stray `I-` may have the wrong label just as well as the wrong prefix."""
        return self.rule == "tag-sequence" and not self.safe

    @property
    def title(self) -> str:
        return f"Change it to `{self.repair}`"


class Words(NamedTuple):
    """A text as words, which need not have spaces between them."""

    text: str
    words: Sequence[str]
    starts: Sequence[int]

    @classmethod
    def joined(cls, words: Sequence[str]) -> "Words":
        starts, at = [], 0
        for word in words:
            starts.append(at)
            at += len(word) + 1
        return cls(" ".join(words), words, starts)

    @classmethod
    def within(cls, text: str, words: Sequence[str]) -> "Words | None":
        """The words where they stand in a text, if it holds them and nothing else."""
        starts, at = [], 0
        for word in words:
            start = text.find(word, at)
            if start < 0 or text[at:start].strip():
                return None
            starts.append(start)
            at = start + len(word)
        return None if text[at:].strip() else cls(text, words, starts)

    def end(self, word: int) -> int:
        return self.starts[word] + len(self.words[word])

    def slots(self, spans: Iterable[Span]) -> tuple[Slot, ...]:
        starts, words = self.starts, self.words
        return tuple([Slot(label, starts[first], starts[end - 1] + len(words[end - 1])) for label, first, end in spans])

    def covered(self, slot: Slot) -> range:
        return range(bisect_left(self.starts, slot.start), bisect_left(self.starts, slot.end))

    def find(self, offset: int) -> tuple[int, int]:
        """The word at or before an offset of the text, and the offset in that word."""
        word = max(bisect_right(self.starts, offset) - 1, 0)
        return word, min(max(offset - self.starts[word], 0), len(self.words[word]))


@lru_cache(maxsize=4096)
def _parts(tag: str) -> tuple[str, str]:
    """The prefix's letter in upper case, or nothing, and the label."""
    found = _PREFIXED.fullmatch(tag)
    return (found[1][0].upper(), found[2]) if found else ("", tag)


def is_tag(cell: str) -> bool:
    return cell in OUTSIDE or bool(_parts(cell)[0])


def are_single_words(cells: Sequence[str]) -> bool:
    """Whether nearly all cells hold one word, and most have letters. A sentence in Chinese is not one word."""
    single = [cell for cell in cells if " " not in cell and len(cut_word(cell)) <= _MOST_TOKENS_IN_WORD]
    return 10 * len(single) > 8 * len(cells) and 2 * sum(any(map(str.isalpha, cell)) for cell in single) > len(cells)


def scheme_of(rows: Iterable[Sequence[str]]) -> Scheme:
    """The scheme that most of some rows of tags follow."""
    rows = list(rows)
    counts = Counter(tag for tags in rows for tag in tags if tag)
    unprefixed = Counter({tag: count for tag, count in counts.items() if not is_tag(tag)})
    prefixed = sum(count for tag, count in counts.items() if _parts(tag)[0])
    outside = _outside_mark(unprefixed, prefixed) if OUTSIDE.isdisjoint(counts) else "O"
    del unprefixed[outside]
    if unprefixed.total() > max(1, prefixed) and not all(map(_PREFIX_ALONE.fullmatch, unprefixed)):
        has_outside = outside in counts or not OUTSIDE.isdisjoint(counts)
        if fault := _why_unreadable(unprefixed, has_outside=has_outside):
            return Scheme("", "", "", "", outside, fault)
        if sum(count for tag, count in unprefixed.items() if _is_label(tag)) > prefixed:
            return Scheme("", "", "", "", outside)
    return _prefixed_scheme(rows, outside)


def _prefixed_scheme(rows: Iterable[Sequence[str]], outside: str) -> Scheme:
    letters, openers, joiners = Counter[str](), Counter[str](), Counter[str]()
    for tags in rows:
        before = ""
        for tag in tags:
            letter, label = _parts(tag)
            if letter:
                letters[letter] += 1
                joiners[tag[1]] += 1
                openers[letter] += label != before
            before = label if letter else ""
    # One stray tag is a mistake, not a scheme.
    closers = sum(letters[letter] for letter in _CLOSES)
    if 2 * closers > max(openers.total(), 1):
        last, only = "LU" if letters["L"] + letters["U"] > letters["E"] + letters["S"] else "ES"
        prefixes = "B" + ("M" if letters["M"] > letters["I"] else "I") + last + only
    else:
        prefixes = "IIII" if openers["I"] > max(1, 4 * openers["B"]) else "BIIB"
    joiner = "_" if joiners["_"] > joiners["-"] else "-"
    first, inner, last, only = (letter + joiner for letter in prefixes)
    return Scheme(first, inner, last, only, outside)


def read_tags(tags: Sequence[str], scheme: Scheme) -> tuple[list[Span] | None, Sequence[TagFault]]:
    """The spans that tags mark, as conlleval reads them. There are none if a tag cannot be read."""
    if scheme.fault and tags:
        return None, [TagFault("syntax-error", scheme.fault, 0)]
    spans: list[Span] = []
    prefixed, irregular, outside = bool(scheme.first), scheme.marks_ends, scheme.outside
    open_label, open_end = "", -1
    for word, tag in enumerate(tags):
        if tag in OUTSIDE or tag == outside:
            continue
        letter, label = _parts(tag) if prefixed else ("I" if _is_label(tag) else "", tag)
        if not letter:
            return None, [TagFault("syntax-error", _why_no_tag(tag), word, outside if tag == "0" else None)]
        if letter not in _CONTINUES:
            spans.append((label, word, word + 1))
        elif open_end == word and open_label == label:
            spans[-1] = (label, spans[-1][1], word + 1)
        else:
            spans.append((label, word, word + 1))
            irregular = True
        open_label, open_end = label, -1 if letter in _CLOSES else word + 1
    return spans, _sequence_faults(tags, spans, scheme) if irregular and scheme.marks_starts else ()


def _sequence_faults(tags: Sequence[str], spans: Sequence[Span], scheme: Scheme) -> list[TagFault]:
    proper = write_tags(spans, len(tags), scheme)
    faults = []
    for label, first, end in spans:
        if _parts(tags[first])[0] in _CONTINUES:
            # After another slot, the label may be what is wrong, not the prefix.
            alone = not first or scheme.is_outside(tags[first - 1])
            cause = "nothing starts one before it" if alone else f"the tag before it is `{tags[first - 1]}`"
            message = f"`{tags[first]}` continues a slot, but {cause}. A slot starts with `{scheme.first}{label}`."
            faults.append(TagFault("tag-sequence", message, first, proper[first], alone))
        elif scheme.marks_ends and _parts(tags[end - 1])[0] not in _CLOSES:
            message = f"`{tags[end - 1]}` does not end its slot, and no `{scheme.last}{label}` follows it."
            alone = end == len(tags) or scheme.is_outside(tags[end])
            faults.append(TagFault("tag-sequence", message, end - 1, proper[end - 1], alone))
    return faults


def count_fault(words: int, tags: list[str]) -> tuple[str, str, list[str]]:
    """A message, the title of a repair, and its tags. With a slot there are none: its place would be a guess."""
    message = f"The sample has {counted(words, 'word')} but {counted(len(tags), 'tag')}."
    title = "Add `O` tags at the end" if words > len(tags) else "Remove the last `O` tags"
    return message, title, (tags + ["O"] * words)[:words] if OUTSIDE.issuperset(tags) else []


def write_tags(spans: Iterable[Span], length: int, scheme: Scheme = IOB2) -> list[str]:
    tags = [scheme.outside] * length
    before = ("", -1)
    for label, first, end in spans:
        tags[first:end] = [scheme.inner + label] * (end - first)
        tags[end - 1] = scheme.last + label
        tags[first] = (scheme.only if end == first + 1 else scheme.first) + label
        if before == (label, first) and scheme.first and not scheme.marks_starts:
            tags[first] = "B" + tags[first][1:]
        before = (label, end)
    return tags


def tagged(sample: Sample) -> tuple[list[str], list[Span]]:
    """A sample's words, cut at slot edges, and the spans of its slots that have words."""
    words: list[str] = []
    spans = []
    for number, (start, end) in enumerate(pieces(sample)):
        first = len(words)
        words += sample.text[start:end].split()
        if number % 2 and len(words) > first:
            spans.append((sample.slots[number // 2].label, first, len(words)))
    return words, spans


def retagged(old: Words, tags: Sequence[str], new: Sample, scheme: Scheme) -> tuple[Sequence[str], list[str]]:
    """The words and tags of `new`, spelled as in `old` and `tags` wherever that reads the same."""
    words = old.words
    spans = [(slot.label, (covered := old.covered(slot)).start, covered.stop) for slot in new.slots]
    if old.text != new.text or any(first == end for _, first, end in spans) or old.slots(spans) != new.slots:
        words, spans = tagged(new)
        if (placed := Words.within(new.text, words)) is None or placed.slots(spans) != new.slots:
            raise CannotEditError("a tag cannot keep a slot's attributes, or white space at the slot's edge")
    fresh = write_tags(spans, len(words), scheme)
    if read_tags(fresh, scheme)[0] != spans:
        raise CannotEditError("tags with no prefix cannot tell these slots apart")
    if words is not old.words:
        return words, fresh
    kept = [
        before if scheme.is_outside(before) and scheme.is_outside(after) else after
        for before, after in zip(tags, fresh, strict=True)
    ]
    old_labels = {(first, end): label for label, first, end in read_tags(tags, scheme)[0] or ()}
    for label, first, end in spans:
        if old_label := old_labels.get((first, end)):
            kept[first:end] = [tag.removesuffix(old_label) + label for tag in tags[first:end]]
    return words, kept if read_tags(kept, scheme)[0] == spans else fresh


def require_spaced(words: Sequence[str], text: str) -> None:
    """For files that keep only the words of a text."""
    if " ".join(words) != text:
        raise CannotEditError("this format keeps only whole words, with one space between them")


def require_unspaced(tags: Iterable[str]) -> None:
    """For files in which white space ends a tag."""
    if any(len(tag.split()) != 1 for tag in tags):
        raise CannotEditError("a tag cannot hold white space")


def fit_to_words(sample: Sample) -> Sample:
    """The nearest sample that a file of words, tags and joined intents holds."""
    # A word that starts with a byte-order mark would lose it, and each slot edge starts a word.
    parts = (sample.text[start:end] for start, end in pieces(sample))
    text = "".join(
        re.sub(r"(?:\0|(?<!\S)\ufeff)[\0\ufeff]*", lambda found: " " * len(found[0]), part) for part in parts
    )
    words, spans = tagged(sample.replace(text=text))
    joined = Words.joined(words)
    slots = joined.slots((re.sub(r"[\s\0]", "_", label), first, end) for label, first, end in spans)
    return sample.replace(text=joined.text, intents=fit_intents(sample.intents), slots=slots)


def _outside_mark(unprefixed: Counter[str], prefixed: int) -> str:
    """What stands for `O` in a file that has none. `prefixed` is how many of its tags have a prefix."""
    others = Counter({tag: count for tag, count in unprefixed.items() if not _PREFIX_ALONE.fullmatch(tag)})
    if not others or (not prefixed and all(map(_NUMBER.fullmatch, others)) and set(others) != {"0"}):
        return "O"
    tag, count = others.most_common(1)[0]
    is_only_one = prefixed > others.total() - count and count > 1 and 4 * count > prefixed
    return tag if is_only_one or _OUTSIDE_MARK.fullmatch(tag) else "O"


def _why_unreadable(unprefixed: Counter[str], *, has_outside: bool) -> str:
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


def _has_twin(tag: str, tags: Counter[str]) -> bool:
    """As `BPER` has `IPER`, and `PER-B` has `PER-I`."""
    return len(tag) > 2 and ((tag[0] == "B" and "I" + tag[1:] in tags) or (tag[-1] == "B" and tag[:-1] + "I" in tags))


def may_be_tag(cell: str) -> bool:
    """Whether a cell with no prefix is more likely a tag of some kind than a word or a name."""
    return any(pattern.fullmatch(cell) for pattern in (_NUMBER, _PREFIX_ALONE, _OTHER_NOTATION))


@lru_cache(maxsize=4096)
def _is_label(tag: str) -> bool:
    """In a file whose tags have no prefix."""
    return not _NO_LABEL.fullmatch(tag)


def _why_no_tag(tag: str) -> str:
    shown = shortened(tag, 40)
    if not tag:
        return f"The word has no tag. {_HOW_TO_WRITE}"
    if _PREFIX_ALONE.fullmatch(tag):
        return f"`{shown}` is a prefix with no label. Write the slot's label after it, as in `{tag[0]}-city`."
    if re.search(r".[|+][BI]-", tag):
        return f"`{shown}` is several tags, but a word can be in one slot only. Keep one of them."
    if re.match(r"[BI]-.", tag):
        return f"`{shown}` has a prefix, but the file's first tags have none. Write all tags in the same way."
    return f"`{shown}` is not a tag. {_HOW_TO_WRITE}"
