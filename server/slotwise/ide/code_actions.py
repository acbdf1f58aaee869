"""All that can be done at a selection: above all, to fix a finding or its whole pattern, or to mark it as intended."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import structs

from slotwise.changing.accepted_file import accepted_paths, revised
from slotwise.changing.fixing import can_fix, compatible_fixes, fix_all, is_bulk_fixable, is_fixable
from slotwise.errors import SlotwiseError
from slotwise.formats.base import TextFix
from slotwise.ide.cursor import rows_in, sample_at
from slotwise.ide.labelling import label_actions
from slotwise.ide.live import LiveCorpus
from slotwise.ide.loading import follow_acceptances
from slotwise.ide.proposal import AcceptFinding, Action, ActionKind, Proposal, ShowQuery, Trial
from slotwise.ide.review import finding_of
from slotwise.ide.suggestions import suggestion_actions
from slotwise.ide.workspace import Workspace, is_untitled
from slotwise.lint.accepted import acceptance_of
from slotwise.lint.finding import Finding
from slotwise.lint.linter import in_order
from slotwise.lint.rule import rules_named
from slotwise.operations.checking import accept, linter_for
from slotwise.stats.audit_result import ScoredSample
from slotwise.stats.similar import similar_query
from slotwise.text.diff import edits_between
from slotwise.text.display import printable
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range, shown_path
from slotwise.text.wording import counted

_MOST_OFFERED = 10
_MOST_COUNTED = 100  # With more findings of a rule, a pattern's are only gathered once it is chosen.
_BATCH = 100


def fix_actions(workspace: Workspace, selection: Range) -> Iterator[Action]:
    corpus, cursor = workspace.by_path[selection.path], selection.start
    found = findings_in(workspace, selection, _MOST_OFFERED)
    for finding in sorted(found, key=lambda f: (not f.range.contains(selection.path, cursor), f.severity)):
        if finding.fix and _is_offered(corpus, finding):
            is_outside = bool(_files_outside(corpus, finding))
            effect = partial(_declaring, workspace, finding) if is_outside else _fixing(corpus, [finding])
            # Editors apply a preferred fix with one key, and without showing it.
            yield Action(_plain(finding.fix.title), "fix", effect, finding, preferred=not finding.fix.is_guess)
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


def _plain(title: str) -> str:
    """Menus show no Markdown."""
    return printable(title.replace("`", ""))


def _is_offered(corpus: LiveCorpus, finding: Finding) -> bool:
    if not can_fix(corpus.dataset, finding):
        return False
    if isinstance(finding.fix, TextFix):
        return bool(finding.fix.edits)
    return finding.fix is not None and finding.row is not None and corpus.can_change(finding.row, finding.fix.sample)


def _fixing(corpus: LiveCorpus, findings: list[Finding]) -> Proposal:
    samples, repairs = compatible_fixes(findings)
    return Proposal(corpus, repairs=repairs) if repairs else Proposal(corpus, samples)


def _files_outside(corpus: LiveCorpus, finding: Finding) -> set[Path]:
    edits = finding.fix.edits if isinstance(finding.fix, TextFix) else ()
    return {edit.range.path for edit in edits} - corpus.dataset.by_path.keys()


def _declaring(workspace: Workspace, finding: Finding) -> Iterator[Proposal]:
    """For a fix in the domain or the settings. Its rule runs again, on those files as the editor has them now."""
    corpus, texts = workspace.by_path[finding.range.path], dict[Path, TextFile]()

    def read(path: Path) -> TextFile:
        return texts.setdefault(path, workspace.text_to_edit(path))

    options = structs.replace(corpus.linter.options, select=(finding.rule,))
    results = linter_for(corpus.dataset, options, read).run()
    for again in [*results.markup, *results.findings(results.on_rows([] if finding.row is None else [finding.row]))]:
        if again.range == finding.range and (paths := _files_outside(corpus, again)):
            proposal = _fixing(corpus, [again])
            proposal.outside = {path: texts[path] for path in paths}
            yield proposal
            return


def _pattern_action(corpus: LiveCorpus, finding: Finding) -> Iterator[Action]:
    if finding.pattern is None or finding.fix is None or not is_bulk_fixable(corpus.dataset, finding):
        return
    numbers = corpus.results().of_rule(finding.rule)
    few = len(numbers) <= _MOST_COUNTED
    count = len(_alike(corpus, finding, corpus.results().findings(numbers))) if few else None
    if count != 1:
        places = f"all {count:,} places" if count else "all places like this"
        yield Action(
            f"{_plain(finding.fix.title)}, in {places}", "fix", partial(_fixing_pattern, corpus, finding), finding
        )


def _fixing_pattern(corpus: LiveCorpus, finding: Finding) -> Iterator[Proposal]:
    results = corpus.results()
    numbers, alike = results.of_rule(finding.rule), []
    for batch in np.array_split(numbers, len(numbers) // _BATCH + 1):
        alike += [other for other in _alike(corpus, finding, results.findings(batch)) if _is_offered(corpus, other)]
        yield Proposal(corpus)
    yield _fixing(corpus, alike)


def _alike(corpus: LiveCorpus, finding: Finding, others: list[Finding]) -> list[Finding]:
    return [f for f in others if f.pattern == finding.pattern and is_bulk_fixable(corpus.dataset, f)]


def _safe_fixes(corpus: LiveCorpus, path: Path) -> Proposal:
    """Run the command line's fixer on the corpus itself, note what it changed, and take that back."""
    dataset, document = corpus.dataset, corpus.dataset.by_path[path]

    def fixable() -> list[Finding]:
        found = corpus.linter.run().all([document.number])
        return [f for f in found if f.range.path in document.source.paths and is_fixable(dataset, f, unsafe=False)]

    with Trial(corpus) as draft:
        fix_all(draft, fixable)
        edits = [edit for old, new in draft.changed_files() for edit in edits_between(old, new)]
    return Proposal(corpus, checked_edits=edits)


