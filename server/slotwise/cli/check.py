"""`slotwise check`."""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from slotwise.changing.draft import Draft, write_drafts
from slotwise.cli import ci_findings, text_findings
from slotwise.cli.inputs import describe_reading, note, note_read_only, optional_paths_argument, read_options
from slotwise.cli.output import echo_diff, echo_lines
from slotwise.lint.finding import Severity
from slotwise.lint.rule import rules_named
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, absolute, holds_queries
from slotwise.operations.checking import CheckRequest, CheckResult, accept, corpora_to_check
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted

_FORMATS = {
    "concise": text_findings.concise,
    "json": ci_findings.as_json,
    "github": ci_findings.as_github,
    "sarif": ci_findings.as_sarif,
}


def _names(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for value in values for name in value.split(",") if name.strip())
    rules_named(names)
    return names


@click.command()
@optional_paths_argument
@click.option("--select", multiple=True, metavar="RULES", callback=_names, help="Run only these rules or groups.")
@click.option("--ignore", multiple=True, metavar="RULES", callback=_names, help="Leave out these rules or groups.")
@click.option("--fix", is_flag=True, help="Apply safe fixes.")
@click.option("--unsafe-fixes", "unsafe", is_flag=True, help="With --fix or --diff: apply unsafe fixes too.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@click.option("--accept", "accepting", is_flag=True, help="Record all current findings as intended.")
@click.option("--format", "output", type=click.Choice(["full", *_FORMATS]), default="full")
@read_options
def command(
    paths: tuple[str, ...],
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    fix: bool,
    unsafe: bool,
    diff: bool,
    accepting: bool,
    output: str,
    reading: ReadOptions,
) -> None:
    """Find inconsistent annotations in some paths, or in the working folder.

    The exit status is 1 if a warning or an error remains. `slotwise explain` lists the rules.
    """
    if accepting and diff:
        raise click.UsageError("--diff changes nothing, so it cannot go with --accept.")
    query_files = [path for path in paths if holds_queries(path) and not reading.format]
    results = [_checked_queries(absolute(path)) for path in query_files]
    for corpus in corpora_to_check([path for path in paths or ["."] if path not in query_files], reading):
        describe_reading(corpus.dataset, reading, f"Checking {corpus.name}:", as_findings=not accepting)
        if fix or diff:
            note_read_only(corpus.dataset.sources)
        results.append(corpus.check(CheckRequest(select, ignore, fix or diff, unsafe)))
    drafts, fixed = [result.draft for result in results], sum(result.fixed for result in results)
    offer = "" if unsafe and (fix or diff) else _offer(results)
    if diff:
        echo_diff(drafts)
        note(f"Would fix {counted(fixed, 'finding')}.{offer}")
        sys.exit(1 if fixed or _has_warnings(results) else 0)
    files = write_drafts(drafts)
    if accepting:
        results = list(map(_accepted, results))
    echo_lines(text_findings.full(results, select) if output == "full" else _FORMATS[output](results))
    if fix:
        note(f"Fixed {counted(fixed, 'finding')} in {counted(files, 'file')}.")
    if not accepting:
        note(_totals(results) + offer)
    sys.exit(1 if _has_warnings(results) else 0)


def _checked_queries(path: Path) -> CheckResult:
    """What an editor shows for a file of queries before any corpus is loaded."""
    from slotwise.ide.queries import query_findings

    findings = query_findings(TextFile.read(path))
    note(f"Checking the syntax of the queries in {shown_path(path)}.")
    return CheckResult(Draft(Dataset([])), findings, 0, Counter())


def _accepted(result: CheckResult) -> CheckResult:
    if not result.draft.dataset.documents:  # A fault in a query cannot be accepted.
        return result
    file, added = accept(result.draft.dataset, result.findings)
    note(f"Recorded {counted(added, 'new finding')} as intended in {shown_path(file)}.")
    return replace(result, findings=[])


def _has_warnings(results: list[CheckResult]) -> bool:
    return any(finding.severity <= Severity.WARNING for result in results for finding in result.findings)


def _totals(results: list[CheckResult]) -> str:
    counts = Counter(finding.severity for result in results for finding in result.findings)
    plurals = {Severity.INFO: "info"}
    if parts := [counted(counts[severity], str(severity), plurals.get(severity)) for severity in sorted(counts)]:
        return f"Found {', '.join(parts)}."
    has_skipped = any(skipped.importance for result in results for skipped in result.draft.dataset.skipped)
    where = " in the files that were read" if has_skipped else ""
    return f"No problems found{where}. Run `slotwise audit` to look for wrong labels with a model."


def _offer(results: list[CheckResult]) -> str:
    fixable = sum((result.fixable for result in results), Counter[bool]())
    flags = {True: "--fix", False: "--fix --unsafe-fixes (add --diff to preview)"}
    offers = [f"{fixable[safe]:,} with {flags[safe]}" for safe in flags if fixable[safe]]
    return f" Fixable: {'; '.join(offers)}." if offers else ""
