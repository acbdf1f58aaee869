"""Findings for programs: JSON, GitHub's workflow commands, and SARIF."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from slotwise.cli.inputs import note
from slotwise.cli.output import json_list
from slotwise.formats.base import TextFix
from slotwise.lint.accepted import acceptance_of
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.rule import all_rules
from slotwise.loading.dataset import Dataset
from slotwise.operations.checking import CheckResult
from slotwise.text.display import printable
from slotwise.text.ranges import Range, relative_path
from slotwise.text.wording import shortened

_MOST_FOR_GITHUB = 25_000
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
# In a SARIF message, brackets make links and braces make placeholders.
_SARIF_TEXT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def as_json(results: list[CheckResult]) -> Iterator[str]:
    return json_list(_record(finding) for result in results for finding in result.findings)


def _record(finding: Finding) -> dict[str, Any]:
    path, start, end = finding.range
    fix = finding.fix
    result = {} if fix is None or isinstance(fix, TextFix) else {"sample": fix.sample and fix.sample.to_json()}
    return {
        "rule": finding.rule,
        "severity": str(finding.severity),
        "path": relative_path(path),
        "line": start.line + 1,
        "column": start.column + 1,
        "end_line": end.line + 1,
        "end_column": end.column + 1,
        "message": finding.message,
        "related": [
            {"path": relative_path(where.path), "line": where.start.line + 1, "message": note}
            for where, note in finding.related
        ],
        "fix": fix and {"safe": fix.safe, "title": fix.title, **result},
    }


def _for_github(results: list[CheckResult]) -> list[tuple[Dataset, Finding]]:
    findings = [(result.draft.dataset, finding) for result in results for finding in result.findings]
    if len(findings) <= _MOST_FOR_GITHUB:
        return findings
    note(f"GitHub takes {_MOST_FOR_GITHUB:,} findings at most, so only the most severe are given.")
    return sorted(findings, key=lambda pair: pair[1].severity)[:_MOST_FOR_GITHUB]


def as_github(results: list[CheckResult]) -> Iterator[str]:
    root = _repository_root()
    for _, finding in _for_github(results):
        path, start, end = finding.range
        properties = {"title": f"slotwise ({finding.rule})", "file": printable(_from_root(path, root))}
        properties |= {"line": str(start.line + 1), "endLine": str(end.line + 1)}
        if start.line == end.line:  # GitHub takes no columns for several lines.
            properties |= {"col": str(start.column + 1), "endColumn": str(end.column + 1)}
        listed = ",".join(f"{name}={value.translate(_GITHUB_PROPERTY)}" for name, value in properties.items())
        level = _LEVELS.get(finding.severity, "notice")
        yield f"::{level} {listed}::{printable(finding.message).translate(_GITHUB_MESSAGE)}"


def as_sarif(results: list[CheckResult]) -> Iterator[str]:
    root, findings, seen = _repository_root(), _for_github(results), Counter[object]()

    def fingerprint(dataset: Dataset, finding: Finding) -> str:
        """What GitHub knows a finding by when its line has moved: the sample, or else the line's text."""
        content = acceptance_of(dataset, finding) if finding.range.path in dataset.by_path else finding.rule
        seen[finding.range.path, content] += 1
        return f"{hashlib.sha256(ascii(content).encode()).hexdigest()[:16]}:{seen[finding.range.path, content]}"

    rules = [all_rules()[name] for name in sorted({finding.rule for _, finding in findings} & all_rules().keys())]
    descriptions = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": shortened(" ".join(" ".join(rule.page.split("\n\n")[:2]).split()), 1024)},
            "help": {"text": rule.page, "markdown": rule.page},
            "defaultConfiguration": {"level": _sarif_level(rule.severity)},
        }
        for rule in rules
    ]
    records = [
        {
            "ruleId": finding.rule,
            "level": _sarif_level(finding.severity),
            "message": _sarif_message(finding.message),
            "locations": [_sarif_location(finding.range, root)],
            "partialFingerprints": {"primaryLocationLineHash": fingerprint(dataset, finding)},
            "relatedLocations": [
                _sarif_location(where, root) | {"id": number, "message": _sarif_message(note)}
                for number, (where, note) in enumerate(finding.related)
            ],
        }
        for dataset, finding in findings
    ]
    tool = {"driver": {"name": "slotwise", "version": version("slotwise"), "rules": descriptions}}
    run = {"tool": tool, "columnKind": "unicodeCodePoints", "results": records}
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    yield json.dumps(log, ensure_ascii=False, indent=1)


def _sarif_level(severity: Severity) -> str:
    return _LEVELS.get(severity, "note")


def _sarif_message(text: str) -> dict[str, str]:
    return {"text": text.translate(_SARIF_TEXT)}


def _sarif_location(where: Range, root: Path) -> dict[str, Any]:
    path, start, end = where
    shown = _from_root(path, root)
    region = {"startLine": start.line + 1, "startColumn": start.column + 1}
    region |= {"endLine": end.line + 1, "endColumn": end.column + 1}
    uri = path.as_uri() if Path(shown).is_absolute() else quote(os.fsencode(shown))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _repository_root() -> Path:
    """GitHub takes paths from there, whichever folder a step runs in."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)


def _from_root(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
