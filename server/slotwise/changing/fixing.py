"""Turn fixes into edits, and apply them until none is left."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from slotwise.changing.draft import Draft
from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import tokenize
from slotwise.formats.base import CannotEditError, TextFix
from slotwise.lint.finding import Finding, Fix, Severity
from slotwise.loading.dataset import Dataset
from slotwise.loading.grouping import declared_corpus
from slotwise.text.ranges import Position, TextEdit

_MAX_ROUNDS = 10
_LETTER_OR_DIGIT = re.compile(r"[^\W_âã]")  # Alone, those two are what a wrong encoding leaves before a sign.

_Item = TypeVar("_Item")


def can_fix(dataset: Dataset, finding: Finding) -> bool:
    """Whether a finding's fix can be offered for this one place."""
    return finding.fix is not None and dataset.by_path[finding.range.path].source.is_editable


def is_bulk_fixable(dataset: Dataset, finding: Finding) -> bool:
    """Whether a fix may be applied with many others, unseen. It may be no guess, and may delete no word."""
    fix = finding.fix
    if fix is None or fix.is_guess or not can_fix(dataset, finding):
        return False
    if isinstance(fix, TextFix):
        return all(_edit_keeps_words(dataset, edit) for edit in fix.edits)
    assert finding.row is not None
    if dataset.document_of(finding.row).has_problem(finding.row):
        return False
    old = dataset.index.sample(finding.row)
    if fix.sample is None:
        return not old.text.strip() or _is_copy(dataset, finding)
    new_labels = " ".join(slot.label for slot in fix.sample.slots)  # They may have stood in the text, as markup.
    return old.text == fix.sample.text or not _loses_words(old.text, fix.sample.text, new_labels)


def is_fixable(dataset: Dataset, finding: Finding, *, unsafe: bool, named_rules: Collection[str] = ()) -> bool:
    """Whether `--fix` takes a finding. On weak evidence it relabels only if the user named the rule."""
    is_strong = finding.severity <= Severity.WARNING or finding.rule in named_rules
    return bool(finding.fix and (finding.fix.safe or (unsafe and is_strong))) and is_bulk_fixable(dataset, finding)


def fix_all(draft: Draft, fixable: Callable[[], list[Finding]]) -> int:
    """Fix in rounds, as one fix may uncover another. Returns how many findings were fixed."""
    dataset, fixed = draft.dataset, 0
    left: set[tuple[str, Sample]] = set()  # Never go back to an annotation that a rule moved away from.
    refused: set[TextFix] = set()
    for _ in range(_MAX_ROUNDS):
        findings = [
            finding
            for finding in fixable()
            if finding.fix not in refused
            and not (isinstance(finding.fix, Fix) and (finding.rule, finding.fix.sample) in left)
        ]
        changes, repairs = compatible_fixes(findings)
        if repairs:
            try:
                draft.repair(repairs)
                fixed += len(repairs)
            except CannotEditError:
                sound = _those_that_work(repairs, lambda some: draft.repair(some, keep=False))
                refused |= set(repairs) - set(sound) or set(repairs[1:])
        elif changes := dict(_those_that_work(list(changes.items()), lambda some: dataset.edits(dict(some)))):
            left |= {(f.rule, dataset.index.sample(f.row)) for f in findings if f.row is not None and f.row in changes}
            draft.change(changes)
            fixed += len(changes)
        else:
            break
    return fixed


def _is_copy(dataset: Dataset, finding: Finding) -> bool:
    """Whether all but its id stays in the corpus. Another file counts only if the user has made it a part of that."""
    assert finding.row is not None
    sample, own = dataset.index.sample(finding.row), dataset.document_of(finding.row)
    for where, _ in finding.related:
        document = dataset.by_path[where.path]
        others = (dataset.index.sample(row) for row in document.rows_around(where.start) if row != finding.row)
        is_same = any(other == sample and other.replace(id=sample.id).details == sample.details for other in others)
        if is_same and (document is own or declared_corpus(own.source)):
            return True
    return False


def _edit_keeps_words(dataset: Dataset, edit: TextEdit) -> bool:
    path, start, end = edit.range
    if path not in dataset.by_path:
        return False
    file = dataset.file(path)
    before = file.slice(Position(start.line, 0), start)
    after = file.slice(end, Position(end.line + 1, 0))
    return not _loses_words(before + file.slice(start, end) + after, before + edit.text + after)


def _loses_words(old: str, new: str, may_go: str = "") -> bool:
    """Whether a word or a number is gone with nothing in its place."""
    old_tokens, new_tokens, spared = (Counter(token.text for token in tokenize(text)) for text in (old, new, may_go))
    lost = old_tokens - new_tokens - spared
    return any(map(_LETTER_OR_DIGIT.search, lost)) and not new_tokens - old_tokens


def compatible_fixes(findings: Iterable[Finding]) -> tuple[dict[int, Sample | None], list[TextFix]]:
    """New samples by row, and repairs of markup. Of several fixes to one sample or line, the first is taken."""
    changes: dict[int, Sample | None] = {}
    repairs: list[TextFix] = []
    taken: set[object] = set()
    for finding in sorted(findings, key=lambda finding: finding.severity):
        if isinstance(finding.fix, TextFix):
            ranges = [edit.range for edit in finding.fix.edits]
            lines = {(path, line) for path, start, end in ranges for line in range(start.line, end.line + 1)}
            if taken.isdisjoint(lines):
                taken |= lines
                repairs.append(finding.fix)
        elif finding.fix and finding.row is not None:
            changes.setdefault(finding.row, finding.fix.sample)
    return changes, repairs


def _those_that_work(items: Sequence[_Item], attempt: Callable[[Sequence[_Item]], object]) -> list[_Item]:
    """Leave out what a file cannot hold, so that it does not stop the rest."""
    try:
        attempt(items)
    except CannotEditError:
        halves = [items[: len(items) // 2], items[len(items) // 2 :]] if items[1:] else []
        return [item for half in halves for item in _those_that_work(half, attempt)]
    return list(items)
