"""Draw charts with Pygal, as SVG that takes its colours and fonts from the page."""

import re
from typing import Any
from xml.etree.ElementTree import SubElement, fromstring, tostring

import pygal
from markupsafe import Markup
from pygal.style import Style

from slotwise.stats.display import Chart, clipped
from slotwise.text.display import printable, width

_WIDTH = 360
_ROW_HEIGHT = 19
_FONT_SIZE = 12
_CELL_WIDTH = 0.6 * _FONT_SIZE  # What Pygal takes any character to be.
_LABEL_CELLS = 22
_NO_CHARACTER = re.compile("[\ud800-\udfff\ufffe\uffff]")
_COMMON: dict[str, Any] = {
    "css": [],
    "js": [],
    "show_legend": False,
    "margin": 1,
    "spacing": 4,
    "width": _WIDTH,
    "truncate_label": -1,
    "style": Style(label_font_size=_FONT_SIZE, value_font_size=_FONT_SIZE),
}


def bar_chart(chart: Chart) -> Markup:
    """A bar for each label, from the top down."""
    bars = chart.bars[::-1]
    labels = [clipped(legible(bar.label), _LABEL_CELLS) for bar in bars]
    # Pygal counts characters, so labels in a wide script need the difference added.
    wider = max(map(width, labels)) - max(map(len, labels))
    graph = pygal.HorizontalBar(
        height=_ROW_HEIGHT * len(bars) + 2,
        margin_left=1 + max(wider, 0) * _CELL_WIDTH,
        margin_right=max(len(bar.printed) for bar in bars) * _CELL_WIDTH,
        range=(0, max(bar.size for bar in bars)),
        show_x_labels=False,
        print_values=True,
        print_values_position="top",
        x_labels=labels,
        **_COMMON,
    )
    graph.add("", [{"value": bar.size, "formatter": lambda _, bar=bar: bar.printed} for bar in bars])
    return _inline(graph, chart.title, [f"{legible(bar.label)}: {bar.printed}" for bar in bars])


def column_chart(chart: Chart) -> Markup:
    """A column for each label, from left to right."""
    labels = [bar.label for bar in chart.bars]
    graph = pygal.Bar(
        height=12 * _ROW_HEIGHT,
        margin_top=_FONT_SIZE,
        margin_right=_FONT_SIZE,
        x_labels=labels,
        x_labels_major=labels[:: -(len(labels) // 8 + 1)],
        show_minor_x_labels=False,
        min_scale=1,
        max_scale=6,
        order_min=0,
        value_formatter="{:,.0f}".format,
        **_COMMON,
    )
    graph.add("", [bar.size for bar in chart.bars])
    return _inline(graph, chart.title, [f"{bar.label}: {bar.printed}" for bar in chart.bars])


def legible(text: str) -> str:
    """Without control characters, and without the code points that XML or UTF-8 cannot hold."""
    return _NO_CHARACTER.sub("\ufffd", printable(text))


def _inline(graph: Any, title: str, tooltips: list[str]) -> Markup:
    """The drawing alone, with the browser's own tooltips in place of what Pygal's script would read."""
    svg = fromstring(graph.render())
    for parent in svg.iter():
        parent.tag = parent.tag.rpartition("}")[2]
        for child in list(parent):
            unused = child.get("class") in ("background", "plot overlay", "plot tooltip-overlay")
            if unused or child.tag.endswith(("defs", "desc", "title")):
                parent.remove(child)
        for name in {"x", "y", "width", "height"}.intersection(parent.attrib):
            parent.set(name, f"{float(parent.attrib[name]):.1f}")
    for bar, tooltip in zip(svg.iterfind(".//g[@class='bar']"), tooltips, strict=True):
        SubElement(bar, "title").text = tooltip
    svg.attrib = {"viewBox": svg.attrib["viewBox"], "role": "img", "aria-label": title}
    return Markup(tostring(svg, "unicode"))
