"""Changes to a corpus, made in memory first, then shown as a diff or written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError
from slotwise.project.dataset import Dataset
from slotwise.project.source import ReadFile
from slotwise.syntax.printer import print_line
from slotwise.text.atomic import write_files
from slotwise.text.diff import unified_diff
from slotwise.text.file import STDIN, TextFile, read_bytes
from slotwise.text.ranges import TextEdit, shown_path
from slotwise.text.wording import shortened


class Draft:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._originals: dict[Path, TextFile] = {}
        self._others: dict[Path, TextFile] = {}  # Files that hold none of the samples, such as a Rasa domain.

    def file(self, path: Path) -> TextFile:
        if path in self.dataset.by_path:
            return self.dataset.file(path)
        if path not in self._others:
            self._others[path] = TextFile.read(path)
        return self._others[path]

    def revise(self, old: TextFile, new: TextFile) -> None:
        self._originals.setdefault(old.path, old)
        if new.path in self.dataset.by_path:
            self.dataset.set_file(new)
        else:
            self._others[new.path] = new

    def change(self, changes: Mapping[int, Sample | None], besides: Iterable[TextEdit] = ()) -> None:
        """Give rows new samples, or remove them. If the files would not read back so, nothing changes."""
        index = self.dataset.index
        rows_before, retired_before = len(index.texts), len(index.retired)
        before = self.apply([*self.dataset.edits(changes), *besides])
        # Counts of hashes, as the samples themselves can take more room than the corpus.
        surplus = Counter(map(hash, map(index.sample, chain(changes, range(rows_before, len(index.texts))))))
        surplus.subtract(
            map(hash, chain(filter(None, changes.values()), index.samples(index.retired[retired_before:])))
        )
        if any(surplus.values()):
            row = next((row for row, new in changes.items() if new and surplus[hash(new)] < 0), next(iter(changes)))
            for file in before:
                self.revise(file, file)
            (path, line), wanted = self.dataset.place(row), changes[row] or index.sample(row)
            raise CannotEditError(
                f"{shown_path(path)}:{line + 1}: this file's format cannot hold"
                f" `{shortened(print_line(wanted))}`. Nothing was changed."
            )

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


def edited_files(edits: Iterable[TextEdit], read: ReadFile) -> list[tuple[TextFile, TextFile]]:
    """Each file that some edits reach, before and after them."""
    by_path: dict[Path, list[TextEdit]] = defaultdict(list)
    for edit in edits:
        by_path[edit.range.path].append(edit)
    return [(file, file.edited(by_path[file.path])) for file in map(read, by_path)]


def write_drafts(drafts: Iterable[Draft]) -> int:
    """Write all changed files, or none. Returns how many."""
    drafts = list(drafts)
    contents = {}
    for draft in drafts:
        for old, new in draft.changed_files():
            name = shown_path(old.path)
            if any(document.source.from_catalogue for document in draft.dataset.documents):
                raise SlotwiseError("A catalogue corpus is read-only. Make your own copy with `slotwise convert`.")
            if old.path == STDIN:
                raise SlotwiseError("Standard input cannot be changed in place. Name a file, or use the diff.")
            if old.path.suffix == ".gz":
                raise SlotwiseError(f"{name}: a compressed file is read-only. Unpack it first.")
            if read_bytes(old.path) != old.to_bytes():
                raise SlotwiseError(f"{name}: the file changed after it was read. Nothing was written.")
            contents[old.path] = new.to_bytes()
    write_files(contents)
    for draft in drafts:
        draft._originals.clear()
    return len(contents)
