"""`slotwise check`."""

import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import click
from msgspec.structs import replace

from slotwise.changing.draft import Draft, write_drafts
from slotwise.changing.fixing import fix_all, is_fixable
from slotwise.cli.findings import machine, terminal
from slotwise.cli.inputs import describe_reading, note, note_read_only, optional_paths_argument, read_options
from slotwise.cli.output import echo_diff, echo_lines
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.rule import rules_named
from slotwise.loading.discovery import ReadOptions, absolute, holds_queries
from slotwise.operations.checking import CheckedCorpus, accept, corpora_to_check, linter_for
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range, shown_path
from slotwise.text.wording import counted

_FOR_PROGRAMS = ("json", "github", "sarif")


def _names(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for value in values for name in value.split(",") if name.strip())
    rules_named(names)
    return names


@click.command()
@optional_paths_argument
@click.option("--select", multiple=True, metavar="RULES", callback=_names, help="Run only these rules or groups.")
@click.option("--ignore", multiple=True, metavar="RULES", callback=_names, help="Leave out these rules or groups.")
@click.option("--fix", is_flag=True, help="Apply safe fixes.")
@click.option("--unsafe-fixes", "unsafe", is_flag=True, help="With --fix or --diff: also change labels.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@click.option("--accept", "accepting", is_flag=True, help="Record all current findings as intended.")
@click.option("--format", "output", type=click.Choice(["full", "concise", *_FOR_PROGRAMS]), default="full")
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
    run = _Run(select, ignore, fix or diff, unsafe)
    lines: list[str] = []  # Held back, as they describe the files only once the fixes are written.
    fingerprints: dict[Range, str] = {}
    query_files = [path for path in paths if holds_queries(path) and not reading.format]
    for path in query_files:
        run.findings += (findings := _query_findings(absolute(path)))
        lines += terminal.concise(findings)
    for corpus in corpora_to_check([path for path in paths or ["."] if path not in query_files], reading):
        describe_reading(corpus.dataset, reading, f"Checking {corpus.name}:", as_findings=not accepting)
        findings = run.check(corpus)
        if accepting:
            file, added = accept(corpus.dataset, findings)
            note(f"Recorded {counted(added, 'new finding')} as intended in {shown_path(file)}.")
            continue
        run.findings += findings
        if output == "sarif":
            fingerprints |= machine.fingerprints(corpus.dataset, findings)
        if not diff and output not in _FOR_PROGRAMS:
            lines += terminal.full(corpus.dataset, findings, select) if output == "full" else terminal.concise(findings)
    if diff:
        echo_diff(run.drafts)
        note(f"Would fix {counted(run.fixed, 'finding')}.{run.offer()}")
    else:
        files = write_drafts(run.drafts)
        if output == "json":
            lines = list(machine.as_json(run.findings))
        elif output in _FOR_PROGRAMS:
            worst = machine.within_github_limit(run.findings)
            lines = list(machine.as_github(worst) if output == "github" else machine.as_sarif(worst, fingerprints))
            if len(worst) < len(run.findings):
                note(f"GitHub takes {len(worst):,} findings at most, so only the most severe are given.")
        echo_lines(lines)
        if fix:
            note(f"Fixed {counted(run.fixed, 'finding')} in {counted(files, 'file')}.")
        if not accepting:
            note(run.tally() + run.offer())
    failed = any(finding.severity <= Severity.WARNING for finding in run.findings) or (diff and run.fixed)
    sys.exit(1 if failed else 0)


def _query_findings(path: Path) -> list[Finding]:
    """What an editor shows for a file of queries before any corpus is loaded."""
    from slotwise.ide.buffer import QUERIES, Buffer
    from slotwise.ide.queries import query_findings
    from slotwise.ide.workspace import Workspace

    workspace = Workspace()
    workspace.open(Buffer(TextFile.read(path), QUERIES))
    note(f"Checking the syntax of the queries in {shown_path(path)}.")
    return query_findings(workspace, path)


@dataclass
class _Run:
    select: tuple[str, ...]
    ignore: tuple[str, ...]
    fixing: bool
    unsafe: bool
    findings: list[Finding] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    fixed: int = 0
    all_was_read: bool = True
    fixable: Counter[bool] = field(default_factory=Counter)  # By whether the fix is safe.

    def check(self, corpus: CheckedCorpus) -> list[Finding]:
        """A corpus's findings, after any fixes. Fixes are not yet written."""
        dataset = corpus.dataset
        self.all_was_read &= not any(skipped.importance for skipped in dataset.skipped)
        options = dataset.settings.values.lint
        if self.select:
            options = replace(options, select=self.select, ignore=())
        linter = linter_for(dataset, replace(options, ignore=options.ignore + self.ignore))

        def fixable(findings: list[Finding], unsafe: bool) -> list[Finding]:
            return [f for f in findings if is_fixable(dataset, f, unsafe=unsafe, named_rules=self.select)]

        if self.fixing:
            note_read_only(dataset.sources)
            self.drafts.append(Draft(dataset))
            self.fixed += fix_all(self.drafts[-1], lambda: fixable(corpus.findings(linter), self.unsafe))
        findings = corpus.findings(linter)
        self.fixable.update(finding.fix.safe for finding in fixable(findings, True) if finding.fix)
        return findings

    def tally(self) -> str:
        counts = Counter(finding.severity for finding in self.findings)
        plurals = {Severity.INFO: "info"}
        parts = [counted(counts[severity], str(severity), plurals.get(severity)) for severity in sorted(counts)]
        if parts:
            return f"Found {', '.join(parts)}."
        where = "" if self.all_was_read else " in the files that were read"
        return f"No problems found{where}. Run `slotwise audit` to look for wrong labels with a model."

    def offer(self) -> str:
        flags = {True: "--fix", False: "--fix --unsafe-fixes (add --diff to preview)"}
        offers = [f"{self.fixable[safe]:,} with {flags[safe]}" for safe in flags if self.fixable[safe]]
        return f" Fixable: {'; '.join(offers)}." if offers and not (self.fixing and self.unsafe) else ""
