"""Turn fixes into edits, and apply them until none is left."""

from collections.abc import Callable, Collection, Iterable

from slotwise.corpus.sample import Sample
from slotwise.formats.base import CannotEditError, TextFix
from slotwise.lint.finding import Finding, Fix, Severity
from slotwise.project.dataset import Dataset
from slotwise.project.draft import Draft
from slotwise.text.ranges import TextEdit

_MAX_ROUNDS = 10


def is_fixable(dataset: Dataset, finding: Finding, *, unsafe: bool, named_rules: Collection[str] = ()) -> bool:
    """Whether a bulk fix takes a finding. On weak evidence it relabels only if the user named the rule."""
    source = dataset.by_path[finding.range.path].source
    if finding.fix is None or not source.is_editable:
        return False
    return finding.fix.safe or (unsafe and (finding.severity <= Severity.WARNING or finding.rule in named_rules))


def fix_edits(dataset: Dataset, findings: Iterable[Finding]) -> list[TextEdit]:
    """Edits for some findings' fixes. Of several fixes to one sample or line, the first is taken."""
    changes, markup = _compatible(findings)
    return [edit for fix in markup for edit in fix.edits] or dataset.edits(changes)


def fix_all(draft: Draft, fixable: Callable[[], list[Finding]]) -> int:
    """Fix in rounds, as one fix may uncover another. Returns how many findings were fixed."""
    index, fixed = draft.dataset.index, 0
    left: set[tuple[str, Sample]] = set()  # Never go back to an annotation that a rule moved away from.
    for _ in range(_MAX_ROUNDS):
        findings = [f for f in fixable() if not (isinstance(f.fix, Fix) and (f.rule, f.fix.sample) in left)]
        changes, markup = _compatible(findings)
        if markup:
            draft.apply(edit for fix in markup for edit in fix.edits)
            fixed += len(markup)
        elif changes := _holdable(draft.dataset, changes):
            left |= {(f.rule, index.sample(f.row)) for f in findings if f.row is not None and f.row in changes}
            draft.change(changes)
            fixed += len(changes)
        else:
            break
    return fixed


def _compatible(findings: Iterable[Finding]) -> tuple[dict[int, Sample | None], list[TextFix]]:
    changes: dict[int, Sample | None] = {}
    markup: list[TextFix] = []
    taken: set[object] = set()
    for finding in sorted(findings, key=lambda finding: finding.severity):
        if isinstance(finding.fix, TextFix):
            ranges = [edit.range for edit in finding.fix.edits]
            lines = {(path, line) for path, start, end in ranges for line in range(start.line, end.line + 1)}
            if taken.isdisjoint(lines):
                taken |= lines
                markup.append(finding.fix)
        elif finding.fix and finding.row is not None:
            changes.setdefault(finding.row, finding.fix.sample)
    return changes, markup


def _holdable(dataset: Dataset, changes: dict[int, Sample | None]) -> dict[int, Sample | None]:
    """Leave out the changes that their files cannot hold, so that they do not stop the others."""
    try:
        dataset.edits(changes)
    except CannotEditError:
        items = list(changes.items())
        halves = [dict(items[: len(items) // 2]), dict(items[len(items) // 2 :])] if items[1:] else []
        return {row: new for half in halves for row, new in _holdable(dataset, half).items()}
    return changes
