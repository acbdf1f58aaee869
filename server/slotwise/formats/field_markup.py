"""Slots marked inside one field or cell: `[city : Oslo]`, `[Oslo](city)` or `{ city Oslo }`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import CannotEditError
from slotwise.syntax.line import Fault, LineColumns, SlotColumns, line_columns, parse_line
from slotwise.syntax.reprint import reprint_line


class Markup(ABC):
    @abstractmethod
    def read(self, written: str) -> Sample | Fault: ...

    @abstractmethod
    def columns(self, written: str) -> LineColumns: ...

    @abstractmethod
    def rewritten(self, written: str, old: Sample, new: Sample) -> str:
        """`written`, which holds `old`, made to hold the text and slots of `new`."""


class _Bracketed(Markup):
    """Markup with no escapes, which one pattern with the groups `label` and `text` describes."""

    _UNCLOSED = re.compile(r"\[[\w.-]+ : ")

    def __init__(self, pattern: str, spell: Callable[[Slot, str], str]) -> None:
        self.pattern, self._spell = re.compile(pattern), spell
        self._has_value = "value" in self.pattern.groupindex

    def read(self, written: str) -> Sample | Fault:
        text, slots, done = "", [], 0
        for found in self.pattern.finditer(written):
            text += written[done : found.start()]
            start, done = len(text), found.end()
            text += found["text"]
            slots.append(
                Slot(found["label"], start, len(text), None, None, found["value"] if self._has_value else None)
            )
        text += written[done:]
        if "[" in text and (
            stray := self._UNCLOSED.search(self.pattern.sub(lambda found: "_" * len(found[0]), written))
        ):
            return Fault("This slot has no `]` before the next `[` or the end.", *stray.span())
        return Sample(text, (), tuple(slots))

    def columns(self, written: str) -> LineColumns:
        starts: list[int] = []
        slots, done = [], 0
        for found in self.pattern.finditer(written):
            starts += [*range(done, found.start()), *range(*found.span("text"))]
            slots.append(SlotColumns(found.span(), found.span("label"), found.span("text")))
            done = found.end()
        starts += range(done, len(written))
        return LineColumns(starts, [start + 1 for start in starts], slots, [], (0, len(written)), (0, len(written)))

    def rewritten(self, written: str, old: Sample, new: Sample) -> str:
        matches = zip(old.slots, self.pattern.finditer(written), strict=True)
        known = {(old.slot_text(slot), *slot[1:]): found for slot, found in matches}
        parts, done = [], 0
        for slot in new.slots:
            parts.append(new.text[done : slot.start])
            if found := known.get((new.slot_text(slot), *slot[1:])):
                parts += (
                    written[found.start() : found.start("label")],
                    slot.label,
                    written[found.end("label") : found.end()],
                )
            else:
                parts.append(self._spell(slot, new.slot_text(slot)))
            done = slot.end
        return "".join(parts) + new.text[done:]


class _Braces(Markup):
    """The `.nlu` format's own."""

    pattern = re.compile(r"\{ [^\W\d][\w./-]*[ (]")

    def read(self, written: str) -> Sample | Fault:
        parsed = None if "\n" in written else parse_line(written)
        if parsed is None or (isinstance(parsed, Sample) and parsed.intents):
            return Fault("With slots in braces, write a line break as `\\n`, and escape `->` and a first `#`.", 0, 1)
        return parsed

    def columns(self, written: str) -> LineColumns:
        return line_columns(written)

    def rewritten(self, written: str, old: Sample, new: Sample) -> str:
        return reprint_line(written, old._replace(intents=()), new._replace(intents=()))


def _label_first(slot: Slot, text: str) -> str:
    return f"[{slot.label} : {text}]"


def _text_first(slot: Slot, text: str) -> str:
    return f"[{text}]({slot.label})" if slot.value is None else f"[{text}]({slot.label}:{slot.value})"


_LABEL = r"(?P<label>[^\s\[\]:]++(?: [^\s\[\]:]++)*+)"
LABEL_FIRST = _Bracketed(rf"\[ *+{_LABEL} ++: (?P<text>[^\[\]]*+)\]", _label_first)
_LOOSE_LABEL_FIRST = _Bracketed(rf"\[ *+{_LABEL} *+: ?(?P<text>[^\[\]]*+)\]", _label_first)
# A Markdown link, whose target has `://`, is text.
_TEXT_FIRST = _Bracketed(r"\[(?P<text>[^\[\]]++)\]\((?P<label>[\w.-]++)(?::(?!//)(?P<value>[^()]++))?\)", _text_first)
_BRACES = _Braces()


def markup_in(written: str, *, expected: bool = False) -> Markup | None:
    """The markup that a field uses. Only where some is `expected` is `[note: x]` a slot."""
    if "](" in written and _TEXT_FIRST.pattern.search(written):
        return _TEXT_FIRST
    if "[" in written and (expected or " : " in written):
        return _LOOSE_LABEL_FIRST if expected else LABEL_FIRST
    return _BRACES if "{" in written and _BRACES.pattern.search(written) else None


def read_marked(written: str, *, expected: bool = False) -> Sample | Fault:
    markup = markup_in(written, expected=expected)
    return markup.read(written) if markup else Sample(written)


def remarked(written: str, old: Sample, new: Sample, usual: Markup, *, expected: bool = False) -> str:
    """A field with another text or other slots, in its own markup or else in the `usual` one."""
    markup = markup_in(written, expected=expected) or usual
    result = markup.rewritten(written, old, new) if new.slots else new.text
    if read_marked(result, expected=expected) != new._replace(intents=()):
        raise CannotEditError("inline markup has no way to write these slots or this text")
    return result
