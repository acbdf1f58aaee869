"""Follow a rename through the rest of a Rasa project, so that it still trains."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from slotwise.changing.mentions.search import MentionSearch, Usage
from slotwise.formats.rasa.domain import SYSTEM_INTENTS, domain_files, read_domain
from slotwise.formats.rasa.mention_edits import Placed, declaration_copied, empty_item_edits, mention_edits
from slotwise.formats.rasa.mentions import Kind, mentions_in
from slotwise.loading.discovery import SourceFinder
from slotwise.loading.rasa_layout import ProjectFinder, data_folders, domain_path
from slotwise.loading.source import Source
from slotwise.loading.walk import walk
from slotwise.text.ranges import shown_path
from slotwise.text.wording import listed

_YAML = (".yml", ".yaml")


def follow_in_rasa_projects(search: MentionSearch) -> None:
    sources = [source for source in search.renamed_sources if source.format.name == "rasa"]
    for folder in dict.fromkeys(source.rasa_project for source in sources):
        _Project(folder, search).follow()


class _Project:
    """With no folder, it is Rasa files that have no domain."""

    def __init__(self, folder: Path | None, search: MentionSearch) -> None:
        self._folder, self._search, self._change = folder, search, search.change
        self._edits, self._notes = search.edits, search.notes
        self._domain = folder and domain_path(folder)
        self._data = folder and data_folders(search.sources_under(folder)).get(folder)
        own = [source.path for source in search.dataset.sources if self._holds(source)]
        # Without a project's folder, stories and a domain can only be beside the examples.
        found = (each for place in ([folder] if folder else {path.parent for path in own}) for each in walk(place))
        project_of = ProjectFinder().project_of
        walked = {path: settings for path, settings in found if project_of(path) == folder}
        walked = {path: walked[path] for path in walked if folder or any(path.parent == each.parent for each in own)}
        self._paths = list(dict.fromkeys([*(domain_files(self._domain) if self._domain else ()), *own, *walked]))
        yaml = {path.resolve(): path for path in reversed(self._paths) if path.suffix.lower() in _YAML}
        files = map(search.read, sorted(yaml.values()))
        # The new names count too, as they may be declared already.
        words = _any_of(map(self._base, [*self._change.names, *self._change.names.values()]))
        named = [file for file in files if any(map(words.search, file.lines))]
        self._mentions = [Placed(file, mention) for file in named for mention in mentions_in(file)]
        finder = SourceFinder()
        sources = (finder.source_at(file.path, walked[file.path]) for file in named if file.path in walked)
        search.load(filter(None, sources))

    def follow(self) -> None:
        kind, names = self._change.kind, self._change.names
        old, new = next((self._base(before), self._base(after)) for before, after in names.items())
        left = self._search.usage(self._folder, self._is_training_data).names_left(kind)
        uses = {name: place for name, place in left.items() if self._base(name) == old}
        gone = {before: after for before, after in names.items() if before not in uses}
        self._follow_in_examples(gone)
        renames: dict[tuple[Kind, str], str] = {}
        for before, after in names.items() if kind == "intent" else ():
            if "/" in before and "/" in after and before in gone:
                renames["intent", before] = after
                renames |= self._response(before, after)
            elif "/" in after and not self._places("response", f"utter_{after}") and self._folder:
                self._notes.append(f"`{after}` needs a response. Add `utter_{after}` under `responses`.")
        if old != new and not (reason := self._why_kept(old, uses)):
            renames[kind, old] = new
            if old not in names:
                renames["action", f"utter_{old}"] = f"utter_{new}"
                renames |= self._response(old, new)
            self._note_effects(old, new)
        elif old != new and self._folder:
            self._notes.append(
                f"Stories, rules, flows and slot mappings keep `{old}` and do not get `{new}`: {reason}."
            )
        self._note_code({name for its_kind, name in renames if its_kind == kind})
        self._edits += mention_edits(self._mentions, renames)
        self._declare(old, new, is_renamed=(kind, old) in renames)

    def _holds(self, source: Source) -> bool:
        return source.format.name.startswith("rasa") and source.rasa_project == self._folder

    def _is_training_data(self, source: Source) -> bool:
        """What the user named counts as well."""
        is_trained_on = self._data and source.path.is_relative_to(self._data) and not source.is_held_out
        return self._holds(source) and (is_trained_on or source.path in self._search.dataset.by_path)

    def _follow_in_examples(self, names: Mapping[str, str]) -> None:
        """Names that leave the training data also leave the test data, and items that have no examples."""
        search, kind = self._search, self._change.kind
        search.load(filter(self._holds, search.sources_under(self._folder)) if self._folder else ())
        for loaded in search.loaded if names else ():
            for source in filter(self._holds, loaded.dataset.sources):
                if kind == "intent" and source.format.name == "rasa" and source.is_editable:
                    self._edits += empty_item_edits(search.read(source.path), names)
                if loaded.dataset is search.dataset or self._is_training_data(source):
                    continue
                if source.is_editable:
                    search.rename_too(loaded, names)
                elif not names.keys().isdisjoint(Usage(search, source.__eq__).names_left(kind)):
                    self._notes.append(f"{shown_path(source.path)}: this file is read-only, so it keeps the old name.")

    def _declare(self, old: str, new: str, *, is_renamed: bool) -> None:
        """Where the old name stays, or is one of Rasa's own, the domain needs the new one as well."""
        kind = self._change.kind
        declarations = [each for each in self._mentions if each.key == (kind, old) and each.mention.declaration]
        if not self._domain or (declarations and is_renamed):
            return
        schema = read_domain(self._domain, self._search.read)
        if schema.allows(kind, new) or not schema.allows(kind, old):
            return
        edits = (declarations and declaration_copied(declarations[0], new)) or schema.declare(kind, new)
        self._edits += edits
        if not edits:
            self._notes.append(f"{schema.origin}: add `{new}` to the domain.")

    def _base(self, name: str) -> str:
        """What the domain calls a label: `faq` for the retrieval intent `faq/hours`."""
        return name.partition("/")[0] if self._change.kind == "intent" else name

    def _places(self, kind: Kind, name: str) -> list[str]:
        return [placed.place for placed in self._mentions if placed.key == (kind, name)]

    def _response(self, old: str, new: str) -> dict[tuple[Kind, str], str]:
        places = self._places("response", f"utter_{old}")
        if places and self._places("response", f"utter_{new}"):
            self._notes.append(f"{places[0]}: `utter_{old}` is no longer used, as `utter_{new}` answers in its place.")
            return {}
        return {("response", f"utter_{old}"): f"utter_{new}"}

    def _why_kept(self, old: str, uses: Mapping[str, str]) -> str | None:
        change = self._change
        for name, place in uses.items():
            return f"`{name}` is still used at {place}"
        if change.kind == "slot":
            places = self._places("extracted", old)
            return f"the extractor at {places[0]} gives entities that name" if places else None
        if old in SYSTEM_INTENTS:
            return "Rasa itself gives that intent a meaning"
        if any(("/" in before) != ("/" in after) for before, after in change.names.items()):
            return "only one of the two is a retrieval intent, which is answered in another way"
        return None

    def _note_effects(self, old: str, new: str) -> None:
        kind = self._change.kind
        if kind == "slot" and (places := self._places("autofilled", old)):
            self._notes.append(f"{places[0]}: the slot `{old}` has no mappings, so `{new}` will not fill it.")
        if all(any(p.key == (kind, name) and not p.mention.declaration for p in self._mentions) for name in (old, new)):
            self._notes.append(
                f"Stories and rules that told `{old}` from `{new}` may now disagree. `rasa data validate` finds them."
            )

    def _note_code(self, names: Iterable[str]) -> None:
        """A string in Python may as well name a Rasa slot, or anything else."""
        if not (names := list(names)):
            return
        name = _any_of(names).pattern
        literal = rf"""["']/?(?:{name})["'{{]"""
        others = {
            ".py": ("Python code is not changed", literal),
            ".md": ("Stories in Markdown are not changed", rf"^\* (?:.*(?: OR |{{.*))?[\"']?\b(?:{name})\b"),
        }
        for suffix, (what, pattern) in others.items():
            places = [
                f"{shown_path(path)}:{number}"
                for path in self._paths
                if path.suffix == suffix and path not in self._search.dataset.by_path
                for number, line in enumerate(path.read_text("utf-8", "replace").split("\n"), 1)
                if re.search(pattern, line)
            ]
            if places:
                self._notes.append(f"{what}, and may use the old name: {listed(places, 10)}")


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, set(names))))
