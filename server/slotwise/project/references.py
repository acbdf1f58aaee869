"""Follow a rename through the rest of a Rasa project, so that it still trains."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.formats.rasa.domain import SYSTEM_INTENTS, domain_files
from slotwise.formats.rasa.mention_edits import Placed, mention_edits
from slotwise.formats.rasa.mentions import Kind, mentions_in
from slotwise.project.dataset import Dataset
from slotwise.project.discovery import sources_under
from slotwise.project.grouping import domain_path, project_of, rasa_project
from slotwise.project.renaming import Rename
from slotwise.project.source import ReadFile
from slotwise.project.walk import walk
from slotwise.text.ranges import TextEdit, shown_path
from slotwise.text.wording import listed


@dataclass
class References:
    """What a rename changes besides samples, and what is left for the user to do."""

    edits: list[TextEdit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def references(dataset: Dataset, change: Rename, read: ReadFile) -> References:
    """For a dataset in which the samples are not yet renamed."""
    changed = set(dataset.index.document[change.rows].tolist())
    projects: dict[Path | None, list[int]] = defaultdict(list)
    for document in dataset.documents:
        if document.source.format.name == "rasa" and document.source.is_editable:
            projects[rasa_project(document.source)].append(document.number)
    result = References()
    for folder, documents in projects.items():
        if not changed.isdisjoint(documents):
            project = _Project(folder, dataset, documents, change, read)
            result.edits += project.edits()
            result.notes += project.notes
    return result


class _Project:
    """With no folder, it is Rasa files that have no domain."""

    def __init__(
        self, folder: Path | None, dataset: Dataset, documents: Sequence[int], change: Rename, read: ReadFile
    ) -> None:
        self.notes: list[str] = []
        self._folder, self._dataset, self._documents, self._change = folder, dataset, documents, change
        domain = folder and domain_path(folder)
        walked = [path for path, _ in walk(folder) if project_of(path) == folder] if folder else []
        own = [dataset.documents[number].source.path for number in documents]
        self._paths = list(dict.fromkeys([*(domain_files(domain) if domain else ()), *own, *walked]))
        yaml = {path.resolve(): path for path in reversed(self._paths) if path.suffix.lower() in (".yml", ".yaml")}
        files = map(read, sorted(yaml.values()))
        # The new names count too, as they may be declared already.
        words = _any_of(map(self._base, [*change.names, *change.names.values()]))
        named = (file for file in files if any(map(words.search, file.lines)))
        self._mentions = [Placed(file, mention) for file in named for mention in mentions_in(file)]

    def edits(self) -> list[TextEdit]:
        kind, names = self._change.kind, self._change.names
        old, new = next((self._base(before), self._base(after)) for before, after in names.items())
        uses = list(self._uses_left())
        kept = {name for name, _ in uses}
        renames: dict[tuple[Kind, str], str] = {}
        for before, after in names.items():
            if kind == "intent" and "/" in before and "/" in after and before not in kept:
                renames["intent", before] = after
                renames |= self._response(before, after)
        if old != new and not (reason := self._why_kept(old, uses)):
            renames[kind, old] = new
            if old not in names:
                renames["action", f"utter_{old}"] = f"utter_{new}"
                renames |= self._response(old, new)
            self._note_effects(old, new)
        elif old != new and self._folder:
            self.notes.append(f"The domain, stories and rules keep `{old}` and do not get `{new}`: {reason}.")
        self._note_code({name for its_kind, name in renames if its_kind == kind})
        return mention_edits(self._mentions, renames)

    def _base(self, name: str) -> str:
        """What the domain calls a label: `faq` for the retrieval intent `faq/hours`."""
        return name.partition("/")[0] if self._change.kind == "intent" else name

    def _places(self, kind: Kind, name: str) -> list[str]:
        return [placed.place for placed in self._mentions if placed.key == (kind, name)]

    def _response(self, old: str, new: str) -> dict[tuple[Kind, str], str]:
        places = self._places("response", f"utter_{old}")
        if places and self._places("response", f"utter_{new}"):
            self.notes.append(f"{places[0]}: `utter_{old}` is no longer used, as `utter_{new}` answers in its place.")
            return {}
        return {("response", f"utter_{old}"): f"utter_{new}"}

    def _why_kept(self, old: str, uses: Sequence[tuple[str, str]]) -> str | None:
        change = self._change
        if uses:
            return f"`{uses[0][0]}` is still used at {uses[0][1]}"
        if change.kind == "slot":
            places = self._places("extracted", old)
            return f"the extractor at {places[0]} gives entities that name" if places else None
        if old in SYSTEM_INTENTS:
            return "Rasa itself gives that intent a meaning"
        if any(("/" in before) != ("/" in after) for before, after in change.names.items()):
            return "only one of the two is a retrieval intent, which is answered in another way"
        return None

    def _uses_left(self) -> Iterator[tuple[str, str]]:
        """The name and the place of training samples that keep the old name, or another with its base."""
        dataset, folder = self._dataset, self._folder
        rows = self._rows_naming(dataset.index)
        rows = rows[np.isin(dataset.index.document[rows], self._documents) & ~np.isin(rows, self._change.rows)]
        yield from self._uses(dataset, rows)
        loaded = {path.resolve() for path in dataset.by_path}
        for source in sources_under(folder) if folder else ():
            if folder and rasa_project(source) == folder and source.path.resolve() not in loaded:
                other = Dataset.load([source])
                uses = self._uses(other, self._rows_naming(other.index))
                if source.path.is_relative_to(folder / "data") or not (folder / "data").is_dir():
                    yield from uses
                elif place := next((place for name, place in uses if name in self._change.names), None):
                    self.notes.append(f"{place}: this file is not among the paths, so it keeps the old name.")

    def _rows_naming(self, index: Index) -> Ints:
        base = self._base(next(iter(self._change.names)))
        if self._change.kind == "slot":
            rows = index.slot_row[np.array([name == base for name in index.labels.by_id], bool)[index.slot_label]]
            return index.rows(np.isin(np.arange(len(index.texts)), rows))
        return index.rows(
            np.array([base in map(self._base, names) for names in index.intent_sets.by_id])[index.intent_set]
        )

    def _uses(self, dataset: Dataset, rows: Ints) -> Iterator[tuple[str, str]]:
        index, is_slot = dataset.index, self._change.kind == "slot"
        for row in rows[:1] if is_slot else rows[np.unique(index.intent_set[rows], return_index=True)[1]]:
            path, line = dataset.place(row)
            name = next(iter(self._change.names)) if is_slot else index.sample(row).intents[0]
            yield name, f"{shown_path(path)}:{line + 1}"

    def _note_effects(self, old: str, new: str) -> None:
        kind = self._change.kind
        if kind == "slot" and (places := self._places("autofilled", old)):
            self.notes.append(f"{places[0]}: the slot `{old}` has no mappings, so `{new}` will not fill it.")
        if all(any(p.key == (kind, name) and not p.mention.declaration for p in self._mentions) for name in (old, new)):
            self.notes.append(
                f"Stories and rules that told `{old}` from `{new}` may now disagree. `rasa data validate` finds them."
            )

    def _note_code(self, names: Iterable[str]) -> None:
        """A string in Python may as well name a Rasa slot, or anything else."""
        if not (names := list(names)):
            return
        literal = re.compile(rf"""["']/?(?:{_any_of(names).pattern})["'{{]""")
        places = [
            f"{shown_path(path)}:{number}"
            for path in self._paths
            if path.suffix == ".py"
            for number, line in enumerate(path.read_text("utf-8", "replace").split("\n"), 1)
            if literal.search(line)
        ]
        if places:
            self.notes.append(f"Python code is not changed, and may use the old name: {listed(places, 10)}")


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, set(names))))
