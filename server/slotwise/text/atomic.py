"""Write files so that a crash or a full disk never leaves one half written."""

import os
import shutil
import sys
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.text.ranges import shown_path


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its target first; replace the targets only when all are on disk."""
    staged: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            target = path.resolve()  # Through a symbolic link, which stays a link.
            if target.exists() and not target.is_file():
                raise SlotwiseError(f"{shown_path(path)}: cannot write: it is not a regular file.")
            if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                raise SlotwiseError(f"{shown_path(path)}: cannot write: the file is read-only.")
            target.parent.mkdir(parents=True, exist_ok=True)
            staged[target] = draft = target.with_name(f".slotwise-{uuid.uuid4().hex}.tmp")
            with draft.open("xb") as stream:
                if target.exists():
                    _take_after(target, draft)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        for path, draft in staged.items():
            draft.replace(path)
    except OSError as error:
        raise SlotwiseError(f"{shown_path(path)}: cannot write: {error.strerror}.") from None
    finally:
        for draft in staged.values():
            draft.unlink(missing_ok=True)


def _take_after(target: Path, draft: Path) -> None:
    """Root in a container must not take over a user's file. Others may not give one away, and need not."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, target.stat().st_uid, target.stat().st_gid)
    shutil.copymode(target, draft)
