"""Annotate by hand: label some words, here or everywhere; move a slot's edges; set an intent."""

from collections.abc import Iterator
from functools import partial

from slotwise.corpus.sample import LabelKind, Sample, Slot
from slotwise.errors import SlotwiseError
from slotwise.ide.action import Action, ActionKind, PickLabel
from slotwise.ide.buffer import SAMPLES
from slotwise.ide.cursor import Placed, Stretch, rows_in, sample_at
from slotwise.ide.proposal import Proposal
from slotwise.ide.workspace import Workspace
from slotwise.stats.likely_labels import RankedChoice, Surroundings, ranked_names
from slotwise.text.display import printable
from slotwise.text.ranges import Range
from slotwise.text.wording import counted, shortened

_OFFERED = 3


def label_actions(workspace: Workspace, selection: Range) -> Iterator[Action]:
    try:
        placed, stretch = _selected(workspace, selection)
    except SlotwiseError:
        return
    slot, words = placed.slot_over(stretch), _quoted(placed.sample.text[slice(*stretch)])
    found = placed.occurrences(stretch)
    labels = [choice.text for choice in _ranked(placed, "slot", stretch) if not slot or choice.text != slot.label]
    if slot is None and selection.start == selection.end:  # A bare word gets only labels that it has elsewhere.
        used = {use.label for use in found.uses() if use.fit == "as"}
        labels = [label for label in labels if label in used]
    for label in labels[:_OFFERED]:
        title = f"{'Relabel' if slot else 'Label'} {words} as {printable(label)}"
        yield from _offered(placed, title, "label", _labelled(placed, stretch, label))
    if placed.corpus.counts("slot") or workspace.language(selection.path) == SAMPLES:
        yield Action(f"{'Relabel' if slot else 'Label'} {words} as…", "label", PickLabel(selection))

    everywhere = slot.label if slot else next(iter(labels), None)
    unlabelled = len(found.unlabelled().starts)
    if everywhere is not None and unlabelled > (slot is None):
        title = f"Label {words} as {printable(everywhere)} everywhere ({counted(unlabelled, 'unlabelled place')})"
        yield Action(title, "label", partial(_everywhere, placed, stretch, everywhere))
    if slot:
        yield from _edge_actions(placed, slot)
        title = f"Remove the {printable(slot.label)} slot"
        yield from _offered(placed, title, "label", _labelled(placed, stretch, None))


def choices_for(workspace: Workspace, selection: Range, kind: LabelKind) -> tuple[str, list[RankedChoice]]:
    """The selected words or sample, and the labels or intents that it could get, likeliest first."""
    if kind == "slot":
        placed, stretch = _selected(workspace, selection)
    else:
        placed = _samples_in(workspace, selection)[0]
        stretch = Stretch(0, len(placed.sample.text))
    return placed.sample.text[slice(*stretch)], _ranked(placed, kind, stretch)


def set_label(workspace: Workspace, selection: Range, label: str | None) -> Proposal:
    """With no label, the slots in the selection are removed."""
    placed, stretch = _selected(workspace, selection)
    return Proposal(placed.corpus, {placed.row: _labelled(placed, stretch, label)})


def label_everywhere(workspace: Workspace, selection: Range, label: str) -> Iterator[Proposal]:
    return _everywhere(*_selected(workspace, selection), label)


def set_intent(workspace: Workspace, selection: Range, intent: str | None) -> Proposal:
    samples = _samples_in(workspace, selection)
    intents = (intent,) if intent else ()
    return Proposal(samples[0].corpus, {placed.row: placed.sample.replace(intents=intents) for placed in samples})


def _samples_in(workspace: Workspace, selection: Range) -> list[Placed]:
    rows = rows_in(workspace, selection)
    if not rows:
        raise SlotwiseError("There is no sample here.")
    return [Placed(workspace.by_path[selection.path], row) for row in rows]


def _selected(workspace: Workspace, selection: Range) -> tuple[Placed, Stretch]:
    placed = sample_at(workspace, selection.path, selection.start)
    stretch = placed.selected(selection) if placed else None
    if placed is None or stretch is None or len(rows_in(workspace, selection)) > 1:
        raise SlotwiseError("Select some words of one sample.")
    return placed, stretch


def _ranked(placed: Placed, kind: LabelKind, stretch: Stretch) -> list[RankedChoice]:
    around = Surroundings.of(placed.sample, *stretch, None)
    if kind == "intent":
        around = around._replace(intents=())  # Its present intents are choices too.
    return ranked_names(placed.corpus.index, placed.corpus.linter.schema, kind, around)


def _labelled(placed: Placed, stretch: Stretch, label: str | None) -> Sample:
    old = placed.slot_over(stretch)
    sample = placed.sample.with_slots(slot for slot in placed.sample.slots if slot != old)
    new = [] if not label else [old._replace(label=label) if old else Slot(label, *stretch)]
    return sample.relabelled(*stretch, new)


def _everywhere(placed: Placed, stretch: Stretch, label: str) -> Iterator[Proposal]:
    """The selection, and each place where its words are in no slot."""
    corpus, found = placed.corpus, placed.occurrences(stretch).unlabelled()
    starts: dict[int, list[int]] = {placed.row: []}
    for row, start in zip(found.rows().tolist(), found.starts.tolist(), strict=True):
        starts.setdefault(row, []).append(start)
    for row, its_starts in starts.items():
        sample = _labelled(placed, stretch, label) if row == placed.row else corpus.index.sample(row)
        for start in its_starts:
            wider = sample.with_slots([*sample.slots, Slot(label, *found.span(start))])
            sample = wider if wider.slots_are_flat() else sample
        yield Proposal(corpus, {row: sample} if corpus.can_change(row, sample) else {})


def _edge_actions(placed: Placed, slot: Slot) -> Iterator[Action]:
    others = [other for other in placed.sample.slots if other != slot]
    inside = [token for token in placed.tokens if slot.start <= token.start < slot.end]
    before = [token for token in placed.tokens if token.end <= slot.start][-1:]
    after = [token for token in placed.tokens if token.start >= slot.end][:1]
    moves: list[tuple[ActionKind, Stretch, Slot]] = []
    moves += [("grow", Stretch(*token[1:]), slot._replace(start=token.start)) for token in before]
    moves += [("grow", Stretch(*token[1:]), slot._replace(end=token.end)) for token in after]
    if len(inside) > 1:
        moves.append(("shrink", Stretch(*inside[0][1:]), slot._replace(start=inside[1].start)))
        moves.append(("shrink", Stretch(*inside[-1][1:]), slot._replace(end=inside[-2].end)))
    for kind, token, moved in moves:
        word, label = _quoted(placed.sample.text[slice(*token)]), printable(slot.label)
        title = f"Grow {label} to take in {word}" if kind == "grow" else f"Shrink {label} to leave out {word}"
        if (sample := placed.sample.with_slots([*others, moved])).slots_are_flat():
            yield from _offered(placed, title, kind, sample)


def _offered(placed: Placed, title: str, kind: ActionKind, sample: Sample) -> Iterator[Action]:
    if placed.corpus.can_change(placed.row, sample):
        yield Action(title, kind, Proposal(placed.corpus, {placed.row: sample}))


def _quoted(text: str) -> str:
    return f"“{printable(shortened(text, 40))}”"
