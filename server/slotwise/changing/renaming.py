"""What renaming a label does to samples. Renaming to a name that exists merges the two."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from slotwise.corpus.arrays import Ints, distinct, no_ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError


@dataclass(frozen=True)
class Rename:
    index: Index
    kind: LabelKind
    names: Mapping[str, str]  # From each old name, as the corpus spells it, to the new one.
    rows: Ints

    @classmethod
    def of(cls, index: Index, kind: LabelKind, old: str, new: str) -> "Rename":
        """An intent that is only the start of others, as `faq` is of `faq/hours`, is renamed in them all.

        A label that no sample has may be an entity's second, so it is `plan_rename` that refuses an unknown one.
        """
        known = index.name_counts("intent") if kind == "intent" and new.strip() else {}
        names = {name: new + name[len(old) :] for name in known if old not in known and name.startswith(f"{old}/")}
        is_absent = kind == "slot" and fold(old) not in map(fold, index.name_counts("slot"))
        names = names or {old if is_absent else index.spelling_of(kind, old): new}
        if not new.strip():
            raise SlotwiseError(f"The new name of the {kind} is empty.")
        return cls.everywhere(index, kind, {before: after for before, after in names.items() if before != after})

    @classmethod
    def everywhere(cls, index: Index, kind: LabelKind, names: Mapping[str, str]) -> "Rename":
        rows = (index.rows_with(kind, name) for name in names)
        return cls(index, kind, names, distinct(np.concatenate([no_ints(), *rows])))

    @property
    def is_everywhere(self) -> bool:
        """Whether no sample of the index keeps an old name."""
        return len(self.rows) == len(self.everywhere(self.index, self.kind, self.names).rows)

    def changes(self) -> dict[int, Sample]:
        """The new sample of each of its rows."""
        return {row: self.renamed(self.index.sample(row)) for row in self.rows.tolist()}

    def renamed(self, sample: Sample) -> Sample:
        for before, after in self.names.items():
            sample = sample.renamed(self.kind, before, after)
        return sample
