"""Record findings as intended."""

from slotwise.changing.accepted_file import accepted_paths, revised
from slotwise.errors import SlotwiseError
from slotwise.ide.code_actions import findings_in
from slotwise.ide.live import LiveCorpus
from slotwise.ide.loading import follow_acceptances
from slotwise.ide.proposal import Proposal
from slotwise.ide.review import finding_of
from slotwise.ide.workspace import Workspace, is_untitled
from slotwise.lint.accepted import acceptance_of
from slotwise.lint.finding import Finding
from slotwise.lint.rule import rules_named
from slotwise.operations.checking import accept
from slotwise.stats.audit_result import ScoredSample
from slotwise.text.diff import edits_between
from slotwise.text.ranges import Range, shown_path
from slotwise.text.wording import counted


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
