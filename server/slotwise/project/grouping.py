"""Decide which sources form one corpus, so that unrelated data sets do not lint each other."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from slotwise.project.source import OpenSource, Source
from slotwise.project.splits import split_folder, split_of

# Below this, a file is too small to stand as a data set of its own beside others in its folder.
_OWN_DATA_SET = 50
_DOMAIN_NAMES = ("domain.yml", "domain.yaml", "domain")


@dataclass
class _Group:
    home: Path
    members: list[OpenSource] = field(default_factory=list)
    portraits: list["_Portrait"] = field(default_factory=list)


@dataclass(frozen=True)
class _Portrait:
    """What the first samples of a source say about it."""

    source: Source
    texts: frozenset[str]
    intents: frozenset[str]
    labels: frozenset[str]

    @classmethod
    def of(cls, opened: OpenSource) -> "_Portrait":
        samples = [entry.sample for entry in opened.head if entry.sample]
        intents = frozenset(intent for sample in samples for intent in sample.intents)
        slots = frozenset(slot.label for sample in samples for slot in sample.slots)
        return cls(opened.source, frozenset(sample.text for sample in samples), intents, intents | slots)

    @property
    def stands_alone(self) -> bool:
        return len(self.texts) >= _OWN_DATA_SET and len(self.intents) != 1 and bool(self.labels)

    def shares_labels(self, other: "_Portrait") -> bool:
        return 4 * len(self.labels & other.labels) > min(len(self.labels), len(other.labels))

    def is_other_split(self, other: "_Portrait") -> bool:
        return self.source.named_split != other.source.named_split

    def is_copy(self, other: "_Portrait") -> bool:
        """A conversion, a backup or another version of the same data."""
        most = max(len(self.texts), len(other.texts))
        mine, theirs = self.source, other.source
        converted = mine.format != theirs.format and mine.location.stem == theirs.location.stem
        alike = (converted or most >= _OWN_DATA_SET) and len(self.texts & other.texts) > 0.8 * most
        return alike and not (mine.named_split and theirs.named_split and self.is_other_split(other))


def group_sources(sources: Iterable[OpenSource], named: Iterable[Path] = ()) -> list[list[OpenSource]]:
    """The corpora that some sources form. Sources that the user `named` count as being in one folder."""
    declared: dict[object, list[OpenSource]] = {}
    groups: list[_Group] = []
    together = set(named)
    loose = []
    for opened in sources:
        source = opened.source
        if key := declared_corpus(source):
            declared.setdefault(key, []).append(opened)
        else:
            is_named = source.from_catalogue or not together.isdisjoint([source.location, *source.paths])
            loose.append((Path(source.path.anchor) if is_named else home_of(source), opened))
    for home, opened in sorted(loose, key=lambda pair: len(pair[0].parts)):
        portrait = _Portrait.of(opened)
        group = next((group for group in groups if _belongs(portrait, home, group)), None)
        if group is None:
            groups.append(group := _Group(home))
        group.members.append(opened)
        group.portraits.append(portrait)
    corpora = [*declared.values(), *(group.members for group in groups)]
    corpora = [sorted(members, key=lambda opened: opened.source.path) for members in corpora]
    return sorted(corpora, key=lambda members: members[0].source.path)


def home_of(source: Source) -> Path:
    """The folder of the data set: the source's own, or the one above `train/` and the like."""
    return (split_folder(source.location) or source.location).parent


def declared_corpus(source: Source) -> tuple[Path, int | None] | None:
    """If settings or a Rasa project say which corpus a source is in: their folder, and which of its corpora."""
    if source.table and source.settings.path:
        return source.settings.path.parent, source.settings.values.corpus.index(source.table)
    project = rasa_project(source)
    if project and _is_split_copy(source, project):
        return home_of(source), None
    return (project, None) if project else None


def _is_split_copy(source: Source, project: Path) -> bool:
    """Rasa trains on `data/`. Training data in another folder was split from it, as by `rasa data split nlu`."""
    home, data = home_of(source), project / "data"
    if source.named_split is None or home == project or home.is_relative_to(data) or not data.is_dir():
        return False
    return home.is_relative_to(project) and any(split_of(path) == "train" for path in home.iterdir())


def rasa_project(source: Source) -> Path | None:
    """The nearest folder above a Rasa file that has a domain."""
    return project_of(source.path) if source.format.name.startswith("rasa") else None


def project_of(path: Path) -> Path | None:
    """A `domain/` folder may hold a `domain.yml`, and is no project for that."""
    return next(
        (folder for folder in path.parents if domain_path(folder) and domain_path(folder.parent) != folder), None
    )


def domain_path(folder: Path) -> Path | None:
    for path in (folder / name for name in _DOMAIN_NAMES):
        if path.is_file() if path.suffix else path.is_dir() and (folder / "config.yml").is_file():
            return path
    return None


def _belongs(portrait: _Portrait, home: Path, group: _Group) -> bool:
    others = group.portraits
    if portrait.source.settings != others[0].source.settings:
        return False
    same_format = portrait.source.format == others[0].source.format
    # Rasa reads every file under a folder as one corpus, whatever their labels.
    merges_all = same_format and portrait.source.format.name == "rasa"
    if home == group.home:
        parts_of_one = not portrait.stands_alone or not any(other.stands_alone for other in others)
        fits = merges_all or parts_of_one or any(map(portrait.shares_labels, others))
    elif home.is_relative_to(group.home) and group.home != group.home.parent:
        # Only the folder's own files count, or one data set would draw in the next.
        own = (other for other in others if home_of(other.source) == group.home)
        known = frozenset().union(*(other.labels for other in own))
        fits = merges_all or (same_format and 2 * len(portrait.labels & known) > len(portrait.labels))
    else:  # A folder for each intent.
        fits = same_format and home.parent == group.home.parent and _is_intent_folder(portrait, home)
        fits = fits and _is_intent_folder(others[0], group.home)
    return fits and not any(map(portrait.is_copy, others))


def _is_intent_folder(portrait: _Portrait, home: Path) -> bool:
    return portrait.intents == {home.name}
