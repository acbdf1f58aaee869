"""Markdown in which the corpus's own text stays text."""

import re
from collections.abc import Iterable, Sequence

from slotwise.stats.display import Chart
from slotwise.text.display import printable, width
from slotwise.text.wording import shortened

_BAR_WIDTH = 12
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST = 60


def code(text: str) -> str:
    shown = printable(shortened(text, _LONGEST)) or " "
    fence = _fence(shown, 1)
    return f"{fence} {shown} {fence}" if "`" in shown else f"{fence}{shown}{fence}"


def codes(texts: Iterable[str]) -> str:
    return ", ".join(map(code, texts))


def block(lines: Iterable[str], language: str = "text") -> str:
    """Fixed-width lines, which look the same in an editor that shows Markdown as its source."""
    text = "\n".join(map(printable, lines))
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}"


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first column is set to the left, and the others to the right."""
    cells = [[printable(shortened(cell, _LONGEST)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def line(row: list[str]) -> str:
        first, *rest = (" " * (most - width(cell)) for cell, most in zip(row, widths, strict=True))
        return "  ".join([row[0] + first, *map(str.__add__, rest, row[1:])]).rstrip()

    return block(map(line, cells))


def bars(chart: Chart) -> str:
    longest = max((bar.size for bar in chart.bars), default=1) or 1
    digits = max((len(bar.printed) for bar in chart.bars), default=0)
    lines = [
        f"{_bar(bar.size / longest):<{_BAR_WIDTH}} {bar.printed:>{digits}}  {shortened(bar.label, _LONGEST)}"
        for bar in chart.bars
    ]
    return block([*lines, *filter(None, [chart.note])])


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _bar(share: float) -> str:
    whole, rest = divmod(max(round(8 * _BAR_WIDTH * share), 1), 8)
    return ("█" * whole + _EIGHTHS[rest]).rstrip()


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
