"""The findings to show for one file."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from slotwise.ide.buffer import QUERIES
from slotwise.ide.queries import query_findings
from slotwise.ide.workspace import Workspace
from slotwise.lint.finding import Finding, Severity
from slotwise.text.ranges import Range

CAPPED = "capped"
_NEAR_LINES = 50


class Diagnostics(NamedTuple):
    shown: list[Finding]
    counts: Counter[Severity]  # Of all findings, shown or not.


def diagnostics(workspace: Workspace, path: Path) -> Diagnostics:
    """The most severe findings up to the cap, and always those near the latest edit."""
    if workspace.language(path) == QUERIES:
        found = query_findings(workspace, path)
        return Diagnostics(found, Counter(finding.severity for finding in found))
    corpus = workspace.by_path.get(path)
    if corpus is None:
        return Diagnostics([], Counter())
    results, document = corpus.results(), corpus.dataset.by_path[path]
    limit = workspace.editor_settings(path).max_diagnostics
    edited = workspace.buffers[path].edited_line if path in workspace.buffers else 0

    markup = sorted((f for f in results.markup if f.range.path == path), key=lambda finding: finding.severity)
    numbers = results.in_document(document.number)
    # Faults of markup come first, as they cost samples, but they never crowd out all the rest.
    chosen = results.worst(numbers, max(limit - len(markup), limit // 2))
    room = limit - len(chosen)
    shown = markup[:room] + [f for f in markup[room:] if edited and abs(f.range.start.line - edited) <= _NEAR_LINES]
    if len(chosen) < len(numbers) and edited:
        near = numbers[np.abs(corpus.index.line[results.rows[numbers]] - edited) <= _NEAR_LINES]
        chosen = np.union1d(chosen, near[:limit])
    total = len(markup) + len(numbers)
    hidden = total - len(shown) - len(chosen)
    shown += results.findings(chosen)

    counts = Counter(finding.severity for finding in markup)
    if len(document.source.paths) > 1:
        shown = [finding for finding in shown if finding.range.path == path]
    if path == document.source.path:
        counts.update(
            dict(zip(Severity, np.bincount(results.severities[numbers], minlength=5)[1:].tolist(), strict=True))
        )
    shown += workspace.review.findings(corpus, path) if workspace.review else []
    if hidden:
        message = (
            f"{hidden:,} of {total:,} findings are not shown. Those shown are the most severe, and those near the"
            " latest edit. Raise `max-diagnostics`, or run `slotwise check`, to see all."
        )
        shown.append(Finding(CAPPED, Severity.INFO, Range.on_line(path, 0, 0, 0), message))
    return Diagnostics(shown, counts)
