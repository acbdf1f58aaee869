import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import distinct
from slotwise.corpus.index import Index
from slotwise.corpus.tokens import tokenize
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.scopes import languages
from slotwise.lint.finding import Fix, Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.ordinary import RECURRING, WIDESPREAD, Common, common_languages, is_ordinary
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule

_MARKER = re.compile(r"\A\s*(?:\(?\d{1,3}[.)]\s+|\d{1,3}[、．]|[•·▪*-]\s+)(?=[^\W\d_]|[\"“'])")
_ORDINAL = re.compile(r"\s*([1-9]|[12]\d|3[01])\.\s+")
_SHORT_TEXT = 3  # Words after the marker.
_WRITES_ORDINALS = Common(2, 0.005)


class _Item(NamedTuple):
    """A text that starts like an item of a list."""

    is_meaningful: bool  # The number is a date, a rank or a part of a name.
    may_be_ordinal: bool
    is_capitalised: bool
    is_short: bool
    first_word: str


class _Rows(MarkedRows):
    pattern = _MARKER

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.items: dict[int, _Item] = {}

    def confirms(self, row: int) -> bool:
        sample = self.index.sample(row)
        marker = _MARKER.findall(sample.text)[0]
        words = sample.text[len(marker) :].split()
        may_be_ordinal = bool(_ORDINAL.fullmatch(marker))
        first_slot = sample.slots[0].start if sample.slots else len(sample.text)
        is_rank = first_slot == len(marker) and marker.rstrip().endswith(".")
        is_name = may_be_ordinal and (len(words) == 1 or (len(words[0]) > 1 and words[0].isupper()))
        self.items[row] = _Item(
            is_meaningful=first_slot < len(marker) or is_rank or is_name,
            may_be_ordinal=may_be_ordinal,
            is_capitalised=words[0][0].isupper(),
            is_short=len(words) <= _SHORT_TEXT,
            first_word=tokenize(words[0])[0].text,
        )
        return True


class _OrdinalRows(MarkedRows):
    """Those with an ordinal in the middle of the text, as in `am 3. Oktober`."""

    pattern = re.compile(r"\.(?:(?<=\w \d\.)|(?<=\w \d\d\.)) [^\W\d]")


@rule("list-numbering", "hygiene", Severity.WARNING)
def list_numbering(context: Context) -> Iterator[Flags]:
    """The text starts with the number or the bullet of a list item.

    Generated data often keeps them, and no user types them. The fix deletes text, so it is offered in the editor for
    one sample at a time, and `--fix` never applies it.

    There is no finding where the number belongs to the text:

    - Such starts are common: at least 25 samples and 2% of their language have one, or at least 5 samples and 20%.
    - The number is in a slot, or a slot follows it, as in a ranking.
    - It looks like a date or a name (`3. Oktober`, `1. FC Köln`), or the language has such ordinals in other places.

    A number up to 31 before a capital letter may still be an ordinal. It is a warning only if other samples start with
    the word that follows it.

    Flagged:

    ```nlu
    Book a room -> book
    12. Book me a table in { CITY Rome } -> book
    ```

    Preferred:

    ```nlu
    Book me a table in { CITY Rome } -> book
    ```
    """
    index, marked = context.index, context.evidence(_Rows)
    rows = marked.rows()
    rows = rows[~is_ordinary(context, rows, WIDESPREAD, RECURRING)]
    if not len(rows):
        return
    writes_ordinals = common_languages(context, context.evidence(_OrdinalRows).rows(), _WRITES_ORDINALS)

    @lru_cache
    def opening_tokens(language: int) -> set[int]:
        live = np.flatnonzero(index.by_row.alive)
        return set(
            distinct(index.by_token.id[index.by_row.token_bounds[live[languages(index, live) == language]]]).tolist()
        )

    def severity(item: _Item, language: int) -> Severity | None:
        if item.is_meaningful or (item.may_be_ordinal and writes_ordinals[language]):
            return None
        if not (item.may_be_ordinal and item.is_capitalised):
            return Severity.WARNING
        if index.vocabulary.get(item.first_word) in opening_tokens(language):
            return Severity.INFO if item.is_short else Severity.WARNING
        return None if item.is_short else Severity.INFO

    def describe(row: int) -> Report:
        sample = index.sample(row)
        marker = _MARKER.findall(sample.text)[0]
        fix = Fix("Remove the list marker", sample.with_text(0, len(marker), ""), is_guess=True)
        message = f"The text starts with {quoted(marker.strip())}, like an item of a list."
        return Report(message, Part("text", 0, len(marker.rstrip())), (), fix)

    items = map(marked.items.__getitem__, rows.tolist())
    severities = np.array([each or 0 for each in map(severity, items, languages(index, rows).tolist())])
    rows = rows[severities > 0]
    yield Flags(rows, severities[severities > 0], no_evidence(rows), describe)
