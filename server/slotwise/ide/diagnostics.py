"""The findings to show for one file."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.ide.queries import query_findings
from slotwise.ide.workspace import QUERIES, Workspace
from slotwise.lint.finding import Finding, Severity
from slotwise.text.ranges import Range

CAPPED = "capped"
_NEAR_LINES = 50
_MOST_NEAR = 500  # A whole corpus can stand on one line.


class Diagnostics(NamedTuple):
    shown: list[Finding]
    counts: Counter[Severity]  # Of all findings, shown or not.


def diagnostics(workspace: Workspace, path: Path) -> Diagnostics:
    """The most severe findings up to the cap, and always those near the latest edit."""
    corpus = workspace.by_path.get(path)
    is_queries = workspace.language(path) == QUERIES
    if is_queries or corpus is None:
        if is_queries:
            found = query_findings(workspace.buffers[path].file, workspace.searched(path))
        else:
            found = [workspace.unread[path]] if path in workspace.unread else []
        return Diagnostics(found, Counter(finding.severity for finding in found))
    results, document = corpus.results(), corpus.dataset.by_path[path]
    markup = sorted((f for f in results.markup if f.range.path == path), key=lambda finding: finding.severity)
    numbers = results.in_document(document.number)
    kept_markup, chosen = _within_cap(workspace, path, markup, numbers)

    shown = kept_markup + results.findings(chosen)
    if len(document.source.paths) > 1:
        shown = [finding for finding in shown if finding.range.path == path]
    shown += workspace.review.findings(corpus, path) if workspace.review else []
    total = len(markup) + len(numbers)
    if hidden := total - len(kept_markup) - len(chosen):
        message = (
            f"{hidden:,} of {total:,} findings are not shown. You see the most severe ones, and those near your last"
            " edit. To see all of them, run `slotwise check`, or raise `max-diagnostics` in the settings."
        )
        shown.append(Finding(CAPPED, Severity.INFO, Range.on_line(path, 0, 0, 0), message))

    counts = Counter(finding.severity for finding in markup)
    if path == document.source.path:
        sizes = np.bincount(results.severities[numbers], minlength=max(Severity) + 1)
        counts.update({severity: sizes.item(severity) for severity in Severity})
    return Diagnostics(shown, counts)


def _within_cap(workspace: Workspace, path: Path, markup: list[Finding], numbers: Ints) -> tuple[list[Finding], Ints]:
    """Faults of markup come first, as they cost samples, but they never crowd out all the rest."""
    corpus, limit = workspace.by_path[path], workspace.editor_settings(path).max_diagnostics
    results, buffer = corpus.results(), workspace.buffers.get(path)
    chosen = results.worst(numbers, max(limit - len(markup), limit // 2))
    room = limit - len(chosen)
    if buffer is None or (edited := buffer.edited_line) is None:
        return markup[:room], chosen
    near = numbers[np.abs(corpus.index.lines_of(results.rows[numbers]) - edited) <= _NEAR_LINES]
    near_markup = [finding for finding in markup[room:] if abs(finding.range.start.line - edited) <= _NEAR_LINES]
    return markup[:room] + near_markup[:_MOST_NEAR], np.union1d(chosen, near[:_MOST_NEAR])
