import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from slotwise.corpus.index import Index
from slotwise.corpus.tokens import fold
from slotwise.corpus.vocabulary import Vocabulary
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.finding import Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule

_NAME = r"\s*[@$]?[^\W\d][\w. -]{0,40}?\s*"
_PLACEHOLDER = re.compile(
    rf"\{{\{{{_NAME}\}}\}}|"
    rf"\$?\{{(?! ){_NAME}\}}|<(?! ){_NAME}>|\[(?! ){_NAME}\](?! ?[({{\[])|\b[A-Z]{{2,}}(?:_[A-Z]{{2,}})+\b"
)
_INSTRUCTION = re.compile(r"(insert|enter|your)[ _-]", re.IGNORECASE)


class _Rows(MarkedRows):
    pattern = _PLACEHOLDER

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.names = Vocabulary[str]()
        self.name_of_row: dict[int, int] = {}

    def confirms(self, row: int) -> bool:
        self.name_of_row[row] = self.names[_PLACEHOLDER.findall(self.index.texts[row])[0]]
        return True


@rule("placeholder", "hygiene", Severity.WARNING)
def placeholder(context: Context) -> Iterator[Flags]:
    """The text has a placeholder that was never filled in.

    It is a warning if the placeholder is in braces, names a slot label, or tells someone to insert
    something. Other words in brackets or `LIKE_THIS`, which may be a transcriber's notes, are a hint.

    Flagged:

    ```nlu
    fly to { CITY Rome } -> book
    fly to [city] tomorrow -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY Oslo } tomorrow -> book
    ```
    """
    index, marked = context.index, context.evidence(_Rows)
    if not len(rows := marked.rows()):
        return
    labels = {_words(label) for label in context.evidence(Census).counts("slot")}

    def severity(written: str) -> Severity:
        name = _words(written)
        sure = "{" in written or _INSTRUCTION.match(name) or not labels.isdisjoint([name, *name.split()])
        return Severity.WARNING if sure else Severity.HINT

    def describe(row: int) -> Report:
        written = marked.names.by_id[marked.name_of_row[row]]
        start = index.texts[row].index(written)
        message = f"{quoted(written)} looks like a placeholder that was never filled in."
        return Report(message, Part("text", start, start + len(written)))

    by_name = np.array(list(map(severity, marked.names.by_id)))
    yield Flags(rows, by_name[list(map(marked.name_of_row.__getitem__, rows.tolist()))], no_evidence(rows), describe)


@lru_cache(4096)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(name)))
