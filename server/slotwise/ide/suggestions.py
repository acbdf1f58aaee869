"""Show what the tagger would add to samples, and write it in."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.ide.cursor import rows_in
from slotwise.ide.live import LiveCorpus
from slotwise.ide.markdown import block, codes, paragraphs
from slotwise.ide.proposal import Action, Proposal
from slotwise.ide.workspace import Workspace
from slotwise.model.suggestion import Stretch, Suggestion
from slotwise.stats.places import have_intents
from slotwise.syntax.line import Fault, parse_line
from slotwise.syntax.printer import print_line
from slotwise.text.display import printable
from slotwise.text.ranges import Position, Range
from slotwise.text.wording import shortened

if TYPE_CHECKING:
    from slotwise.model.trained import TrainedModel

_MOST_HINTED = 200  # Some editors ask for the hints of a whole file at once.
_MOST_LOOKED_AHEAD = 10
_BATCH = 16
_LONGEST_TEXT = 2_000


class Hint(NamedTuple):
    position: Position
    text: str
    tooltip: str


class _Offer(NamedTuple):
    row: int
    suggestion: Suggestion


def hints(workspace: Workspace, shown: Range) -> Iterator[list[Hint]]:
    """In batches. In a long range, the least annotated samples and those near the latest edit come first."""
    corpus = workspace.by_path.get(shown.path)
    if corpus is None or corpus.model.tagger is None:
        return
    index, buffer = corpus.index, workspace.buffers.get(shown.path)
    rows = corpus.dataset.by_path[shown.path].rows_from(Position(shown.start.line, 0), Position(shown.end.line + 1, 0))
    if len(rows) > _MOST_HINTED:
        distance = np.abs(index.lines_of(rows) - ((buffer and buffer.edited_line) or 0)).astype(np.int64)
        annotated = 2 * have_intents(index, rows) + (index.slot_counts(rows) > 0)
        urgency = (annotated * (distance > _MOST_HINTED // 5) << 32) + distance
        rows = rows[np.sort(np.argpartition(urgency, _MOST_HINTED)[:_MOST_HINTED])]
    for offers in _offers(corpus, rows.tolist()):
        yield [hint for offer in offers for hint in _hints_of(corpus, offer, shown.path)]


def suggestion_actions(workspace: Workspace, selection: Range) -> Iterator[Action]:
    corpus, rows = workspace.by_path[selection.path], rows_in(workspace, selection)
    offers = [offer for batch in _offers(corpus, rows[:_MOST_LOOKED_AHEAD]) for offer in batch]
    if not offers and (corpus.model.tagger is None or len(rows) <= _MOST_LOOKED_AHEAD):
        return
    if len(rows) == 1:
        line = printable(shortened(print_line(offers[0].suggestion.sample), 90))
        yield Action(f"Accept the suggestion: {line}", "suggestion", _proposal(corpus, offers), preferred=True)
    else:
        yield Action("Accept the suggestions in the selection", "suggestion", partial(_accepted, corpus, rows))
    whole = Range(selection.path, Position(0, 0), corpus.dataset.file(selection.path).end)
    yield Action("Accept all suggestions in this file", "suggestion", partial(accepting, workspace, whole))


def accepting(workspace: Workspace, selection: Range) -> Iterator[Proposal]:
    corpus = workspace.by_path[selection.path]
    _tagger_of(corpus)
    return _accepted(corpus, rows_in(workspace, selection))


def accepting_hint(workspace: Workspace, path: Path, position: Position, text: str) -> Iterator[Proposal]:
    """All that is suggested for a hint's sample, if the tagger still gives that hint."""
    corpus = workspace.by_path.get(path)
    if corpus is None:
        return
    for offers in _offers(corpus, corpus.dataset.by_path[path].rows_around(position)):
        hinted = [
            o for o in offers if any((h.position, h.text) == (position, text) for h in _hints_of(corpus, o, path))
        ]
        yield _proposal(corpus, hinted)


def tried(corpus: LiveCorpus, text: str) -> tuple[Suggestion, str]:
    """The best guess for an utterance, however unsure, and the same in Markdown. It may be partly annotated."""
    parsed = parse_line(" ".join(text.split()))
    if parsed is None or isinstance(parsed, Fault):
        parsed = Sample(text.strip())
    if not parsed.text or len(parsed.text) > _LONGEST_TEXT:
        raise SlotwiseError(f"Type an utterance of 1 to {_LONGEST_TEXT:,} characters.")
    guess = next(_tagger_of(corpus).predict([parsed]))
    return guess, paragraphs(
        block([print_line(guess.sample)], "nlu"), _confidences(guess), unseen(guess.oov, guess.ood)
    )


def unseen(words: Sequence[Stretch], patterns: Sequence[Stretch]) -> str:
    """What training never saw, which tells what data to add."""
    kinds = (("Words", "OOV", words), ("Patterns", "OOD", patterns))
    return paragraphs(
        *(
            f"**{title} that are not in the training data ({short})** {codes(each.text for each in found[:10])}"
            for title, short, found in kinds
            if found
        )
    )


def _tagger_of(corpus: LiveCorpus) -> "TrainedModel":
    if corpus.model.tagger is None:
        raise SlotwiseError(f"There is no model yet. {corpus.model.message}".strip())
    return corpus.model.tagger


def _accepted(corpus: LiveCorpus, rows: list[int]) -> Iterator[Proposal]:
    return (_proposal(corpus, offers) for offers in _offers(corpus, rows))


def _proposal(corpus: LiveCorpus, offers: Sequence[_Offer]) -> Proposal:
    return Proposal(corpus, {row: suggestion.sample for row, suggestion in offers})


def _offers(corpus: LiveCorpus, rows: list[int]) -> Iterator[list[_Offer]]:
    """In batches: the suggestions that are sure enough, and that the samples' files can hold."""
    for first in range(0, len(rows) if corpus.model.tagger else 0, _BATCH):
        batch = [row for row in rows[first : first + _BATCH] if len(corpus.index.texts[row]) <= _LONGEST_TEXT]
        guesses = corpus.model.guesses(list(map(corpus.index.sample, batch)))
        sure = (guess.at_least(corpus.settings.model.threshold) for guess in guesses)
        offers = (_Offer(row, guess) for row, guess in zip(batch, sure, strict=True) if not guess.is_empty)
        yield [offer for offer in offers if corpus.can_change(offer.row, offer.suggestion.sample)]


def _hints_of(corpus: LiveCorpus, offer: _Offer, path: Path) -> Iterator[Hint]:
    """They read like the `.nlu` line that is meant, whatever the file's format."""
    layout, suggestion = corpus.dataset.layout(offer.row), offer.suggestion
    if layout.whole.path != path:
        return
    tooltip = _confidences(suggestion)
    for slot in sorted(suggestion.slots, key=lambda slot: slot.start):
        where = layout.text(slot.start, slot.end)
        yield Hint(where.start, f"{{ {printable(slot.label)} ", tooltip)
        yield Hint(where.end, " }", tooltip)
    if suggestion.intents:
        yield Hint(layout.whole.end, f" -> {printable(', '.join(suggestion.intents))}", tooltip)


def _confidences(suggestion: Suggestion) -> str:
    named = [*((slot.label, sure) for slot, sure in suggestion.slots.items()), *suggestion.intents.items()]
    return ", ".join(f"{codes([name])} {min(sure, 0.99):.0%}" for name, sure in named)
