"""Follow a rename in the accepted findings, which know a sample by its content."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from slotwise.changing.accepted_file import acceptances_in, accepted_paths, revised
from slotwise.changing.mentions.search import MentionSearch
from slotwise.corpus.sample import Sample
from slotwise.formats.base import CannotEditError
from slotwise.lint.accepted import Acceptance, markup_of
from slotwise.syntax.line import parse_line
from slotwise.syntax.printer import print_line
from slotwise.text.diff import edits_between
from slotwise.text.file import TextFile
from slotwise.text.ranges import TextEdit


class _Successor(NamedTuple):
    old: Acceptance
    new: Acceptance
    keeps_old: bool  # Some sample that is not renamed still needs the old record.


def follow_in_accepted_findings(search: MentionSearch) -> None:
    folders: dict[Path, Path] = {}  # For each file, the folder whose data may share it.
    for dataset in search.renamed_datasets:
        settings = dataset.sources[0].settings.path
        folders |= {path: (settings or path).parent for path in accepted_paths(dataset) if path.is_file()}
    for path, folder in folders.items():
        file = search.read(path)
        records = set(acceptances_in(file))
        successors = [*_of_samples(search, folder, records), *_of_markup(search, folder, records)]
        gone = {each.old for each in successors if not each.keeps_old}
        search.edits += edits_between(file, revised(file, {each.new: each.old for each in successors}, gone))


def _of_samples(search: MentionSearch, folder: Path, records: set[Acceptance]) -> Iterator[_Successor]:
    change = search.change
    parsed = ((record, parse_line(record.sample)) for record in records if record.sample is not None)
    samples = {record: old for record, old in parsed if isinstance(old, Sample) and change.renamed(old) != old}
    if not samples:
        return
    usage = search.usage(folder)
    renamed, staying = (set(usage.samples(renamed=is_renamed)) for is_renamed in (True, False))
    for record, old in samples.items():
        # With the old name gone, even a record of a sample that is absent now follows: it may be on another branch.
        if old in renamed or not staying:
            yield _Successor(record, record._replace(sample=print_line(change.renamed(old))), old in staying)


def _of_markup(search: MentionSearch, folder: Path, records: set[Acceptance]) -> Iterator[_Successor]:
    if not (markup := {record.markup for record in records if record.markup}):
        return
    search.load(search.sources_under(folder))
    futures: dict[str, set[str]] = defaultdict(set)  # By the text of some lines, what they become.
    for loaded in search.loaded:
        files = map(loaded.dataset.file, loaded.dataset.by_path)
        lines = [(file, at) for file in files for at, line in enumerate(file.lines) if markup_of(line) in markup]
        edits = list(search.edits)
        with suppress(CannotEditError):  # The library can change more than a file can hold.
            edits += loaded.dataset.edits(loaded.change.changes()) if lines else ()
        by_line: dict[tuple[Path, int], list[TextEdit]] = defaultdict(list)
        for edit in edits:
            if edit.range.start.line == edit.range.end.line:
                by_line[edit.range.path, edit.range.start.line].append(edit)
        for file, number in lines:
            own = (edit._replace(range=edit.range.moved(-number)) for edit in by_line[file.path, number])
            new = TextFile.of(file.path, file.lines[number]).edited(own).lines[-1]
            futures[markup_of(file.lines[number])].add(markup_of(new))
    for record in records:
        texts = futures.get(record.markup or "", set())
        for new in texts - {record.markup}:
            yield _Successor(record, record._replace(markup=new), record.markup in texts)
