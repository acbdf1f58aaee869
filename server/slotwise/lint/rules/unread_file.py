from slotwise.lint.rule import Findings, RuleContext, Severity, rule


@rule("unread-file", "files", Severity.WARNING)
def unread_file(_context: RuleContext) -> Findings:
    """A file or a folder looks like training data, but it was not read.

    Its samples are missing from every check and every figure. The message says why it was not read.

    | Cause | What to do |
    |---|---|
    | Slotwise does not know its columns or fields | Name them under `fields` in the [settings](settings.md). |
    | `.gitignore` hides it | Give its path on the command line, or name it in the settings. |
    | It cannot be opened | Correct its permissions. |

    If it is not training data, list it under `exclude` in the settings.
    """
    # Such a file belongs to no corpus, so these findings are made where the files are collected.
    return []
