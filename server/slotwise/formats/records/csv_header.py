"""Tell a table's separator and columns from its first lines."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from slotwise.formats.base import Fields
from slotwise.formats.records.csv_rows import Row, read_rows
from slotwise.formats.records.shape import Shape, shape_of

PROBED_LINES = 40

_SEPARATORS = ",\t;|"


class Table(NamedTuple):
    separator: str
    names: tuple[str, ...]  # Columns with no name of their own go by their number, from 1.
    body: int  # The first line after the header.
    fields: Fields
    has_header: bool = True
    titles: int = 0  # Rows above the header.

    @property
    def shape(self) -> Shape:
        return shape_of(dict.fromkeys(self.names, "x"), self.fields)


def table_of(lines: Sequence[str], fields: Fields) -> Table | str:
    """The table, or why its columns cannot be told."""
    by_separator = {separator: _first_rows(lines, separator) for separator in _SEPARATORS}
    headed = [table for separator, rows in by_separator.items() for table in _headed(rows, separator, fields)]
    annotated = [table for table in headed if table.shape.is_annotated]
    # A table of texts alone has a header only if nothing better does, since a title may be the word `Examples`.
    if annotated:
        return min(annotated, key=lambda table: (table.body, -len(table.names)))
    separator, rows = max(by_separator.items(), key=lambda pair: _regularity(pair[1]))
    if table := next((table for table in headed if table.separator == separator and not table.titles), None):
        return table
    return _headless([row.cells for row in rows if row.cells], separator, fields)


def _first_rows(lines: Sequence[str], separator: str) -> list[Row]:
    rows = takewhile(lambda row: row.start < PROBED_LINES, read_rows(lines, separator))
    return [row for row in rows if row.cells and "".join(row.cells).strip()]


def _regularity(rows: Sequence[Row]) -> int:
    return max(Counter(len(row.cells) for row in rows if row.cells and len(row.cells) > 1).values(), default=0)


def _headed(rows: Sequence[Row], separator: str, fields: Fields) -> list[Table]:
    tables = []
    for titles, row in enumerate(rows[:20]):
        cells = [cell.strip() for cell in row.cells or ()]
        if any(0 < len(cell) < 40 for cell in cells):
            names = [cell if cell and cell not in cells[:at] else str(at + 1) for at, cell in enumerate(cells)]
            table = Table(separator, tuple(names), row.end, fields, titles=titles)
            if table.shape.text or table.shape.tokens:
                tables.append(table)
                if table.shape.is_annotated:
                    break
    return tables


def _headless(rows: Sequence[Sequence[str]], separator: str, fields: Fields) -> Table | str:
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    names = tuple(str(column + 1) for column in range(width))
    if fields.text in names or not rows:
        return Table(separator, names, 0, fields, has_header=False)
    columns = [[row[at].strip() for row in rows if len(row) == width] for at in range(width)]
    if width == 2 and not any(vars(fields).values()):
        for text, intent in ((0, 1), (1, 0)):
            if _are_intents(columns[intent], columns[text]) and _starts_with_sample(columns[intent], columns[text]):
                return Table(separator, names, 0, Fields(text=names[text], intent=names[intent]), has_header=False)
    found = ", ".join(f"`{cell.strip()[:40]}`" for cell in rows[0][:8])
    missing = f"No column is named `{fields.text}`" if fields.text else "Cannot tell which column holds the text"
    return (
        f"{missing}: the first row has {found}. Give the columns' headings, or with no header their numbers,"
        " with `--text-field` and `--intent-field` or in the settings."
    )


def _are_intents(names: Sequence[str], texts: Sequence[str]) -> bool:
    """Intents repeat where texts do not, or are single words where texts are not. Numbers may be ids."""
    if 2 * len(set(names)) <= len(set(texts)):
        return True
    spaced_names, spaced_texts = (sum(" " in cell for cell in cells) for cells in (names, texts))
    return 2 * spaced_texts >= len(texts) and 4 * spaced_names < len(names) and not all(map(str.isdigit, names[1:]))


def _starts_with_sample(names: Sequence[str], texts: Sequence[str]) -> bool:
    """The first row could also be a header, in words that are not the usual ones."""
    return names[0] in names[1:] or len(texts[0].split()) > 2 or (" " in texts[0] and names[0].islower())
