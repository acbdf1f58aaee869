"""A sample's tokens with BIO labels that can be set one at a time."""

from collections.abc import Callable, Iterable

from slotwise.corpus.arrays import Vocabulary
from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import fold, pieces, tokenize
from slotwise.errors import SlotwiseError
from slotwise.formats.tagged.tags import IOB2, read_tags, write_tags


class Label(str):
    """`o`, `b-city` or `i-city`. It equals the same in any case."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and fold(self) == fold(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


class AnnotatedToken:
    """`token` is folded, as queries compare it. `text` is as written, from `start` to `end`."""

    def __init__(self, tagging: "Tagging", position: int) -> None:
        self._tagging, self._position = tagging, position
        self.token, self.start, self.end = tagging.tokens[position]
        self.text = tagging.sample.text[self.start : self.end]

    @property
    def label(self) -> str:
        """The BIO label in lower case: `o`, `b-city`, `i-city`."""
        return Label(fold(self._tagging.tags[self._position]))

    @property
    def slot(self) -> str | None:
        """The slot's label as the corpus spells it."""
        return self._tagging.tags[self._position][2:] or None

    def set_label(self, prefix: str, slot: str | None = None) -> None:
        """`set_label("b", "city")`, `set_label("i", "city")` or `set_label("o")`; also `set_label("B-city")`."""
        tag = prefix if slot is None or prefix.upper() == "O" else f"{prefix}-{slot}"
        if tag.upper() != "O" and not (tag[:2].upper() in ("B-", "I-") and tag[2:]):
            raise SlotwiseError(f"`{tag}` is not a label. Give `b` or `i` and a slot, or `o` alone.")
        self._tagging.set(self._position, tag[:2].upper(), tag[2:])

    def __repr__(self) -> str:
        return f"AnnotatedToken({self.text!r}, {self.label!r})"


class Tagging:
    """The tags of one sample. Each change goes straight to `write`, so that none can be forgotten."""

    def __init__(self, read: Callable[[], Sample], write: Callable[[Sample], None], labels: Iterable[str]) -> None:
        self._read, self._write, self._labels = read, write, labels
        self.sample = self._original = read()
        cut = [tokenize(self.sample.text, start, end) for start, end in pieces(self.sample)]
        self.tokens = [token for piece in cut for token in piece]
        self._slots: dict[tuple[str, int, int], Slot] = {}  # By label and range of tokens.
        done = 0
        for slot, before, inside in zip(self.sample.slots, cut[::2], cut[1::2], strict=False):
            done += len(before) + len(inside)
            if inside:
                self._slots[slot.label, done - len(inside), done] = slot
        self.tags = write_tags(self._slots, len(self.tokens))

    def annotated(self) -> list[AnnotatedToken]:
        return [AnnotatedToken(self, position) for position in range(len(self.tokens))]

    def set(self, position: int, prefix: str, label: str) -> None:
        if self._read() != self.sample:
            raise SlotwiseError("The sample has changed since these tokens were read. Read `annotated_tokens` again.")
        self.tags[position] = prefix + self._spelling(label)
        sample = self._original.with_slots(slot for slot in self._original.slots if slot not in self._slots.values())
        # Labels go by number, since a tag cannot spell every name.
        names = Vocabulary[str]()
        numbered = [tag if tag == "O" else f"{tag[:2]}{names[tag[2:]]}" for tag in self.tags]
        for number, first, end in read_tags(numbered, IOB2)[0] or ():
            span = names.by_id[int(number)], first, end
            slot = self._slots.get(span) or self._moved(*span)
            sample = sample.relabelled(slot.start, slot.end, [slot])
        self.sample = sample
        self._write(sample)

    def _spelling(self, label: str) -> str:
        known = [*(slot.label for slot in self.sample.slots), *self._labels]
        return label if label in known else next((name for name in known if fold(name) == fold(label)), label)

    def _moved(self, label: str, first: int, end: int) -> Slot:
        """A slot whose edge has moved keeps its attributes."""
        start, stop = self.tokens[first].start, self.tokens[end - 1].end
        before = (old for old in self._original.slots if old.label == label and old.start < stop and start < old.end)
        return next(before, Slot(label, start, stop))._replace(start=start, end=stop)
