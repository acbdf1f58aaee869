"""Slots marked inside one field or cell: `[city : Oslo]`, `[Oslo](city)` or `{ city Oslo }`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.base import CannotEditError
from slotwise.formats.rasa.markup import print_markup, read_markup
from slotwise.syntax.line import Fault, LineColumns, MarkupColumns, line_columns, parse_line
from slotwise.syntax.printer import print_line, reprint_line

# Spreadsheets and word processors put no-break spaces around a colon.
_SPACE = "[ \xa0\u2000-\u200a\u202f\u3000]"


class Markup(ABC):
    sign: re.Pattern[str]  # What shows that a field uses it.
    hint: re.Pattern[str]  # What could be plain text too, and counts only in a file that uses it.
    fewest_hints = 1

    @abstractmethod
    def read(self, written: str) -> Sample | Fault: ...

    @abstractmethod
    def columns(self, written: str) -> LineColumns: ...

    @abstractmethod
    def rewritten(self, written: str, old: Sample, new: Sample) -> str:
        """`written`, which holds `old`, made to hold the text and slots of `new`."""


class _LabelFirst(Markup):
    """As in MASSIVE, SLURP and HWU. It has no escapes and no attributes."""

    _LABEL = r"(?!\d+:)[^\s\[\]:]++(?: [^\s\[\]:]++)*+"
    sign = re.compile(rf"\[{_LABEL}{_SPACE}++:{_SPACE}")
    hint = re.compile(rf"\[{_SPACE}*+(?P<label>{_LABEL}){_SPACE}*+:(?!//){_SPACE}?(?P<text>[^\[\]]*+)\]")
    fewest_hints = 2

    def read(self, written: str) -> Sample | Fault:
        text, slots, done = "", [], 0
        for found in self.hint.finditer(written):
            text += written[done : found.start()]
            start, done = len(text), found.end()
            text += found["text"]
            slots.append(Slot(found["label"], start, len(text)))
        text += written[done:]
        if "[" in text:
            rest = self.hint.sub(lambda found: "]" * len(found[0]), written)
            if stray := self.sign.search(rest):
                return Fault("This slot has no `]` before the next `[` or the end.", *stray.span())
        return Sample(text, (), tuple(slots))

    def columns(self, written: str) -> LineColumns:
        slots = [MarkupColumns(at.span(), at.span("label"), at.span("text")) for at in self.hint.finditer(written)]
        return _columns(written, slots)

    def rewritten(self, written: str, old: Sample, new: Sample) -> str:
        matches = zip(old.slots, self.hint.finditer(written), strict=False)
        known = {(slot.start, slot.end): found for slot, found in matches}
        parts, done = [], 0
        for slot in new.slots:
            opening, colon = "[", " : "
            if found := known.get((slot.start, slot.end)):
                opening = written[found.start() : found.start("label")]
                colon = written[found.end("label") : found.start("text")]
            parts.append(f"{new.text[done : slot.start]}{opening}{slot.label}{colon}{new.slot_text(slot)}]")
            done = slot.end
        return "".join(parts) + new.text[done:]


class _TextFirst(Markup):
    """Rasa's."""

    # A Markdown link, whose target has `://`, is text.
    sign = hint = re.compile(r'\](?:\([\w.-]++(?::(?!//)[^()]++)?\)|\{\s*"(?:entity|role|group|value)")')

    def read(self, written: str) -> Sample | Fault:
        text, slots, marks = read_markup(written)
        if unlabelled := next((mark for mark in marks if mark.tail.label is None or mark.tail.further), None):
            return Fault(unlabelled.tail.fault or "This markup must name one slot.", unlabelled.start, unlabelled.end)
        return Sample(text, (), slots)

    def columns(self, written: str) -> LineColumns:
        slots = []
        for mark in read_markup(written).marks:
            label = (mark.tail_start + mark.tail.label_at[0], mark.tail_start + mark.tail.label_at[1])
            slots.append(MarkupColumns((mark.start, mark.end), label, (mark.start + 1, mark.tail_start - 1)))
        return _columns(written, slots)

    def rewritten(self, written: str, old: Sample, new: Sample) -> str:
        tails = {slot.start: mark.tail for slot, mark in zip(old.slots, read_markup(written).marks, strict=False)}
        return print_markup(new.text, new.slots, [tails.get(slot.start) for slot in new.slots])


class _Braces(Markup):
    """The `.nlu` format's own."""

    sign = re.compile(rf"\{{{_SPACE}(?:[A-Z]{{2,}}|[^\W_]++[_.][\w.]++)(?:{_SPACE}|\()")
    hint = re.compile(rf"\{{{_SPACE}[^\W\d][\w./-]*+(?:{_SPACE}|\()")

    def read(self, written: str) -> Sample | Fault:
        parsed = None if "\n" in written else parse_line(written)
        if parsed is None or (isinstance(parsed, Sample) and parsed.intents):
            return Fault("With slots in braces, write a line break as `\\n`, and escape `->` and a first `#`.", 0, 1)
        return parsed

    def columns(self, written: str) -> LineColumns:
        return line_columns(written)

    def rewritten(self, written: str, old: Sample, new: Sample) -> str:
        old, new = old.replace(intents=()), new.replace(intents=())
        kept = reprint_line(written, old, new) if parse_line(written) == old else ""
        return kept if self.hint.search(kept) else print_line(new)


def _columns(written: str, slots: list[MarkupColumns]) -> LineColumns:
    """For markup with no escapes."""
    starts: list[int] = []
    done = 0
    for slot in slots:
        starts += [*range(done, slot.whole[0]), *range(*slot.value)]
        done = slot.whole[1]
    starts += range(done, len(written))
    return LineColumns(starts, [start + 1 for start in starts], slots, [], (0, len(written)), (0, len(written)))


LABEL_FIRST = _LabelFirst()
_MARKUPS: tuple[Markup, ...] = (_TextFirst(), _Braces(), LABEL_FIRST)


def usual_markup(fields: Sequence[str]) -> Markup | None:
    """The markup that a fair share of some fields use."""
    counts = {markup: sum(1 for _ in filter(markup.hint.search, fields)) for markup in _MARKUPS}
    markup = max(_MARKUPS, key=counts.__getitem__)
    return markup if counts[markup] >= max(markup.fewest_hints, len(fields) / 10) else None


def markup_in(written: str, usual: Markup | None) -> Markup | None:
    if "[" not in written and "{" not in written:
        return None
    if usual and usual.hint.search(written):
        return usual
    return next((markup for markup in _MARKUPS if markup.sign.search(written)), None)


def doubtful_markup(written: str) -> tuple[int, int] | None:
    """Where a text that is read as plain has something that looks like a slot."""
    if "[" not in written and "{" not in written:
        return None
    return next((found.span() for markup in _MARKUPS if (found := markup.hint.search(written))), None)


def read_marked(written: str, usual: Markup | None) -> Sample | Fault:
    markup = markup_in(written, usual)
    return markup.read(written) if markup else Sample(written)


def remarked(written: str, old: Sample, new: Sample, usual: Markup | None) -> str:
    """A field with another text or other slots, in its own markup or else in the usual one."""
    markup = markup_in(written, usual) or usual or LABEL_FIRST
    result = markup.rewritten(written, old, new) if new.slots else new.text
    if read_marked(result, usual) != new.replace(intents=()):
        raise CannotEditError("inline markup has no way to write these slots or this text")
    return result
