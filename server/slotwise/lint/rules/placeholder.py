import re
from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Vocabulary, distinct
from slotwise.corpus.index import Index
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.finding import Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.phrasing import quoted
from slotwise.lint.placeholders import asks_for_a_value, label_names
from slotwise.lint.rasa import is_rasa
from slotwise.lint.rule import rule

_NAME = r"\s*[@$]?[^\W\d][\w. -]{0,40}?\s*"
_PLACEHOLDER = re.compile(
    rf"\{{\{{{_NAME}\}}\}}|"
    rf"\$?\{{(?! ){_NAME}\}}|<(?! ){_NAME}>|\[(?! ){_NAME}\](?! ?[({{\[])|\b[A-Z]{{2,}}(?:_[A-Z]{{2,}})+\b"
)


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
    In a Rasa file, other words in square brackets are a [`forgotten-label`](#forgotten-label).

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
    labels = label_names(context)

    def severity(written: str) -> Severity:
        sure = "{" in written or asks_for_a_value(written, labels)
        return Severity.WARNING if sure else Severity.HINT

    def describe(row: int) -> Report:
        written = marked.names.by_id[marked.name_of_row[row]]
        start = index.texts[row].index(written)
        message = f"{quoted(written)} looks like a placeholder that was never filled in."
        return Report(message, Part("text", start, start + len(written)))

    by_name = np.array(list(map(severity, marked.names.by_id)))
    names = list(map(marked.name_of_row.__getitem__, rows.tolist()))
    is_square = np.array([written.startswith("[") for written in marked.names.by_id])[names]
    rasa_documents = [
        number for number in distinct(index.by_row.document[rows]).tolist() if is_rasa(context.corpus, number)
    ]
    kept = ~(is_square & (by_name[names] == Severity.HINT) & np.isin(index.by_row.document[rows], rasa_documents))
    yield Flags(rows[kept], by_name[names][kept], no_evidence(rows[kept]), describe)
