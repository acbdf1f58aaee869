"""The one writer. A change to several files is made whole or not at all, and only to the text that it was meant for."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.text import journal
from slotwise.text.ranges import shown_path

_LOCK_SECONDS = 60
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def write_files(contents: Mapping[Path, bytes], based_on: Mapping[Path, bytes | None] | None = None) -> None:
    """`based_on` has what files held when the new contents were worked out: `None` if they did not exist."""
    if not contents:
        return
    targets = {path: path.resolve() for path in contents}  # Through a symbolic link, which stays a link.
    with _write_lock(), _stop_signals_held() as received:
        journal.roll_back({target.parent for target in targets.values()})
        for path, target in targets.items():
            with _naming(path):
                _require_replaceable(path, target)
        change = journal.Transaction({target: contents[path] for path, target in targets.items()})
        try:
            for path, target in targets.items():
                with _naming(path):
                    _stage(change, target, contents[path])
            with _naming(path):
                change.begin()
            for path, target in targets.items():
                with _naming(path):
                    if based_on and path in based_on and based_on[path] != _content(target):
                        raise SlotwiseError(
                            f"{shown_path(path)}: the file changed after it was read. Nothing was written. Try again."
                        )
                    change.new_file(target).replace(target)
            if received:
                raise SlotwiseError("The change was interrupted. Nothing was written.")
            change.commit()
        finally:
            journal.roll_back(change.folders)  # After a commit, this only cleans up.


def undo_interrupted_writes(folders: Iterable[Path]) -> list[Path]:
    """Put back the files that a killed process left half changed in some folders. Returns those files."""
    if not (affected := [folder for folder in folders if journal.is_in(folder)]):
        return []
    with _write_lock(), _stop_signals_held():
        return journal.roll_back(affected)


def _require_replaceable(path: Path, target: Path) -> None:
    if not target.exists():
        return
    if not target.is_file():
        cause = "it is not a regular file"
    elif not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        cause = "the file is read-only"
    elif target.stat().st_nlink > 1:
        cause = "the file has another name (a hard link), which would keep the old text. Use a copy or a symbolic link"
    else:
        return
    raise SlotwiseError(f"{shown_path(path)}: cannot write: {cause}.")


def _stage(change: journal.Transaction, target: Path, data: bytes) -> None:
    change.new_file(target).parent.mkdir(parents=True, exist_ok=True)
    _write_like(target, change.new_file(target), data)
    if change.needs_backups and target.exists():
        _write_like(target, change.backup(target), target.read_bytes())
        shutil.copystat(target, change.backup(target))


def _write_like(target: Path, path: Path, data: bytes) -> None:
    """Create a file with the owner and the mode of the one that it may replace."""
    with path.open("xb") as stream:
        if target.exists():
            if sys.platform != "win32":
                # Root in a container must not take over a user's file. Others may not give one away, and need not.
                with suppress(OSError):
                    os.chown(path, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, path)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SlotwiseError(f"{shown_path(path)}: cannot write: {error.strerror}.") from None


@contextmanager
def _write_lock() -> Iterator[None]:
    """A user's processes write one at a time. The system frees the lock of one that is killed."""
    from filelock import FileLock, Timeout

    user = "" if sys.platform == "win32" else f"-{os.getuid()}"
    try:
        with FileLock(Path(tempfile.gettempdir()) / f"slotwise{user}.lock", timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise SlotwiseError("Another Slotwise process is still writing files. Try again when it is done.") from None


@contextmanager
def _stop_signals_held() -> Iterator[list[int]]:
    """Ctrl-C and the like take effect only after the block. It gets a list of those that have come."""
    received: list[int] = []
    numbers = _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
    handlers = {number: handler for number in numbers if (handler := signal.getsignal(number)) is not None}
    handlers = {number: handler for number, handler in handlers.items() if handler is not signal.SIG_IGN}
    for number in handlers:
        signal.signal(number, lambda number, _frame: received.append(number))
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
