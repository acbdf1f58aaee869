"""What can be done about findings: fix one, fix its whole pattern, or accept it as intended."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from slotwise.audit.evidence import vouching_rules
from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError
from slotwise.ide.action import AcceptFinding, Action
from slotwise.ide.buffer import is_untitled
from slotwise.ide.cursor import rows_in
from slotwise.ide.live import LiveCorpus
from slotwise.ide.review import Waiting, finding_of
from slotwise.ide.workspace import Workspace
from slotwise.lint.finding import Finding
from slotwise.lint.linter import in_order
from slotwise.project.checking import accept, accepted_in
from slotwise.project.draft import Draft
from slotwise.project.fixing import fix_all, fix_edits, is_fixable
from slotwise.text.diff import EndedLines, changed_blocks
from slotwise.text.display import printable
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit, shown_path
from slotwise.text.wording import counted

_MOST_OFFERED = 10
_MOST_COUNTED = 100  # With more findings of a rule, a pattern's are only gathered once it is chosen.
_BATCH = 100


def fix_actions(workspace: Workspace, selection: Range) -> Iterator[Action]:
    corpus, cursor = workspace.by_path[selection.path], selection.start
    found = findings_in(workspace, selection, _MOST_OFFERED)
    for finding in sorted(found, key=lambda f: (not f.range.contains(selection.path, cursor), f.severity)):
        if finding.fix and (edits := _edits_of(corpus, finding)):
            yield Action(_plain(finding.fix.title), "fix", edits, finding, preferred=True)
            yield from _pattern_action(corpus, finding)
        if finding.rule != "syntax-error" and not is_untitled(selection.path):
            title = f"This is intended: stop reporting {finding.rule} here"
            yield Action(title, "fix", AcceptFinding(finding.range, finding.rule), finding)


def fix_all_action(workspace: Workspace, path: Path) -> Action:
    return Action("Apply all safe Slotwise fixes", "fix all", lambda: [_safe_fixes(workspace.by_path[path], path)])


def findings_in(workspace: Workspace, selection: Range, most: int | None = None) -> list[Finding]:
    """The findings on a selection's lines, and those about the samples there."""
    corpus, (path, start, end) = workspace.by_path[selection.path], selection
    results = corpus.results()
    rows = rows_in(workspace, selection)
    faults = (f for f in results.markup if f.range.path == path)
    markup = [f for f in faults if f.range.start.line <= end.line and f.range.end.line >= start.line]
    suspects = [f for f in workspace.review.findings(corpus, path) if f.row in rows] if workspace.review else []
    return in_order([*markup[:most], *results.findings(results.on_rows(rows)[:most]), *suspects[:most]])


def accept_findings(workspace: Workspace, selection: Range, rule: str | None) -> str:
    """Record some findings as intended, and say what was done."""
    corpus = workspace.by_path[selection.path]
    found = [f for f in findings_in(workspace, selection) if rule == f.rule or (not rule and f.rule != "syntax-error")]
    return _record(corpus, found) if found else "There is no finding here to accept."


def keep_as_intended(corpus: LiveCorpus, waiting: Waiting) -> str:
    """An audit's suspect is right as it is, so the rules' doubts about its annotation are settled too."""
    results = corpus.results()
    doubts = [f for f in results.findings(results.on_rows([waiting.row])) if f.rule in vouching_rules()]
    return _record(corpus, [finding_of(corpus, waiting), *doubts])


def _record(corpus: LiveCorpus, found: list[Finding]) -> str:
    if is_untitled(corpus.sources[0].path):
        raise SlotwiseError("Save the file first: what is intended is recorded beside it.")
    path, _ = accept(corpus.dataset, found)
    corpus.linter.accepted = accepted_in(corpus.dataset)
    corpus.forget()
    return f"Recorded {counted(len(found), 'finding')} as intended in {shown_path(path)}."


def _plain(title: str) -> str:
    """Menus show no Markdown."""
    return printable(title.replace("`", ""))


def _edits_of(corpus: LiveCorpus, finding: Finding) -> list[TextEdit]:
    try:
        return fix_edits(corpus.dataset, [finding]) if _can_fix(corpus, finding) else []
    except CannotEditError:
        return []


def _can_fix(corpus: LiveCorpus, finding: Finding) -> bool:
    return is_fixable(corpus.dataset, finding, unsafe=True, named_rules=[finding.rule])


def _pattern_action(corpus: LiveCorpus, finding: Finding) -> Iterator[Action]:
    if finding.pattern is None or finding.fix is None:
        return
    numbers = corpus.results().of_rule(finding.rule)
    few = len(numbers) <= _MOST_COUNTED
    count = len(_alike(corpus, finding, corpus.results().findings(numbers))) if few else None
    if count != 1:
        places = f"all {count:,} places" if count else "all places like this"
        yield Action(
            f"{_plain(finding.fix.title)}, in {places}", "fix", partial(_pattern_edits, corpus, finding), finding
        )


def _pattern_edits(corpus: LiveCorpus, finding: Finding) -> Iterator[Sequence[TextEdit]]:
    results = corpus.results()
    numbers, alike = results.of_rule(finding.rule), []
    for batch in np.array_split(numbers, len(numbers) // _BATCH + 1):
        alike += [other for other in _alike(corpus, finding, results.findings(batch)) if _edits_of(corpus, other)]
        yield []
    yield fix_edits(corpus.dataset, alike)


def _alike(corpus: LiveCorpus, finding: Finding, others: list[Finding]) -> list[Finding]:
    return [f for f in others if f.pattern == finding.pattern and _can_fix(corpus, f)]


def _safe_fixes(corpus: LiveCorpus, path: Path) -> list[TextEdit]:
    """Run the command line's fixer on the corpus itself, note what it changed, and take that back."""
    dataset = corpus.dataset
    document, draft = dataset.by_path[path], Draft(dataset)

    def fixable() -> list[Finding]:
        found = corpus.linter.run().all([document.number])
        return [f for f in found if f.range.path in document.source.paths and is_fixable(dataset, f, unsafe=False)]

    try:
        fix_all(draft, fixable)
        return [edit for old, new in draft.changed_files() for edit in _line_edits(old, new)]
    finally:
        for old, _ in draft.changed_files():
            dataset.set_file(old)
        corpus.forget()


def _line_edits(old: TextFile, new: TextFile) -> Iterator[TextEdit]:
    before, after = EndedLines(old), EndedLines(new)
    for start, end, new_start, new_end in changed_blocks(before, after):
        where = Range(old.path, min(Position(start, 0), old.end), min(Position(end, 0), old.end))
        yield TextEdit(where, "".join(after[new_start:new_end]))
