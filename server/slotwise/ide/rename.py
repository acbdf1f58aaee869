"""Rename a slot label or an intent in all of a corpus's files. A name that exists is merged with."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from slotwise.corpus.sample import LabelKind
from slotwise.ide.live import LiveCorpus
from slotwise.query.rename import rename
from slotwise.text.ranges import TextEdit

_BATCH = 100


class Renaming(NamedTuple):
    corpus: LiveCorpus
    kind: LabelKind
    old: str
    new: str

    @property
    def merges(self) -> bool:
        return self.new != self.old and self.new in self.corpus.counts(self.kind)

    @property
    def summary(self) -> str:
        if self.merges:
            return f"Merged the {self.kind} `{self.old}` into `{self.new}`, which already existed."
        return f"Renamed the {self.kind} `{self.old}` to `{self.new}`."

    def edits(self) -> Iterator[list[TextEdit]]:
        changes = rename(self.corpus.index, self.kind, self.old, self.new)
        # An intent may be a heading, which is only renamed if all the samples under it change at once.
        size, remaining = _BATCH if self.kind == "slot" else len(changes), iter(changes.items())
        while batch := dict(islice(remaining, size)):
            yield self.corpus.edits_for(batch)
