"""Markup that Rasa does not read as its author meant, mostly with no warning."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from slotwise.corpus.sample import Slot
from slotwise.formats.base import ProblemRule
from slotwise.formats.rasa.markup import KEYS, Mark, MarkedText, Tail, print_tail, read_markup, read_tail
from slotwise.formats.rasa.yaml_text import Patch, patched
from slotwise.text.wording import did_you_mean, shortened

_LABEL = r"[^\W\d][\w./-]*+"
_WORDS = r"\[[^\[\]]++\]"
_PADDING = " \t\"'“”‘’"
_STRAIGHT_QUOTES = str.maketrans("'“”‘’", '"' * 5)

# Near misses that Rasa keeps as text: the pattern, the cause, the fix's title and its template.
_NEAR_MISSES = (
    (
        rf'({_WORDS})\s++(\({_LABEL}(?::[^()]++)?\)|\{{\s*"[^{{}}]++\}})',
        "a space follows the `]`",
        "Remove the space",
        r"\1\2",
    ),
    (rf"({_WORDS})[(（]({_LABEL})[)）]", "a parenthesis is full-width", "Use `( )`", r"\1(\2)"),
    (rf"({_WORDS})\(({_LABEL}):\)", "no value follows the `:`", "Remove the `:`", r"\1(\2)"),
    (rf"{_WORDS}(?:\(\)|\{{\}}|\(:[^()]*+\))", "it has no label", "", ""),
    (rf"({_WORDS}\({_LABEL}(?<![./-]))[\]}}]?", "its `(` is not closed", "Close the label", r"\1)"),
    (rf'({_WORDS}\{{(?:\s*"\w+"\s*:\s*"[^"]*+",?)++)', "its `{` is not closed", "Close the object", r"\1}"),
    (rf"{_WORDS}[({{]\S*+", "its label is not closed", "", ""),
    (r"\[\](?:\([^()]++\)|\{[^{}]++\})", "it has no words", "", ""),
    (rf"(?<![\w\]])\(([^()\[\]]++)\)\[({_LABEL})\]", "the brackets are swapped", "Swap the brackets", r"[\1](\2)"),
    (rf"\](?:\({_LABEL}\)|\{{\s*\"[^{{}}]++\}})", "no `[` opens it", "", ""),
    (rf"(\[[^\[\]()]++)(?<!\s)(\({_LABEL}\))(?![^\[]*\])", "its `[` is not closed", "Close the words", r"\1]\2"),
)


class Misreading(NamedTuple):
    message: str
    start: int
    end: int
    fix_title: str = ""
    patch: Patch | None = None
    rule: ProblemRule = "misread-markup"


def misreadings(example: str, markup: MarkedText) -> list[Misreading]:
    found = []
    for mark in markup.marks:
        if "[" in mark.text or not _is_sound(mark.tail):
            found.append(_of_mark(example, mark))
    if not found and ("[" in markup.text or "]" in markup.text):
        edges = [0, *(edge for mark in markup.marks for edge in (mark.start, mark.end)), len(example)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            found += _near_misses(example, start, end)
    return found


def is_guess(example: str, patch: Patch, has_label: Callable[[str], bool]) -> bool:
    """Whether a fix turns a word into a label that nothing else has, as in `[large] (optional)`."""
    before, after = read_markup(example), read_markup(patched(example, [patch]))
    made = {mark.tail.label or "" for mark in after.labelled if mark.tail.written[0] == "("}
    return before.text != after.text and not all(map(has_label, made - {slot.label for slot in before.slots}))


@lru_cache(maxsize=4096)
def _is_sound(tail: Tail) -> bool:
    if tail.label is None:
        return False
    if tail.written[0] != "(":
        return not _misspelt_key(tail)
    inside = tail.written[1:-1]
    return tail.label == tail.label.strip(_PADDING) and "(" not in inside and "[" not in tail.label


def _of_mark(example: str, mark: Mark) -> Misreading:
    tail = mark.tail

    def misreading(message: str, title: str = "", new_tail: str = "", end: int = mark.end) -> Misreading:
        return Misreading(message, mark.start, end, title, Patch(mark.tail_start, end, new_tail) if title else None)

    if tail.fault:
        if tail.written.count('"') % 2 and re.match(r'[^"\[]*"[^\[]*\}', example[mark.end :]):
            return misreading("Rasa ends this entity at the `}` inside its string, and then fails on the JSON.")
        straight = tail.written.translate(_STRAIGHT_QUOTES)
        title = "Use straight double quotes" if read_tail(straight).label else ""
        return misreading(tail.fault, title, straight)._replace(rule="syntax-error")
    if tail.label is None:
        written = shortened(example[mark.start : mark.end], 40)
        message = f"Rasa turns `{written}` into `{shortened(mark.text, 40)}` and makes no entity."
        label = re.fullmatch(rf"\[({_LABEL})\]", tail.written)
        if label and len(label[1]) > 1:
            return misreading(message, f"Label it `{label[1]}`", f"({label[1]})")
        return misreading(message + " Put a space between `]` and `[` to keep the brackets.")
    if "[" in mark.text:
        return _of_inner_bracket(example, mark)
    if misspelt := _misspelt_key(tail):
        key, hint = misspelt
        return misreading(f'Rasa drops the unknown key `"{key}"`.{hint}')
    label_text, inside = shortened(tail.label, 40), tail.written[1:-1]
    if "[" in tail.label:
        message = f"The `(` is not closed, so Rasa reads the label `{label_text}`."
        word = re.match(_LABEL, inside)
        return misreading(
            message, "Close the label" if word else "", f"({word[0]}){inside[word.end() :]})" if word else ""
        )
    if "(" in inside:
        message = f"Rasa ends this entity at the first `)`, and reads `{shortened(inside, 40)}`."
        if not example.startswith(")", mark.end):
            return misreading(message)
        name, _, value = (inside + ")").partition(":")
        return misreading(message, "Write it as JSON", print_tail(Slot(name, 0, 0, value=value or None)), mark.end + 1)
    bare = tail.label.strip(_PADDING)
    what = "spaces" if tail.label.strip() == bare else "quotes"
    message = f"Rasa keeps the {what} in the label `{label_text}`."
    return misreading(message, bare and f"Make the label `{bare}`", f"({bare}{tail.written[tail.label_at[1] :]}")


def _of_inner_bracket(example: str, mark: Mark) -> Misreading:
    words = shortened(mark.text, 40)
    if re.match(r"[^\[\]]*\][({]", example[mark.end :]):
        return Misreading(
            f"Entities cannot nest: Rasa labels `{words}` and keeps the rest as text.", mark.start, mark.end
        )
    message = f"Rasa starts this entity at an earlier `[`, and labels `{words}`."
    if unclosed := re.match(rf"[^\[(]+(?=\({_LABEL}\))", mark.text):
        at = mark.start + 1 + unclosed.end()
        return Misreading(message, mark.start, mark.end, "Close the words", Patch(at, at, "]"))
    doubled_space = mark.text[0] == " " and example[mark.start - 1 : mark.start] in ("", " ")
    stray = Patch(mark.start, mark.start + 1 + doubled_space, "")
    return Misreading(message, mark.start, mark.end, "Remove the stray `[`", stray)


def _misspelt_key(tail: Tail) -> tuple[str, str] | None:
    """An unknown key that is close to a known one, and a hint. Others are taken to be meant."""
    return next(((key, hint) for key in tail.unknown_keys if (hint := did_you_mean(key, KEYS))), None)


def _near_misses(example: str, start: int, end: int) -> Iterator[Misreading]:
    taken: set[int] = set()
    for pattern, cause, title, template in _NEAR_MISSES:
        for match in re.compile(pattern).finditer(example, start, end):
            if taken.isdisjoint(covered := range(*match.span())):
                taken.update(covered)
                message = f"Rasa reads `{shortened(match[0], 40)}` as plain text, because {cause}."
                patch = Patch(*match.span(), match.expand(template)) if title else None
                yield Misreading(message, *match.span(), title, patch)
