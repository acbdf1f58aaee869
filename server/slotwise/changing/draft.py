"""Changes to a corpus, made in memory first, then shown as a diff or written."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError, TextFix
from slotwise.formats.merge_conflict import read_without_conflict
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import ReadFile
from slotwise.syntax.printer import print_line
from slotwise.text.atomic import write_files
from slotwise.text.diff import unified_diff
from slotwise.text.file import STDIN, TextFile, is_packed
from slotwise.text.ranges import TextEdit, shown_path, shown_place
from slotwise.text.wording import shortened

_MARKUP = re.compile(r'[][(){}"]')


class Draft:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._originals: dict[Path, TextFile] = {}
        self._others: dict[Path, TextFile] = {}  # Files that hold none of the samples, such as a Rasa domain.

    def file(self, path: Path) -> TextFile:
        if path in self.dataset.by_path:
            return self.dataset.file(path)
        if path not in self._others:
            self._others[path] = read_without_conflict(path)
        return self._others[path]

    def revise(self, old: TextFile, new: TextFile) -> None:
        self._originals.setdefault(old.path, old)
        if new.path in self.dataset.by_path:
            self.dataset.set_file(new)
        else:
            self._others[new.path] = new

    def change(self, changes: Mapping[int, Sample | None], besides: Iterable[TextEdit] = ()) -> None:
        """Give rows new samples, or remove them. Nothing changes unless all else would read as before."""
        index = self.dataset.index
        edits = [*self.dataset.edits(changes), *besides]
        unreadable = self._unreadable_lines(edits)
        before, gone, come = self._applied(edits)
        # Counts of hashes, as the samples themselves can take more room than the corpus.
        surplus = Counter(map(hash, map(index.sample, chain(changes, come))))
        surplus.subtract(map(hash, chain(filter(None, changes.values()), map(index.sample, gone))))
        if any(surplus.values()) or self._unreadable_lines(edits) != unreadable:
            self._restore(before)
            missing = (row for row, new in changes.items() if new and surplus[hash(new)] < 0)
            if (row := next(chain(missing, changes), None)) is None:
                raise _harms_others(edits[0])
            wanted = changes[row] or index.sample(row)
            raise CannotEditError(
                f"{self.dataset.shown_place(row)}: this file's format cannot hold"
                f" `{shortened(print_line(wanted))}`. Nothing was changed."
            )

    def repair(self, fixes: Sequence[TextFix], *, keep: bool = True) -> None:
        """Repair markup. Nothing changes unless each fix spares all samples but one, and leaves sound markup."""
        index, edits = self.dataset.index, [edit for fix in fixes for edit in fix.edits]
        unreadable = self._unreadable_lines(edits)
        before, gone, come = self._applied(edits)
        changed = Counter(map(index.sample, gone)) - Counter(map(index.sample, come))
        # A repair may uncover faults in lines that could not be read before.
        breaks_lines = not unreadable and self._unreadable_lines(edits)
        garbles = any(_MARKUP.search(slot.label) for row in come for slot in index.sample(row).slots)
        is_sound = changed.total() <= len(fixes) and len(come) >= len(gone) and not (breaks_lines or garbles)
        if not (is_sound and keep):
            self._restore(before)
        if not is_sound:
            raise _harms_others(edits[0])

    def _applied(self, edits: Iterable[TextEdit]) -> tuple[list[TextFile], list[int], list[int]]:
        """The files as they were, the rows that the edits have retired, and those that they have added."""
        version = self.dataset.index.version
        before = self.apply(edits)
        added, retired = self.dataset.index.changes_since(version)
        return before, retired.tolist(), added.tolist()

    def _restore(self, files: Iterable[TextFile]) -> None:
        for file in files:
            self.revise(file, file)

    def _unreadable_lines(self, edits: Iterable[TextEdit]) -> Counter[Path]:
        """How many each file has, in the documents that some edits reach."""
        documents = filter(None, map(self.dataset.by_path.get, {edit.range.path for edit in edits}))
        return Counter(p.range.path for document in set(documents) for p in document.problems(only_fatal=True))

    def apply(self, edits: Iterable[TextEdit]) -> list[TextFile]:
        """Make text edits, and return the files as they were."""
        pairs = edited_files(edits, lambda path: self.file(path).copy())
        for old, new in pairs:
            self.revise(old, new)
        return [old for old, _ in pairs]

    def changed_files(self) -> list[tuple[TextFile, TextFile]]:
        pairs = ((old, self.file(path)) for path, old in sorted(self._originals.items()))
        return [(old, new) for old, new in pairs if (old.lines, old.line_ends) != (new.lines, new.line_ends)]

    def diff(self) -> str:
        return "".join(unified_diff(old, new) for old, new in self.changed_files())


def _harms_others(edit: TextEdit) -> CannotEditError:
    return CannotEditError(f"{shown_place(edit.range)}: this change would damage other samples. Nothing was changed.")


def edited_files(edits: Iterable[TextEdit], read: ReadFile) -> list[tuple[TextFile, TextFile]]:
    """Each file that some edits reach, before and after them."""
    by_path: dict[Path, list[TextEdit]] = defaultdict(list)
    for edit in edits:
        by_path[edit.range.path].append(edit)
    return [(file, file.edited(by_path[file.path])) for file in map(read, by_path)]


def write_drafts(drafts: Iterable[Draft]) -> int:
    """Write all changed files, or none. Returns how many."""
    drafts = list(drafts)
    contents: dict[Path, bytes] = {}
    based_on = {}
    for draft in drafts:
        if changed := draft.changed_files():
            draft.dataset.require_all_open()
        for old, new in changed:
            name = shown_path(old.path)
            if any(document.source.from_catalogue for document in draft.dataset.documents):
                raise SlotwiseError("A catalogue corpus is read-only. Make your own copy with `slotwise convert`.")
            if old.path == STDIN:
                raise SlotwiseError("Standard input cannot be changed in place. Name a file, or use the diff.")
            if is_packed(old.path):
                raise SlotwiseError(f"{name}: a compressed file is read-only. Unpack it, or use `slotwise convert`.")
            contents[old.path], based_on[old.path] = new.to_bytes(), old.to_bytes()
    write_files(contents, based_on)
    for draft in drafts:
        draft._originals.clear()
    return len(contents)
