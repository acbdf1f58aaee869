import re
from collections.abc import Iterator

import numpy as np

from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.finding import Fix, Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import rule

_ORDINAL = re.compile(r"\s*([1-9]|[12]\d|3[01])\.\s+[^\W\d_a-z]\S*(\s+\S+){0,2}\s*")


class _Rows(MarkedRows):
    pattern = re.compile(r"\A\s*(?:\(?\d{1,3}[.)]\s+|\d{1,3}[、．]|[•·▪*-]\s+)(?=[^\W\d_]|[\"“'])")

    def confirms(self, row: int) -> bool:
        # In a slot, `3.` is a date or a rank.
        sample, found = self.index.sample(row), self.pattern.match(self.index.texts[row])
        return found is not None and not (sample.slots and sample.slots[0].start < found.end())


@rule("list-numbering", "hygiene", Severity.WARNING)
def list_numbering(context: Context) -> Iterator[Flags]:
    """The text starts with the number or the bullet of a list item.

    Generated data often keeps them, and no user types them. Before three words or fewer, a number such as
    `1.` may be an ordinal, as in German, and is only `info`.

    Flagged:

    ```nlu
    12. Book me a table in { CITY Rome } -> book
    ```

    Preferred:

    ```nlu
    Book me a table in { CITY Rome } -> book
    ```
    """
    index = context.index

    def describe(row: int) -> Report:
        sample = index.sample(row)
        marker = _Rows.pattern.findall(sample.text)[0]
        fix = Fix("Remove the list marker", sample.with_text(0, len(marker), ""))
        message = f"The text starts with {quoted(marker.strip())}, like an item of a list."
        return Report(message, Part("text", 0, len(marker.rstrip())), (), fix, "marker")

    rows = context.evidence(_Rows).rows()
    severities = [Severity.INFO if _ORDINAL.fullmatch(index.texts[row]) else Severity.WARNING for row in rows.tolist()]
    yield Flags(rows, np.array(severities), no_evidence(rows), describe)
