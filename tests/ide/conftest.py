"""One string holds a test's files and its cursor: `=== name` starts a file, `‸` is the cursor, two are a selection."""

import re
from dataclasses import dataclass
from textwrap import dedent

import pytest

from slotwise.ide.code_actions import code_actions
from slotwise.ide.diagnostics import diagnostics
from slotwise.ide.loading import Reload
from slotwise.ide.proposal import Proposal, merged, read_back
from slotwise.ide.workspace import Buffer, Workspace
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range
from tests.support import write


@dataclass
class Scene:
    workspace: Workspace
    selection: Range

    @property
    def cursor(self):
        return self.workspace, self.selection.path, self.selection.start

    @property
    def corpus(self):
        return self.workspace.by_path[self.selection.path]

    def path(self, name):
        return self.workspace.folders[0] / name

    def text_at(self, where):
        return self.workspace.file(where.path).slice(where.start, where.end)

    def places(self, ranges):
        return [f"{where.path.name}:{where.start.line + 1} {self.text_at(where)}" for where in ranges]

    def findings(self, name=None):
        shown = diagnostics(self.workspace, self.path(name) if name else self.selection.path).shown
        return sorted((finding.range.start.line + 1, finding.rule) for finding in shown)

    def actions(self, *kinds):
        return {action.title: action.effect for action in code_actions(self.workspace, self.selection, kinds or None)}

    def apply(self, effect):
        """Make edits as an editor would. Returns the lines that are new."""
        edits = read_back(effect if isinstance(effect, Proposal) else merged(effect()))
        lines = []
        for path in sorted({edit.range.path for edit in edits}):
            old = self.workspace.text_to_edit(path)
            new = old.edited(edit for edit in edits if edit.range.path == path)
            lines += [line for line in new.lines if line not in old.lines]
            self.workspace.open(Buffer(new, ""))
        return lines


@pytest.fixture
def scene(folder):
    """Writes the files, opens the one with the cursor, or else the first, and loads the folder."""

    def build(text):
        first, *named = re.split(r"^=== (.+)\n", dedent(text).lstrip("\n"), flags=re.MULTILINE)
        files = dict(zip(named[::2], named[1::2], strict=True)) | ({"a.nlu": first} if first else {})
        write(folder, {name: content.replace("‸", "") for name, content in files.items()})
        name = next((name for name, content in files.items() if "‸" in content), next(iter(files)))
        parts = files[name].split("‸")
        before = ["".join(parts[:count]) for count in range(1, len(parts))] or [""]
        marks = [Position(text.count("\n"), len(text.rpartition("\n")[2])) for text in before]
        workspace = Workspace([folder])
        workspace.open(Buffer(TextFile.read(folder / name), ""))
        Reload(workspace).run()
        return Scene(workspace, Range(folder / name, marks[0], marks[-1]))

    return build
