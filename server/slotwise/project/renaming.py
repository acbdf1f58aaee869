"""What renaming a label does to samples."""

from collections.abc import Mapping
from dataclasses import dataclass

from slotwise.corpus.index import Index
from slotwise.corpus.names import name_in
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.query.rename import rename


@dataclass(frozen=True)
class Rename:
    kind: LabelKind
    names: Mapping[str, str]  # From each old name, as the corpus spells it, to the new one.
    changes: Mapping[int, Sample]

    @classmethod
    def of(cls, index: Index, kind: LabelKind, old: str, new: str) -> "Rename":
        """An intent that is only the start of others, as `faq` is of `faq/hours`, is renamed in them all."""
        known = index.intent_counts() if kind == "intent" and new.strip() else {}
        names = {name: new + name[len(old) :] for name in known if old not in known and name.startswith(f"{old}/")}
        names = names or {name_in(index, kind, old): new}
        names = {before: after for before, after in names.items() if before != after}
        changes: dict[int, Sample] = {}
        for before, after in names.items():
            for row, sample in rename(index, kind, before, after).items():
                changes[row] = changes[row].renamed(kind, before, after) if row in changes else sample
        return cls(kind, names, changes)
