"""Markdown in which the corpus's own text stays text."""

import re
from collections.abc import Iterable, Sequence

from slotwise.stats.display import Chart, aligned, drawn_bar
from slotwise.text.display import printable
from slotwise.text.wording import shortened

_BAR_WIDTH = 12
_LONGEST = 60
_MARKUP = re.compile(
    r"^(?P<fence>`{3,})\w*\n(?P<block>.*?)\n(?P=fence)$|(?P<ticks>`+)(?P<code>[^\n]*?[^`])(?P=ticks)(?!`)|\*\*",
    re.MULTILINE | re.DOTALL,
)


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
    return block(aligned([[printable(shortened(cell, _LONGEST)) for cell in row] for row in rows]))


def bars(chart: Chart) -> str:
    longest = max((bar.size for bar in chart.bars), default=1) or 1
    digits = max((len(bar.printed) for bar in chart.bars), default=0)
    lines = [
        f"{drawn_bar(size / longest, _BAR_WIDTH):<{_BAR_WIDTH}} {printed:>{digits}}  {shortened(label, _LONGEST)}"
        for label, size, printed in chart.bars
    ]
    return block([*lines, *filter(None, [chart.note])])


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def plain_text(markdown: str) -> str:
    """What this module writes, for an editor that cannot show Markdown. Code is put in quotation marks."""

    def plain(found: re.Match[str]) -> str:
        if found["code"]:
            return f"“{found['code'][1:-1] if len(found['ticks']) > 1 else found['code']}”"
        return found["block"] or ""

    return _MARKUP.sub(plain, markdown)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
