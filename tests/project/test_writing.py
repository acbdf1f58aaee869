"""Whatever goes wrong while a fix is written, no file is damaged."""

import base64
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from slotwise.changing.draft import Draft, write_drafts
from slotwise.changing.renaming import Rename
from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError
from tests.support import load, write

FILES = {"a.nlu": "{ A x } -> p\n", "b.nlu": "{ A y } -> p\n" * 500}
RENAME = ["rename", "slot", "A", "B", ".", "--write"]
BOT = {
    "data/nlu.yml": "nlu:\n- intent: book\n  examples: |\n    - fly away\n",
    "data/stories.yml": "stories:\n- story: s\n  steps:\n  - intent: book\n",
    "domain.yml": "intents:\n- book\n",
}
RENAME_INTENT = ["rename", "intent", "book", "reserve", ".", "--write"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def on_disk(folder):
    """Hidden files too."""
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def run_after(setup, arguments=RENAME):
    code = f"{setup}\nfrom slotwise.cli.main import main\nmain()"
    return subprocess.run([sys.executable, "-B", "-c", code, *arguments], capture_output=True, text=True, timeout=120)


def stopping(step, count, stop):
    """Code that sends a signal right after a system call has run so many times."""
    return (
        f"import os, signal; real, calls = os.{step}, []\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def counted(*given, **named):\n"
        "    calls.append(real(*given, **named))\n"
        f"    if len(calls) == {count}: os.kill(os.getpid(), signal.{stop})\n"
        f"os.{step} = counted"
    )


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
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize(
    ("step", "count"), [("fsync", 1), ("fsync", 7), ("replace", 1), ("replace", 2), ("replace", 3)]
)
def test_an_interrupted_rename_is_undone_and_can_be_run_again(folder, slotwise, stop, step, count):
    write(folder, BOT)
    assert run_after(stopping(step, count, stop), RENAME_INTENT).returncode != 0
    if stop != "SIGKILL":
        assert on_disk(folder) == BOT
    assert slotwise(*RENAME_INTENT).exit_code == 0
    assert on_disk(folder) == {name: text.replace("book", "reserve") for name, text in BOT.items()}


@posix_only
def test_any_command_undoes_a_killed_change_but_spares_later_edits(folder, slotwise):
    write(folder, BOT)
    run_after(stopping("replace", 2, "SIGKILL"), RENAME_INTENT)
    edited = {"data/nlu.yml": BOT["data/nlu.yml"] + "    - my own line\n"}
    write(folder, edited)
    assert "An earlier change was interrupted" in slotwise("check").stderr
    assert on_disk(folder) == BOT | edited


@posix_only
def test_a_kill_after_the_commit_keeps_the_change(folder, slotwise):
    write(folder, BOT)
    assert run_after(stopping("rmdir", 1, "SIGKILL"), RENAME_INTENT).returncode == -9
    assert slotwise("check").exit_code == 0
    assert on_disk(folder) == {name: text.replace("book", "reserve") for name, text in BOT.items()}


def test_a_journal_has_no_power_outside_its_own_folder(folder, slotwise):
    name = base64.b64encode(b"../mine.nlu").decode()
    digests = {name: hashlib.sha256(b"a -> b\n").hexdigest()}
    journal = {"change": "x", "first_folder": "Lg==", "other_folders": [], "new_digests": digests, "created": [name]}
    write(folder, {"mine.nlu": "a -> b\n", "d/a.nlu": "c\n", "d/.slotwise-change/journal.json": json.dumps(journal)})
    slotwise("check", "d")
    assert on_disk(folder) == {"mine.nlu": "a -> b\n", "d/a.nlu": "c\n"}


def test_of_two_writers_at_once_both_hold_or_one_refuses(folder):
    write(folder, {f"{number}.nlu": "{ A x } { B y } -> p\n" for number in range(60)})
    # Both have read the files before either writes.
    wait = (
        "import os, time, pathlib, slotwise.changing.draft as d; real = d.write_files\n"
        "def held(*given):\n"
        "    pathlib.Path(f'.ready{os.getpid()}').touch()\n"
        "    while len(list(pathlib.Path().glob('.ready*'))) < 2: time.sleep(0.001)\n"
        "    real(*given)\n"
        "d.write_files = held"
    )
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda old: run_after(wait, ["rename", "slot", old, old * 2, ".", "--write"]), "AB")
    assert sorted([first.returncode, second.returncode]) == [0, 2]
    expected = "{ AA x } { B y } -> p\n" if first.returncode == 0 else "{ A x } { BB y } -> p\n"
    assert {path.read_text() for path in folder.glob("*.nlu")} == {expected}


def test_a_file_with_a_hard_link_is_refused(folder, slotwise):
    write(folder, FILES)
    os.link(folder / "b.nlu", folder / "b.bak")
    run = slotwise(*RENAME)
    assert (run.exit_code, "hard link" in run.stderr) == (2, True)
    assert on_disk(folder) == FILES | {"b.bak": FILES["b.nlu"]}


def test_a_change_that_a_format_cannot_hold_changes_nothing(folder):
    write(folder, {"a.nlu": "{ A x }\n", "b.bio": "y B-A\n"})
    dataset = load("a.nlu", "b.bio")
    draft = Draft(dataset)
    with pytest.raises(CannotEditError, match=r"b\.bio"):
        draft.change(Rename.of(dataset.index, "slot", "A", "two words").changes())
    assert draft.diff() == ""
