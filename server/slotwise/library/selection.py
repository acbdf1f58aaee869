"""The half of the library's `Corpus` that only reads: picking samples, and measuring them."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self, overload

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Split
from slotwise.errors import SlotwiseError
from slotwise.formats.split_names import split_named
from slotwise.library.notebook import table_html
from slotwise.library.sample import SampleHandle, content, owned
from slotwise.library.working_copy import WorkingCopy
from slotwise.query.checks import query_warnings
from slotwise.query.search import Matches, search
from slotwise.stats import slots
from slotwise.stats.concerns import Concern
from slotwise.stats.counts import Frequencies, intent_frequencies, label_frequencies
from slotwise.stats.intents import Background
from slotwise.stats.summary import Summary, summarise
from slotwise.stats.survey import survey
from slotwise.text.display import printable
from slotwise.text.wording import counted

_SHOWN = 20


class Contexts(NamedTuple):
    left: Counter[str]
    right: Counter[str]


class Selection:
    """Some samples of a working copy, in some order."""

    def __init__(self, copy: WorkingCopy, numbers: Ints | None = None) -> None:
        self._copy = copy
        self._chosen = copy.present() if numbers is None else numbers
        self._removed = copy.removed

    @classmethod
    def _view(cls, copy: WorkingCopy, numbers: Ints | None = None) -> Self:
        view = cls.__new__(cls)
        Selection.__init__(view, copy, numbers)
        return view

    @property
    def _numbers(self) -> Ints:
        if self._removed != self._copy.removed:
            self._chosen, self._removed = self._copy.present(self._chosen), self._copy.removed
        return self._chosen

    @property
    def _scope(self) -> tuple[Index, Ints]:
        return self._copy.index, self._copy.rows(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[SampleHandle]:
        return (owned(self._copy, number) for number in self._numbers.tolist())

    @overload
    def __getitem__(self, place: int) -> SampleHandle: ...
    @overload
    def __getitem__(self, place: slice) -> Self: ...
    def __getitem__(self, place: int | slice) -> SampleHandle | Self:
        if isinstance(place, slice):
            return self._view(self._copy, self._numbers[place])
        return owned(self._copy, self._numbers.item(place))

    def __repr__(self) -> str:
        return "\n".join([f"Corpus of {self._extent()}", *(f"  {printable(str(each))}" for each in self[:_SHOWN])])

    def _repr_html_(self) -> str:
        return table_html(self._extent(), map(content, self[:_SHOWN]))

    def _extent(self) -> str:
        return counted(len(self), "sample") + f"; the first {_SHOWN}:" * (len(self) > _SHOWN)

    def query(self, query: str) -> Self:
        """The samples that match. They stay in the result even if an edit then stops them matching."""
        return self._view(self._copy, self._copy.numbers(self._search(query).rows))

    def _search(self, query: str) -> Matches:
        index, rows = self._scope
        matches = search(index, query, rows)
        labels, intents = index.labels.by_id, list({name for names in index.intent_sets for name in names})
        for remark in query_warnings(matches.query, labels, intents, [index]):
            warnings.warn(remark.message, stacklevel=3)
        return matches

    def split(self, name: Split) -> Self:
        """The samples of `train`, `dev` or `test`."""
        if (split := split_named(name)) is None:
            raise SlotwiseError(f"Unknown split `{name}`. The splits are train, dev and test.")
        index, rows = self._scope
        return self._view(self._copy, self._numbers[index.are_in_split(rows, split)])

    def filter(self, keep: Callable[[SampleHandle], object]) -> Self:
        """The samples that a function accepts. A query is far faster."""
        return self._view(self._copy, self._numbers[[bool(keep(sample)) for sample in self]])

    def intent_counts(self) -> Counter[str]:
        """How many samples have each intent."""
        return _counter(intent_frequencies(*self._scope))

    def slot_counts(self) -> Counter[str]:
        """How many spans have each label."""
        return _counter(label_frequencies(*self._scope))

    def slot_value_distribution(self, slot: str) -> Counter[str]:
        """How often each value fills a slot. Values that differ only in case count as one."""
        return _counter(slots.values(*self._spans(slot)))

    def context(self, slot: str, n: int = 1) -> Contexts:
        """The `n` tokens to the left and to the right of a slot. `(start)` and `(end)` are a sample's edges."""
        if n < 1:
            raise SlotwiseError(f"A context has at least one token, not {n}.")
        return Contexts(*(_counter(slots.contexts(*self._spans(slot), side, n)) for side in slots.EDGES))

    def _spans(self, slot: str) -> tuple[Index, Ints]:
        index, rows = self._scope
        return index, index.slots_labelled(index.spelling_of("slot", slot), rows)

    def tfidf(self, intent: str, top: int | None = None) -> dict[str, float]:
        """The weight of each token in an intent, heaviest first."""
        index, rows = self._scope
        weights = Background(index, rows).weigh(index.rows_with("intent", index.spelling_of("intent", intent), rows))
        return {word.token: word.weight for word in weights.heaviest(top)}

    def stats(self) -> Summary:
        """Counts, lengths, vocabulary, TTR, diversity and coverage."""
        return summarise(*self._scope)

    def concerns(self) -> list[Concern]:
        """Where the data is so narrow that a model would learn a shortcut."""
        return survey(*self._scope).concerns


def _counter(frequencies: Frequencies) -> Counter[str]:
    return Counter(dict(frequencies.top))
