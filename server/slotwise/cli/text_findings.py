"""Findings for people: in full, or one to a line."""

from collections import Counter
from collections.abc import Collection, Iterator

from slotwise.cli.output import paint
from slotwise.formats.base import TextFix
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.phrasing import COMPARE
from slotwise.loading.dataset import Dataset
from slotwise.operations.checking import CheckResult
from slotwise.syntax.printer import print_line
from slotwise.text.display import printable, underlined
from slotwise.text.ranges import shown_place
from slotwise.text.wording import shortened

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "blue", Severity.HINT: "cyan"}
_MAX_SOURCE_LINES = 6
_WEAK_FINDINGS_OF_A_RULE = 3


def concise(results: list[CheckResult]) -> Iterator[str]:
    return (_line(finding) for result in results for finding in result.findings)


def full(results: list[CheckResult], named_rules: Collection[str]) -> Iterator[str]:
    return (line for result in results for line in _full(result.draft.dataset, result.findings, named_rules))


def _line(finding: Finding) -> str:
    place = f"{shown_place(finding.range)}:{finding.range.start.column + 1}"
    return f"{place}: {_heading(finding)} {printable(finding.message)}"


def _full(dataset: Dataset, findings: list[Finding], named_rules: Collection[str]) -> Iterator[str]:
    """Warnings and errors in full, up to a limit. Of weaker findings only a few, unless the user named their rule."""
    weak, strong = [], Counter[tuple[str, Severity]]()
    for finding in findings:
        if finding.severity > Severity.WARNING and finding.rule not in named_rules:
            weak.append(finding)
            continue
        strong[finding.rule, finding.severity] += 1
        if strong[finding.rule, finding.severity] <= _most_shown(finding.severity):
            yield from _block(dataset, finding) if finding.range.path in dataset.by_path else [_line(finding)]
    for (rule, severity), count in strong.items():
        if count > (most := _most_shown(severity)):
            yield paint(
                f"{count - most:,} more {rule} findings are not shown. See them with --format concise.", dim=True
            )
    for rule, count in sorted(Counter(finding.rule for finding in weak).items()):
        first = [finding for finding in weak if finding.rule == rule][:_WEAK_FINDINGS_OF_A_RULE]
        yield from (_line(finding._replace(message=finding.message.partition(COMPARE)[0])) for finding in first)
        if count > _WEAK_FINDINGS_OF_A_RULE:
            yield paint(f"  and {count - _WEAK_FINDINGS_OF_A_RULE:,} more: see them with --select {rule}", dim=True)


def _most_shown(severity: Severity) -> int:
    """Of one rule. Many errors mostly have one cause, such as the wrong format."""
    return 50 if severity is Severity.ERROR else 500


def _block(dataset: Dataset, finding: Finding) -> Iterator[str]:
    path, start, end = finding.range
    message, _, example = finding.message.partition(COMPARE)
    lines = dataset.file(path).lines
    numbers = range(start.line, min(end.line + 1, start.line + _MAX_SOURCE_LINES, len(lines)))
    margin = " " * len(str(end.line + 1))
    bar = paint("|", "blue")

    def remark(name: str, text: str) -> str:
        return f"{margin} {paint('=', 'blue')} {paint(f'{name}:', bold=True)} {printable(text)}"

    yield f"{_heading(finding)} {paint(printable(message), bold=True)}"
    yield f"{margin}{paint('-->', 'blue')} {shown_place(finding.range)}:{start.column + 1}"
    yield f"{margin} {bar}"
    for number in numbers:
        first = start.column if number == start.line else 0
        shown, carets = underlined(lines[number], first, end.column if number == end.line else len(lines[number]))
        yield f"{paint(f'{number + 1:>{len(margin)}}', 'blue')} {bar} {shown}"
        yield f"{margin} {bar} {paint(carets, _COLOURS[finding.severity], bold=True)}"
    if finding.row is not None:
        sample = dataset.index.sample(finding.row)
        # Where words and labels stand apart, the source line alone says little.
        parts = [*filter(str.isalnum, sample.text.split()), *(slot.label for slot in sample.slots)]
        if not all(part in lines[start.line] for part in parts):
            yield remark("sample", shortened(print_line(sample), 200))
    for where, note in finding.related:
        yield remark("compare", f"{example or note}  ({shown_place(where)})")
    if fix := finding.fix:
        yield remark("fix" if fix.safe else "unsafe fix", fix.title)
        if not isinstance(fix, TextFix) and fix.sample:
            yield f"{margin}     {paint(printable(shortened(print_line(fix.sample), 200)), 'green')}"
    yield ""


def _heading(finding: Finding) -> str:
    return paint(f"{finding.severity!s}[{finding.rule}]:", _COLOURS[finding.severity], bold=True)
