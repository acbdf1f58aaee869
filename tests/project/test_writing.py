"""Whatever goes wrong while a fix is written, no file is damaged."""

import os
import subprocess
import sys

import pytest

from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError
from slotwise.project.draft import Draft, write_drafts
from slotwise.project.renaming import Rename
from tests.support import load, write

FILES = {"a.nlu": "{ A x } -> p\n", "b.nlu": "{ A y } -> p\n" * 500}
RENAME = ["rename", "slot", "A", "B", ".", "--write"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def on_disk(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def run_after(setup):
    code = f"{setup}\nfrom slotwise.cli.main import main\nmain()"
    return subprocess.run([sys.executable, "-B", "-c", code, *RENAME], capture_output=True, text=True)


def test_a_file_that_changed_after_it_was_read_is_not_overwritten(folder):
    write(folder, FILES)
    draft = Draft(load("."))
    draft.change(Rename.of(draft.dataset.index, "slot", "A", "B").changes())
    write(folder, {"b.nlu": "someone's work\n"})
    with pytest.raises(SlotwiseError, match=r"b\.nlu: the file changed after it was read"):
        write_drafts([draft])
    assert on_disk(folder) == FILES | {"b.nlu": "someone's work\n"}


@posix_only
def test_a_write_that_runs_out_of_room_changes_nothing(folder):
    write(folder, FILES)
    run = run_after("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))")
    assert (run.returncode, run.stderr.splitlines(True)[-1]) == (2, "Error: b.nlu: cannot write: File too large.\n")
    assert on_disk(folder) == FILES


@posix_only
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_kill_midway_leaves_each_file_whole(folder, step):
    write(folder, FILES)
    kill = f"import os; real = os.{step}; os.{step} = lambda *given: (real(*given), os.kill(os.getpid(), 9))"
    assert run_after(kill).returncode == -9
    for name, text in FILES.items():
        assert (folder / name).read_text() in (text, text.replace("A", "B"))
    assert len(load(".").index) == 501


def test_a_change_that_a_format_cannot_hold_changes_nothing(folder):
    write(folder, {"a.nlu": "{ A x }\n", "b.bio": "y B-A\n"})
    dataset = load("a.nlu", "b.bio")
    draft = Draft(dataset)
    with pytest.raises(CannotEditError, match=r"b\.bio"):
        draft.change(Rename.of(dataset.index, "slot", "A", "two words").changes())
    assert draft.diff() == ""
