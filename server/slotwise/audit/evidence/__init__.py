"""One source of evidence in each module. See `audit.source`, and docs/writing-audit-evidence.md."""
