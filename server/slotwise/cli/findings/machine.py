"""Findings for programs: JSON, GitHub's workflow commands, and SARIF."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from slotwise.cli.output import json_list
from slotwise.formats.base import TextFix
from slotwise.lint.accepted import acceptance_of
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.rule import all_rules
from slotwise.loading.dataset import Dataset
from slotwise.text.display import printable
from slotwise.text.ranges import Range, relative_path
from slotwise.text.wording import shortened

_MOST_FOR_GITHUB = 25_000
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
# In a SARIF message, brackets make links and braces make placeholders.
_SARIF_TEXT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def as_json(findings: list[Finding]) -> Iterator[str]:
    return json_list(map(_record, findings))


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


def within_github_limit(findings: list[Finding]) -> list[Finding]:
    if len(findings) <= _MOST_FOR_GITHUB:
        return findings
    return sorted(findings, key=lambda finding: finding.severity)[:_MOST_FOR_GITHUB]


def as_github(findings: list[Finding]) -> Iterator[str]:
    root = _repository_root()
    for finding in findings:
        path, start, end = finding.range
        properties = {"title": f"slotwise ({finding.rule})", "file": printable(_from_root(path, root))}
        properties |= {"line": str(start.line + 1), "endLine": str(end.line + 1)}
        if start.line == end.line:  # GitHub takes no columns for several lines.
            properties |= {"col": str(start.column + 1), "endColumn": str(end.column + 1)}
        listed = ",".join(f"{name}={value.translate(_GITHUB_PROPERTY)}" for name, value in properties.items())
        level = _LEVELS.get(finding.severity, "notice")
        yield f"::{level} {listed}::{printable(finding.message).translate(_GITHUB_MESSAGE)}"


def fingerprints(dataset: Dataset, findings: list[Finding]) -> dict[Range, str]:
    """What GitHub knows a finding by when its line has moved: the sample, or else the line's text."""
    contents = {
        finding.range: acceptance_of(dataset, finding)[1:]
        for finding in findings
        if finding.range.path in dataset.by_path
    }
    return {where: hashlib.sha256(ascii(content).encode()).hexdigest()[:16] for where, content in contents.items()}


def as_sarif(findings: list[Finding], fingerprints: Mapping[Range, str]) -> Iterator[str]:
    root, seen = _repository_root(), Counter[object]()

    def fingerprint(finding: Finding) -> str:
        content = fingerprints.get(finding.range, "file")
        seen[key := (finding.rule, finding.range.path, content)] += 1
        return f"{content}:{seen[key]}"

    rules = [all_rules()[name] for name in sorted({finding.rule for finding in findings})]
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
    results = [
        {
            "ruleId": finding.rule,
            "level": _sarif_level(finding.severity),
            "message": _sarif_message(finding.message),
            "locations": [_sarif_location(finding.range, root)],
            "partialFingerprints": {"primaryLocationLineHash": fingerprint(finding)},
            "relatedLocations": [
                _sarif_location(where, root) | {"id": number, "message": _sarif_message(note)}
                for number, (where, note) in enumerate(finding.related)
            ],
        }
        for finding in findings
    ]
    tool = {"driver": {"name": "slotwise", "version": version("slotwise"), "rules": descriptions}}
    run = {"tool": tool, "columnKind": "unicodeCodePoints", "results": results}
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