def code_actions(workspace: Workspace, selection: Range, only: Collection[ActionKind] | None = None) -> list[Action]:
    if selection.path not in workspace.by_path:
        return []
    return [action for action in _actions(workspace, selection, only) if only is None or action.kind in only]


def _actions(workspace: Workspace, selection: Range, only: Collection[ActionKind] | None) -> Iterator[Action]:
    def wanted(*kinds: ActionKind) -> bool:
        return only is None or any(kind in only for kind in kinds)

    fixes = list(fix_actions(workspace, selection)) if wanted("fix") else []
    yield from fixes
    if workspace.by_path[selection.path].dataset.by_path[selection.path].source.is_editable:
        if wanted("suggestion"):
            yield from suggestion_actions(workspace, selection)
        if wanted("label", "grow", "shrink"):
            fixed = [action.effect for action in fixes]
            yield from (action for action in label_actions(workspace, selection) if action.effect not in fixed)
        # Unasked, it would be in every menu, so then it comes only beside a safe fix.
        if only or any(action.finding and action.finding.fix and action.finding.fix.safe for action in fixes):
            yield fix_all_action(workspace, selection.path)
    located = sample_at(workspace, selection.path, selection.start) if wanted("similar") else None
    if query := located and similar_query(located.corpus.index, located.row):
        yield Action("Find samples like this one", "similar", ShowQuery(query))


def accept_findings(workspace: Workspace, selection: Range, rule: str | None) -> Proposal:
    corpus = workspace.by_path[selection.path]
    found = [f for f in findings_in(workspace, selection) if rule == f.rule or (not rule and f.rule != "syntax-error")]
    if not found:
        return Proposal(corpus, message="There is no finding here to mark as intended.")
    return _record(workspace, corpus, found)


def keep_as_intended(workspace: Workspace, corpus: LiveCorpus, suspect: ScoredSample) -> Proposal:
    """An audit's suspect is right as it is, so the rules' doubts about its annotation are settled too."""
    results = corpus.results()
    rules = {rule.name for rule in rules_named(["slots", "intents"])}
    doubts = [f for f in results.findings(results.on_rows([suspect.row])) if f.rule in rules]
    return _record(workspace, corpus, [finding_of(corpus, suspect), *doubts])


def _record(workspace: Workspace, corpus: LiveCorpus, found: list[Finding]) -> Proposal:
    """Write to the disk, unless the editor has unsaved changes to that file. Then the editor must make the edits."""
    if is_untitled(corpus.sources[0].path):
        raise SlotwiseError("Save this file first. Intended findings are recorded in a file beside it.")
    path = accepted_paths(corpus.dataset)[0]
    message = f"Recorded {counted(len(found), 'finding')} as intended in {shown_path(path)}."
    workspace.unseen.refuse([path])
    if file := workspace.unsaved_text(path):
        new = revised(file, dict.fromkeys(acceptance_of(corpus.dataset, finding) for finding in found))
        return Proposal(corpus, other_edits=edits_between(file, new), outside={path: file}, message=message)
    accept(corpus.dataset, found)
    follow_acceptances(workspace, corpus)
    return Proposal(corpus, message=message)
