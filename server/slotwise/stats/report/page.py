"""Fill the page's template."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.stats import display
from slotwise.stats.audit_result import AuditResult
from slotwise.stats.concerns import ADVICE
from slotwise.stats.counts import intent_frequencies, label_frequencies, rows_or_all
from slotwise.stats.display import Bar, Chart
from slotwise.stats.report.svg import bar_chart, column_chart, legible
from slotwise.stats.survey import survey
from slotwise.syntax.printer import print_line
from slotwise.text.wording import counted, shortened

MOST_CHARTED = 200  # Of slots, of intents, and of each kind of concern. The rest get their figures alone.
_BARS = 15
_COLUMNS = 40
_LONGEST_LINE = 400


class FindingGroup(NamedTuple):
    """The errors or the warnings of one rule."""

    severity: str
    rule: str
    total: int
    first: list[tuple[str, str]]  # The place and the message of each.


def report_page(
    index: Index,
    rows: Ints | None = None,
    *,
    title: str = "Corpus",
    findings: Sequence[FindingGroup] = (),
    audit: AuditResult | None = None,
) -> str:
    rows = rows_or_all(index, rows)
    measured = survey(index, rows, top=_BARS)
    templates = Environment(
        loader=PackageLoader("slotwise.stats.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else legible(str(value)),
    )
    return templates.get_template("page.html").render(
        title=title,
        survey=measured,
        findings=findings,
        audit=audit,
        print_line=lambda sample: shortened(print_line(sample), _LONGEST_LINE),
        concerns=[(ADVICE[kind], list(group)) for kind, group in groupby(measured.concerns, lambda each: each.kind)],
        lengths=_length_chart(index.token_counts(rows)),
        sizes=[
            display.frequency_chart("Samples by intent", intent_frequencies(index, rows, _BARS)),
            display.frequency_chart("Spans by slot", label_frequencies(index, rows, _BARS)),
        ],
        display=display,
        counted=counted,
        bar_chart=cache(bar_chart),
        column_chart=column_chart,
        most_charted=MOST_CHARTED,
    )


def _length_chart(lengths: Ints) -> Chart:
    """The longest hundredth share the last column, so that one long text does not squeeze the rest."""
    last = int(np.percentile(lengths, 99, method="higher")) if len(lengths) else 0
    step = last // _COLUMNS + 1
    counts = np.bincount(np.minimum(lengths, last) // step).tolist()
    labels = [str(column * step) for column in range(len(counts))]
    if len(lengths) and lengths.max() > last:
        labels[-1] += "+"
    bars = tuple(Bar(label, count, counted(count, "sample")) for label, count in zip(labels, counts, strict=True))
    return Chart("Samples by length in tokens", bars)
