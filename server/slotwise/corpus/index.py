"""Every sample of a corpus, held in NumPy columns."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, no_ints, offsets, ranges
from slotwise.corpus.recent import Recent
from slotwise.corpus.sample import Sample, Scope, Slot, Split
from slotwise.corpus.texts import Texts
from slotwise.corpus.tokens import Token, cut_word, sample_tokens
from slotwise.corpus.vocabulary import Vocabulary

BOUNDARY = 0  # The token before and after every sample.
NO_SLOT = -1
NO_INTENTS = 0
_LONG_TEXT = 1000
SPLITS: tuple[Split | None, ...] = (None, "train", "dev", "test")


class Index:
    """Samples are *rows*, and rows are only ever added: an edit retires a row and adds another.

    So whatever is derived from a row stays true for as long as the row is `alive`, and a reader
    catches up with edits by looking at the new rows and at the end of `retired`. Row numbers
    are not file order; `order` is.
    """

    def __init__(self) -> None:
        self.vocabulary = Vocabulary([""])  # Folded tokens.
        self.labels = Vocabulary[str]()
        self.values = Vocabulary[str]()  # The text of slots, as written.
        self.intent_sets = Vocabulary[tuple[str, ...]]([()])
        self.attribute_sets = Vocabulary[tuple[str | None, ...]]([(None, None, None)])
        self.scopes = Vocabulary([Scope()])

        # One element for each row.
        self.texts = Texts()
        self.alive: Mask = np.zeros(0, bool)
        self.intent_set = no_ints()
        self.document = no_ints()
        self.line = no_ints()
        self.split: Ints = np.zeros(0, np.int8)  # A position in SPLITS.
        self.scope = no_ints()
        # Row r owns tokens `token_bounds[r] : token_bounds[r + 1] - 1`, and slots likewise with no `- 1`.
        self.token_bounds: Ints = np.ones(1, np.int32)
        self.slot_bounds: Ints = np.zeros(1, np.int32)

        # One element for each token position. A boundary belongs to the row before it.
        self.tokens: Ints = np.array([BOUNDARY], np.int32)
        self.token_row: Ints = np.array([0], np.int32)
        self.token_slot: Ints = np.array([NO_SLOT], np.int32)

        # One element for each slot. `start` and `end` are token positions.
        self.slot_row = no_ints()
        self.slot_label = no_ints()
        self.slot_value = no_ints()
        self.slot_attributes = no_ints()
        self.slot_start = no_ints()
        self.slot_end = no_ints()
        self.slot_offset = no_ints()  # Where the value starts in the text.

        self._long_samples = Recent[int, Sample]()
        self.retired = no_ints()
        self.edited = False  # Until then, row numbers are file order.
        self.reorderings = 0  # How often live rows have changed places with each other.

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Index":
        """An index of samples that stand on consecutive lines of no particular file."""
        index = cls()
        index.add(samples, 0, range(len(samples)), [None] * len(samples), [Scope()] * len(samples))
        return index

    def __len__(self) -> int:
        """The number of live rows."""
        return len(self.texts) - len(self.retired)

    def add(
        self,
        samples: Sequence[Sample],
        document: int,
        lines: Sequence[int],
        splits: Sequence[Split | None],
        scopes: Sequence[Scope],
    ) -> Ints:
        """Add samples and return their rows. Documents are ordered by their number."""
        rows = np.arange(len(self.texts), len(self.texts) + len(samples), dtype=np.int32)
        slots = [slot for sample in samples for slot in sample.slots]
        slot_counts = np.fromiter((len(sample.slots) for sample in samples), np.int32)
        slot_numbers = np.arange(len(slots), dtype=np.int32)
        slot_sample = np.repeat(np.arange(len(samples)), slot_counts)

        # A sample is plain text and slots by turns, and then an empty piece that becomes its boundary.
        pieces: list[str] = []
        for text, _, sample_slots in samples:
            done = 0
            for slot in sample_slots:
                pieces += text[done : slot.start], text[slot.start : slot.end]
                done = slot.end
            pieces += text[done:], ""
        slot_pieces = 2 * (slot_numbers + slot_sample) + 1
        boundary_pieces = offsets(2 * slot_counts + 2)[1:] - 1
        tokens, piece_bounds = self._tokenize(pieces, boundary_pieces)
        piece_bounds += len(self.tokens)
        piece_slot = np.full(len(pieces), NO_SLOT, np.int32)
        piece_slot[slot_pieces] = slot_numbers + len(self.slot_row)
        row_ends = piece_bounds[boundary_pieces + 1]

        self.texts.extend(sample.text for sample in samples)
        self.alive = appended(self.alive, np.ones(len(samples), bool))
        self.intent_set = appended(self.intent_set, self.intent_sets.ids(s.intents for s in samples))
        self.document = appended(self.document, np.full(len(samples), document))
        self.line = appended(self.line, lines)
        self.split = appended(self.split, list(map(SPLITS.index, splits)))
        self.scope = appended(self.scope, self.scopes.ids(scopes))
        self.token_row = appended(self.token_row, np.repeat(rows, np.diff(row_ends, prepend=len(self.tokens))))
        self.token_slot = appended(self.token_slot, np.repeat(piece_slot, np.diff(piece_bounds)))
        self.tokens = appended(self.tokens, tokens)
        self.token_bounds = appended(self.token_bounds, row_ends)
        self.slot_bounds = appended(self.slot_bounds, offsets(slot_counts)[1:] + len(self.slot_row))
        self.slot_row = appended(self.slot_row, rows[slot_sample])
        self.slot_label = appended(self.slot_label, self.labels.ids(slot.label for slot in slots))
        values = map(pieces.__getitem__, slot_pieces.tolist())
        self.slot_value = appended(self.slot_value, self.values.ids(values))
        self.slot_attributes = appended(self.slot_attributes, self.attribute_sets.ids(s[3:] for s in slots))
        self.slot_start = appended(self.slot_start, piece_bounds[slot_pieces])
        self.slot_end = appended(self.slot_end, piece_bounds[slot_pieces + 1])
        self.slot_offset = appended(self.slot_offset, [slot.start for slot in slots])
        return rows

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

    def retire(self, rows: Ints) -> None:
        self.alive[rows] = False
        self.retired = appended(self.retired, rows)

    def order(self, rows: Ints) -> Ints:
        """Keys that sort live rows into file order. Samples that share a line may tie."""
        return (self.document[rows].astype(np.int64) << 32) | self.line[rows]

    def in_file_order(self, rows: Ints) -> Ints:
        return rows[np.argsort(self.order(rows), kind="stable")]

    def rows(self, chosen: Mask | None = None) -> Ints:
        """The live rows, or the chosen ones among them, in file order."""
        rows = np.flatnonzero(self.alive if chosen is None else self.alive & chosen)
        return self.in_file_order(rows) if self.edited else rows

    def scope_of(self, row: int) -> Scope:
        return self.scopes.by_id[self.scope.item(row)]

    def slots_of(self, rows: Ints) -> Ints:
        return ranges(self.slot_bounds[rows], self.slot_bounds[rows + 1])

    def has_tokens(self, rows: Ints) -> Mask:
        return self.token_bounds.take(rows + 1) - self.token_bounds.take(rows) > 1

    def positions_of(self, rows: Ints) -> Ints:
        """The token positions of rows, without their boundaries."""
        return ranges(self.token_bounds[rows], self.token_bounds[rows + 1] - 1)

    def sample(self, row: int) -> Sample:
        is_long = len(self.texts[row]) > _LONG_TEXT
        return self._long_samples.of(row, self._assembled) if is_long else self._assembled(row)

    def _assembled(self, row: int) -> Sample:
        slots = []
        for slot in range(self.slot_bounds.item(row), self.slot_bounds.item(row + 1)):
            start = self.slot_offset.item(slot)
            end = start + len(self.values.by_id[self.slot_value.item(slot)])
            attributes = self.attribute_sets.by_id[self.slot_attributes.item(slot)]
            slots.append(Slot(self.labels.by_id[self.slot_label.item(slot)], start, end, *attributes))
        return Sample(self.texts[row], self.intent_sets.by_id[self.intent_set.item(row)], tuple(slots))

    def samples(self, rows: Ints | None = None) -> Iterator[Sample]:
        """The samples of some rows; by default, of all live rows in file order."""
        return map(self.sample, (self.rows() if rows is None else rows).tolist())

    def tokens_between(self, start: int, end: int) -> Sequence[Token]:
        """The tokens at some positions of one row, with their ranges in its text."""
        row = self.token_row.item(start)
        first = self.token_bounds.item(row)
        return sample_tokens(self.sample(row))[start - first : end - first]

    def label_counts(self) -> dict[str, int]:
        """How many live slots have each label."""
        return _counts(self.labels, self.slot_label[self.alive[self.slot_row]])

    def intent_counts(self, set_sizes: Ints | None = None) -> dict[str, int]:
        """How many live samples have each intent, or how many of those counted by their set of intents."""
        counts: dict[str, int] = {}
        sizes = np.bincount(self.intent_set[self.alive]) if set_sizes is None else set_sizes
        for intents, size in zip(self.intent_sets.by_id, sizes.tolist(), strict=False):
            for intent in dict.fromkeys(intents) if size else ():
                counts[intent] = counts.get(intent, 0) + size
        return counts


def _counts(names: Vocabulary[str], ids: Ints) -> dict[str, int]:
    return {name: count for name, count in zip(names.by_id, np.bincount(ids).tolist(), strict=False) if count}
