"""Decide which sources form one corpus.

The settings or a Rasa project say so. Otherwise the files of one folder do, with those subfolders that use its labels.
Files stay apart in two cases: they are data sets with no label and no text in common, or one only repeats the others,
so that its samples would count twice.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from slotwise.corpus.tokens import bare_text
from slotwise.formats.base import Entry
from slotwise.loading.source import OpenSource, Source

# With fewer texts, a file is a part of a data set, and neither a whole one nor a copy of one.
_WHOLE_DATA_SET = 50
_CONVERTED_SHARE = 0.8  # A conversion may be older than its original.


@dataclass(frozen=True, eq=False)
class _Contents:
    """What a source holds. Texts and samples are hashes."""

    opened: OpenSource
    texts: set[int]
    samples: set[int]
    intents: set[str]
    labels: set[str]  # Intents too.

    @classmethod
    def of(cls, opened: OpenSource, entries: Iterable[Entry]) -> "_Contents":
        contents = cls(opened, set(), set(), set(), set())
        for sample in filter(None, (entry.sample for entry in entries)):
            contents.texts.add(hash(bare_text(sample.text)))
            contents.samples.add(hash(sample))
            contents.intents.update(sample.intents)
            contents.labels.update(sample.intents, (slot.label for slot in sample.slots))
        return contents

    @property
    def source(self) -> Source:
        return self.opened.source

    @property
    def is_data_set(self) -> bool:
        return len(self.texts) >= _WHOLE_DATA_SET and len(self.intents) != 1 and bool(self.labels)


_Group = list[_Contents]


def group_sources(sources: Iterable[OpenSource], named: Iterable[Path] = ()) -> list[list[OpenSource]]:
    """The corpora that some sources form. Sources that the user `named` count as being in one folder."""
    declared: dict[object, list[OpenSource]] = defaultdict(list)
    for opened in sources:
        declared[declared_corpus(opened.source)].append(opened)
    loose, named = declared.pop(None, []), set(named)
    groups = [loose] if len(loose) == 1 else _grouped([_Contents.of(each, each.head) for each in loose], named)
    homes = Counter(home for group in groups for home in {_home(each.source, named) for each in group})
    # The first samples can show that files belong together. Only all of them can show that they do not.
    if max(homes.values(), default=0) > 1 and not all(each.head_is_all for each in loose):
        groups = _grouped([_Contents.of(each, each.read_apart()) for each in loose], named)
    corpora = [sorted(members, key=lambda opened: opened.source.path) for members in (*declared.values(), *groups)]
    return sorted(corpora, key=lambda members: members[0].source.path)


def declared_corpus(source: Source) -> tuple[Path, int | None] | None:
    """If settings or a Rasa project say which corpus a source is in: their folder, and which of its corpora."""
    if source.table and source.settings.path:
        return source.settings.path.parent, source.settings.values.corpus.index(source.table)
    return (source.rasa_project, None) if source.rasa_project else None


def _grouped(files: list[_Contents], named: set[Path]) -> list[list[OpenSource]]:
    by_settings: dict[Path | None, _Group] = defaultdict(list)
    for file in files:
        by_settings[file.source.settings.path].append(file)
    groups: list[_Group] = []
    for governed in by_settings.values():
        for folder in _by_folder(governed, named):
            originals, copies = _without_copies(folder)
            groups += [*_data_sets(originals), *([copy] for copy in copies)]
    return [[file.opened for file in group] for group in groups]


def _home(source: Source, named: set[Path]) -> Path:
    is_named = source.from_catalogue or not named.isdisjoint([source.location, *source.paths])
    return Path(source.path.anchor) if is_named else source.home


def _by_folder(files: _Group, named: set[Path]) -> list[_Group]:
    folders: dict[Path, _Group] = defaultdict(list)
    for file in files:
        home = _home(file.source, named)
        folders[home.parent if file.intents == {home.name} else home].append(file)  # A folder for each intent.
    labels = {home: _labels(own) for home, own in folders.items()}
    splits = {home: {file.source.is_held_out for file in own} for home, own in folders.items()}
    trained = [home for home in folders if False in splits[home]]

    def host_of(home: Path) -> Path | None:
        """The folder that another one is a part of."""
        above = next((folder for folder in home.parents if folder in folders and folder != folder.parent), None)
        if splits[home] == {True}:  # Held-out data can only be judged against training data.
            if above == home.parent and folders[above][0].source.format == folders[home][0].source.format:
                return above
            near = (other for other in trained if other == above or other.parent == home.parent)
            return next((other for other in near if _mostly_in(labels[home], labels[other])), None)
        has_own_splits = len(splits[home]) == 2
        return above if above and not has_own_splits and _mostly_in(labels[home], labels[above]) else None

    groups: dict[Path, _Group] = defaultdict(list)
    for home, own in folders.items():
        while host := host_of(home):
            home = host
        groups[home] += own
    return list(groups.values())


def _without_copies(files: _Group) -> tuple[_Group, _Group]:
    """A backup or a conversion would count each sample twice, so that every slip had a second sample on its side."""
    originals, copies = [], []
    samples: dict[Hashable, set[int]] = defaultdict(set)  # By split: a copy in another split is a leak.
    namesakes: dict[Hashable, _Contents] = {}
    for file in sorted(files, key=lambda file: (-len(file.samples), file.source.path)):
        split, location = file.source.named_split or "train", file.source.location
        namesake = namesakes.setdefault((split, location.name.partition(".")[0]), file)
        is_conversion = namesake.source.format != file.source.format and _mostly_in(
            file.texts, namesake.texts, _CONVERTED_SHARE
        )
        if is_conversion or (len(file.texts) >= _WHOLE_DATA_SET and file.samples <= samples[split]):
            copies.append(file)
        else:
            originals.append(file)
            samples[split] |= file.samples
    return originals, copies


def _data_sets(files: _Group) -> list[_Group]:
    """Files that share a label or a text, directly or through others. Lesser parts go to the largest set."""
    if sum(file.is_data_set for file in files) < 2:
        return [files]
    from scipy.cluster.hierarchy import DisjointSet

    joined = DisjointSet(files)
    holders: dict[Hashable, _Contents] = {}
    for file in files:
        for holder in {holders.setdefault(key, file) for key in (*_labels([file]), *file.texts)}:
            joined.merge(file, holder)
    groups = sorted(map(list, joined.subsets()), key=lambda group: -sum(len(file.texts) for file in group))
    whole = [group for group in groups if any(file.is_data_set and not file.source.is_held_out for file in group)]
    if not whole:
        return [files]
    whole[0] += [file for group in groups if not any(group is each for each in whole) for file in group]
    return whole


def _labels(files: Sequence[_Contents]) -> set[Hashable]:
    """Rasa reads all files under a folder as one corpus, whatever their labels, so its format stands for them."""
    return {label for file in files for label in ([file.source.format.reader] if _is_rasa(file) else file.labels)}


def _is_rasa(file: _Contents) -> bool:
    return file.source.format.name == "rasa"


def _mostly_in(part: set[Hashable] | set[int], whole: set[Hashable] | set[int], share: float = 0.5) -> bool:
    return len(part & whole) > share * len(part)
