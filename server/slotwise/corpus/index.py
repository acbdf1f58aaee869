"""Every sample of a corpus, held in NumPy columns."""

import marshal
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from slotwise.corpus.arrays import Ints, Mask, Vocabulary, appended, distinct, mask_of, no_ints, offsets, ranges
from slotwise.corpus.columns import (
    NO_SLOT,
    SPLITS,
    RowColumns,
    SlotColumns,
    TokenColumns,
    empty_columns,
    extended,
    read_only,
    read_only_view,
)
from slotwise.corpus.large import Lazy
from slotwise.corpus.sample import LabelKind, Sample, Scope, Slot, Split
from slotwise.corpus.tokens import Token, cut_word, fold, sample_tokens
from slotwise.errors import SlotwiseError
from slotwise.text.wording import did_you_mean, shortened

_LONG_TEXT = 1000
_VOCABULARIES = ("vocabulary", "labels", "values", "intent_sets", "attribute_sets", "scopes")


class Version(NamedTuple):
    """A moment in the life of an index."""

    rows: int = 0
    retired: int = 0


class Index:
    """Samples are *rows*, and rows are only ever added: an edit retires a row and adds another.

    So whatever is derived from a row stays true while the row is alive, and `changes_since` tells what is new.
    Row numbers are not file order; `rows` and `order` give that.

    Most code needs only the methods. Code that counts or searches reads `by_row`, `by_token` and `by_slot`.
    """

    def __init__(self) -> None:
        self.vocabulary = Vocabulary([""])  # Folded tokens.
        self.labels = Vocabulary[str]()
        self.values = Vocabulary[str]()  # The text of slots, as written.
        self.intent_sets = Vocabulary[tuple[str, ...]]([()])
        self.attribute_sets = Vocabulary[tuple[str | None, ...]]([(None, None, None)])
        self.scopes = Vocabulary([Scope()])
        self._texts: list[str] = []
        self._details: dict[int, bytes] = {}  # For the rows that have any. As objects, they take four times the room.
        self._retired = no_ints()
        self._is_edited = False  # Until then, row numbers are file order.
        self._reorderings = 0
        self._long_samples = LRUCache[int, Sample](8)  # A long sample has many findings, and each asks for it.
        self._set_columns(*empty_columns())

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Index":
        """An index of samples that stand on consecutive lines of no particular file."""
        index = cls()
        index.add(samples, 0, range(len(samples)), [None] * len(samples), [Scope()] * len(samples))
        return index

    # Reading samples

    def __len__(self) -> int:
        """The number of live rows."""
        return len(self._texts) - len(self._retired)

    @property
    def row_count(self) -> int:
        """With the retired rows."""
        return len(self._texts)

    @property
    def texts(self) -> Sequence[str]:
        return self._texts

    def sample(self, row: int) -> Sample:
        if len(self._texts[row]) <= _LONG_TEXT:
            return self._assembled(row)
        if row not in self._long_samples:
            self._long_samples[row] = self._assembled(row)
        return self._long_samples[row]

    def samples(self, rows: Ints | None = None) -> Lazy[Sample]:
        """The samples of some rows; by default, of all live rows in file order."""
        return Lazy(self.sample, self.rows() if rows is None else rows)

    def intents_of(self, row: int) -> tuple[str, ...]:
        return self.intent_sets.by_id[self._rows.intent_set.item(row)]

    def details_of(self, row: int) -> dict[str, Any]:
        return marshal.loads(self._details[row]) if row in self._details else {}

    def split_of(self, row: int) -> Split | None:
        return SPLITS[self._rows.split.item(row)]

    def scope_of(self, row: int) -> Scope:
        return self.scopes.by_id[self._rows.scope.item(row)]

    def document_of(self, row: int) -> int:
        return self._rows.document.item(row)

    def line_of(self, row: int) -> int:
        return self._rows.line.item(row)

    def documents_of(self, rows: Ints) -> Ints:
        return self._rows.document.take(rows)

    def lines_of(self, rows: Ints) -> Ints:
        return self._rows.line.take(rows)

    def label_of(self, slot: int) -> str:
        return self.labels.by_id[self._slots.label.item(slot)]

    def tokens_between(self, start: int, end: int) -> Sequence[Token]:
        """The tokens at some positions of one row, with their ranges in its text."""
        row = self._tokens.row.item(start)
        first = self._rows.token_bounds.item(row)
        return sample_tokens(self.sample(row))[start - first : end - first]

    # Choosing rows and slots

    def rows(self, chosen: Mask | None = None) -> Ints:
        """The live rows, or the chosen ones among them, in file order."""
        rows = np.flatnonzero(self._rows.alive if chosen is None else self._rows.alive & chosen)
        return self.in_file_order(rows) if self._is_edited else rows

    def order(self, rows: Ints) -> Ints:
        """Keys that sort live rows into file order. Samples that share a line may tie."""
        return (self._rows.document[rows].astype(np.int64) << 32) | self._rows.line[rows]

    def in_file_order(self, rows: Ints) -> Ints:
        return rows[np.argsort(self.order(rows), kind="stable")]

    def are_alive(self, rows: Ints) -> Mask:
        return self._rows.alive[rows]

    def are_in_split(self, rows: Ints, *splits: Split | None) -> Mask:
        return np.isin(self._rows.split[rows], list(map(SPLITS.index, splits)))

    def are_in_documents(self, rows: Ints, documents: Iterable[int]) -> Mask:
        return np.isin(self._rows.document[rows], list(documents))

    def rows_with(self, kind: LabelKind, name: str, rows: Ints | None = None) -> Ints:
        """Those of some rows, or of all live ones, that have an intent or a slot label."""
        if kind == "slot":
            return distinct(self._slots.row[self.slots_labelled(name, rows)])
        has_it = np.array([name in intents for intents in self.intent_sets.by_id])
        if rows is None:
            return np.flatnonzero(has_it[self._rows.intent_set] & self._rows.alive)
        return np.compress(has_it[self._rows.intent_set[rows]], rows)

    def slots_labelled(self, label: str, rows: Ints | None = None) -> Ints:
        slots = np.flatnonzero(self._slots.label == self.labels.get(label, -1))
        wanted = self._rows.alive if rows is None else mask_of(rows, self.row_count)
        return slots[wanted[self._slots.row[slots]]]

    def slots_of(self, rows: Ints) -> Ints:
        return ranges(self._rows.slot_bounds[rows], self._rows.slot_bounds[rows + 1])

    def positions_of(self, rows: Ints) -> Ints:
        """The token positions of rows, without their boundaries."""
        return ranges(self._rows.token_bounds[rows], self._rows.token_bounds[rows + 1] - 1)

    # Counting

    def token_counts(self, rows: Ints) -> Ints:
        return self._rows.token_bounds.take(rows + 1) - self._rows.token_bounds.take(rows) - 1

    def slot_counts(self, rows: Ints) -> Ints:
        return self._rows.slot_bounds.take(rows + 1) - self._rows.slot_bounds.take(rows)

    def name_counts(self, kind: LabelKind, rows: Ints | None = None) -> dict[str, int]:
        """How many slots have each label, or how many samples each intent, in some rows or in all live ones."""
        chosen = self._rows.alive if rows is None else mask_of(rows, self.row_count)
        if kind == "intent":
            return self.intent_counts(np.bincount(self._rows.intent_set[chosen]))
        counts = np.bincount(self._slots.label[chosen[self._slots.row]]).tolist()
        return {label: count for label, count in zip(self.labels.by_id, counts, strict=False) if count}

    def intent_counts(self, set_sizes: Ints) -> dict[str, int]:
        """How many samples have each intent, given how many have each set of intents."""
        counts: dict[str, int] = {}
        for intents, size in zip(self.intent_sets.by_id, set_sizes.tolist(), strict=False):
            for intent in dict.fromkeys(intents) if size else ():
                counts[intent] = counts.get(intent, 0) + size
        return counts

    def spelling_of(self, kind: LabelKind, name: str) -> str:
        """A name that a user typed, as the corpus spells it. The exact spelling wins over one in another case."""
        known = self.name_counts(kind)
        twins = [name] if name in known else [candidate for candidate in known if fold(candidate) == fold(name)]
        if len(twins) == 1:
            return twins[0]
        if twins:
            raise SlotwiseError(f"`{name}` could be {' or '.join(f'`{twin}`' for twin in twins)}. Spell it exactly.")
        if not known:
            raise SlotwiseError(f"Unknown {kind} `{name}`: this corpus has no {kind}s.")
        hint = did_you_mean(name, known) or f" The {kind}s are: {shortened(', '.join(sorted(known)), 200)}"
        raise SlotwiseError(f"Unknown {kind} `{name}`.{hint}")

    # Following changes

    @property
    def version(self) -> Version:
        return Version(len(self._texts), len(self._retired))

    def changes_since(self, version: Version) -> tuple[Ints, Ints]:
        """The rows that were added, and those that were retired. A row can be both."""
        return np.arange(version.rows, len(self._texts)), self.retired[version.retired :]

    @property
    def retired(self) -> Ints:
        """The rows that are no longer alive, in the order in which they were retired."""
        return read_only_view(self._retired)

    @property
    def reorderings(self) -> int:
        """How often live rows have changed places with each other."""
        return self._reorderings

    def snapshot(self) -> "Index":
        """The index as it is now, for another thread. Most columns only grow at their end, so they are shared."""
        other = copy(self)
        for name in _VOCABULARIES:
            setattr(other, name, getattr(self, name).copy())
        other._texts, other._long_samples = self._texts.copy(), LRUCache(8)
        rows = self._rows._replace(alive=self._rows.alive.copy(), line=self._rows.line.copy())
        other._set_columns(rows, self._tokens, self._slots)
        return other

    # Changing

    def add(
        self,
        samples: Sequence[Sample],
        documents: int | Ints,
        lines: Sequence[int],
        splits: Sequence[Split | None],
        scopes: Sequence[Scope],
    ) -> Ints:
        """Add samples and return their rows. Documents are ordered by their number."""
        first_row, first_token, first_slot = self.row_count, len(self._tokens.id), len(self._slots.row)
        rows = np.arange(first_row, first_row + len(samples), dtype=np.int32)
        slots = [slot for sample in samples for slot in sample.slots]
        slot_counts = np.fromiter((len(sample.slots) for sample in samples), np.int32)
        slot_numbers = np.arange(len(slots), dtype=np.int32)
        slot_sample = np.repeat(np.arange(len(samples)), slot_counts)

        # A sample is plain text and slots by turns, and then an empty piece that becomes its boundary.
        pieces: list[str] = []
        for sample in samples:
            text, done = sample.text, 0
            for slot in sample.slots:
                pieces += text[done : slot.start], text[slot.start : slot.end]
                done = slot.end
            pieces += text[done:], ""
        slot_pieces = 2 * (slot_numbers + slot_sample) + 1
        boundary_pieces = offsets(2 * slot_counts + 2)[1:] - 1
        tokens, piece_bounds = self._tokenize(pieces, boundary_pieces)
        piece_bounds += first_token
        piece_slot = np.full(len(pieces), NO_SLOT, np.int32)
        piece_slot[slot_pieces] = slot_numbers + first_slot
        row_ends = piece_bounds[boundary_pieces + 1]

        new_rows = RowColumns(
            alive=np.ones(len(samples), bool),
            intent_set=self.intent_sets.ids(sample.intents for sample in samples),
            document=np.full(len(samples), documents),
            line=np.array(lines, np.int32),
            split=np.fromiter(map(SPLITS.index, splits), np.int8),
            scope=self.scopes.ids(scopes),
            token_bounds=row_ends,
            slot_bounds=offsets(slot_counts)[1:] + first_slot,
        )
        new_tokens = TokenColumns(
            id=tokens,
            row=np.repeat(rows, np.diff(row_ends, prepend=first_token)),
            slot=np.repeat(piece_slot, np.diff(piece_bounds)),
        )
        new_slots = SlotColumns(
            row=rows[slot_sample],
            label=self.labels.ids(slot.label for slot in slots),
            value=self.values.ids(map(pieces.__getitem__, slot_pieces.tolist())),
            attributes=self.attribute_sets.ids((slot.role, slot.group, slot.value) for slot in slots),
            start=piece_bounds[slot_pieces],
            end=piece_bounds[slot_pieces + 1],
            offset=np.fromiter((slot.start for slot in slots), np.int32),
        )
        self._texts += (sample.text for sample in samples)
        for row, sample in enumerate(samples, first_row):
            if sample.has_details:
                self._details[row] = marshal.dumps(sample.details)
        self._set_columns(
            extended(self._rows, new_rows), extended(self._tokens, new_tokens), extended(self._slots, new_slots)
        )
        return rows

    def replace(self, rows: Ints, samples: Sequence[Sample]) -> Ints:
        """Put new samples in the places of some rows, and return their rows."""
        splits, scopes = list(map(self.split_of, rows.tolist())), list(map(self.scope_of, rows.tolist()))
        new_rows = self.add(samples, self._rows.document[rows], self._rows.line[rows].tolist(), splits, scopes)
        self.retire(rows)
        return new_rows

    def retire(self, rows: Ints) -> None:
        self._rows.alive[rows] = False
        self._retired, self._is_edited = appended(self._retired, rows), True

    def move(self, rows: Ints, lines: Ints) -> None:
        """Put rows on other lines. Call `note_reordering` too if some have passed each other."""
        self._rows.line[rows], self._is_edited = lines, True

    def note_reordering(self) -> None:
        self._reorderings += 1

    # Storing

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """An index that was never edited, as arrays and as JSON data."""
        tables: dict[str, Any] = {"rows": self._rows, "tokens": self._tokens, "slots": self._slots}
        arrays = {f"{name}.{field}": each for name, table in tables.items() for field, each in table._asdict().items()}
        details = [(row, marshal.loads(data)) for row, data in self._details.items()]
        vocabularies = {name: getattr(self, name).by_id for name in _VOCABULARIES}
        return arrays, {"texts": self._texts, "details": details, **vocabularies}

    @classmethod
    def restored(cls, arrays: Mapping[str, Any], data: Mapping[str, Any]) -> "Index":
        index = cls()
        index.vocabulary, index.labels = Vocabulary(data["vocabulary"]), Vocabulary(data["labels"])
        index.values, index.intent_sets = Vocabulary(data["values"]), Vocabulary(map(tuple, data["intent_sets"]))
        index.attribute_sets = Vocabulary(map(tuple, data["attribute_sets"]))
        index.scopes = Vocabulary(Scope(language, tuple(states)) for language, states in data["scopes"])
        index._texts = data["texts"]
        index._details = {row: marshal.dumps(details) for row, details in data["details"]}
        index._set_columns(
            RowColumns._make(arrays[f"rows.{field}"] for field in RowColumns._fields),
            TokenColumns._make(arrays[f"tokens.{field}"] for field in TokenColumns._fields),
            SlotColumns._make(arrays[f"slots.{field}"] for field in SlotColumns._fields),
        )
        return index

    def _set_columns(self, rows: RowColumns, tokens: TokenColumns, slots: SlotColumns) -> None:
        self._rows, self._tokens, self._slots = rows, tokens, slots
        self.by_row, self.by_token, self.by_slot = read_only(rows), read_only(tokens), read_only(slots)

    def _assembled(self, row: int) -> Sample:
        slots, columns, bounds = [], self._slots, self._rows.slot_bounds
        for slot in range(bounds.item(row), bounds.item(row + 1)):
            start = columns.offset.item(slot)
            end = start + len(self.values.by_id[columns.value.item(slot)])
            attributes = self.attribute_sets.by_id[columns.attributes.item(slot)]
            slots.append(Slot(self.labels.by_id[columns.label.item(slot)], start, end, *attributes))
        return Sample(self._texts[row], self.intents_of(row), tuple(slots), **self.details_of(row))

    def _tokenize(self, pieces: list[str], boundary_pieces: Ints) -> tuple[Ints, Ints]:
        """The pieces' token ids, and where each piece starts in them. Each distinct word is cut once."""
        piece_words = list(map(str.split, pieces))
        for piece in boundary_pieces.tolist():
            piece_words[piece] = [""]
        words = Vocabulary([""])
        word_ids = words.ids(chain.from_iterable(piece_words))
        cut = [[""], *map(cut_word, words.by_id[1:])]
        cut_tokens = self.vocabulary.ids(chain.from_iterable(cut))
        cut_bounds = offsets(np.fromiter(map(len, cut), np.int32))
        starts, ends = cut_bounds[word_ids], cut_bounds[word_ids + 1]
        word_bounds = offsets(np.fromiter(map(len, piece_words), np.int32))
        return cut_tokens[ranges(starts, ends)], offsets(ends - starts)[word_bounds]
