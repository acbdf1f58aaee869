"""The closed files that an editor was told to change.

Some editors make such a change in a hidden buffer and never report it. The text of that buffer is then unknown, as the
user may type in it or undo the change. It is known again when the editor opens the file or saves it.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.text.ranges import shown_path
from slotwise.text.wording import listed


class UnseenChanges:
    def __init__(self) -> None:
        self._last_saved: dict[Path, int | None] = {}

    def add(self, paths: Iterable[Path]) -> None:
        self._last_saved |= {path: _time_of_saving(path) for path in paths}

    def forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._last_saved.pop(path, None)

    def refuse(self, paths: Iterable[Path]) -> None:
        """Raise an error if the text of any of these files is unknown."""
        self._last_saved = {path: time for path, time in self._last_saved.items() if time == _time_of_saving(path)}
        if unknown := sorted(shown_path(path) for path in self._last_saved.keys() & set(paths)):
            raise SlotwiseError(
                f"Nothing was changed, because an earlier change to {listed(unknown, 5)} is not saved, and the editor"
                " does not show Slotwise that text. Save and try again. If you undid that change, save all the same."
            )


def _time_of_saving(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None
