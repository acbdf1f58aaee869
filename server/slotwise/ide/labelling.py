"""Annotate by hand: label some words, here or everywhere; move a slot's edges; set an intent."""

from collections.abc import Iterator
from functools import partial

from slotwise.corpus.sample import LabelKind, Sample, Slot
from slotwise.errors import SlotwiseError
from slotwise.ide.cursor import CharSpan, LocatedSample, rows_in, sample_at
from slotwise.ide.proposal import Action, ActionKind, PickLabel, Proposal
from slotwise.ide.workspace import SAMPLES, Workspace
from slotwise.stats.likely_labels import RankedChoice, Surroundings, ranked_names
from slotwise.text.display import printable
from slotwise.text.ranges import Range
from slotwise.text.wording import counted, shortened

_OFFERED = 3


def label_actions(workspace: Workspace, selection: Range) -> Iterator[Action]:
    try:
        located, span = _selected(workspace, selection)
    except SlotwiseError:
        return
    slot, words = located.slot_over(span), _quoted(located.sample.text[slice(*span)])
    found = located.occurrences(span)
    labels = [choice.text for choice in _ranked(located, "slot", span) if not slot or choice.text != slot.label]
    if slot is None and selection.start == selection.end:  # A bare word gets only labels that it has elsewhere.
        used = {use.label for use in found.uses() if use.fit == "as"}
        labels = [label for label in labels if label in used]
    for label in labels[:_OFFERED]:
        title = f"{'Relabel' if slot else 'Label'} {words} as {printable(label)}"
        yield from _offered(located, title, "label", _labelled(located, span, label))
    if located.corpus.counts("slot") or workspace.language(selection.path) == SAMPLES:
        yield Action(f"{'Relabel' if slot else 'Label'} {words} as…", "label", PickLabel(selection))

    everywhere = slot.label if slot else next(iter(labels), None)
    unlabelled = len(found.unlabelled().starts)
    if everywhere is not None and unlabelled > (slot is None):
        title = f"Label {words} as {printable(everywhere)} everywhere ({counted(unlabelled, 'unlabelled place')})"
        yield Action(title, "label", partial(_everywhere, located, span, everywhere))
    if slot:
        yield from _edge_actions(located, slot)
        title = f"Remove the {printable(slot.label)} slot"
        yield from _offered(located, title, "label", _labelled(located, span, None))


def choices_for(workspace: Workspace, selection: Range, kind: LabelKind) -> tuple[str, list[RankedChoice]]:
    """The selected words or sample, and the labels or intents that it could get, likeliest first."""
    if kind == "slot":
        located, span = _selected(workspace, selection)
    else:
        located = _samples_in(workspace, selection)[0]
        span = CharSpan(0, len(located.sample.text))
    return located.sample.text[slice(*span)], _ranked(located, kind, span)


def set_label(workspace: Workspace, selection: Range, label: str | None) -> Proposal:
    """With no label, the slots in the selection are removed."""
    located, span = _selected(workspace, selection)
    return Proposal(located.corpus, {located.row: _labelled(located, span, label)})


def label_everywhere(workspace: Workspace, selection: Range, label: str) -> Iterator[Proposal]:
    return _everywhere(*_selected(workspace, selection), label)


def set_intent(workspace: Workspace, selection: Range, intent: str | None) -> Proposal:
    samples = _samples_in(workspace, selection)
    intents = (intent,) if intent else ()
    return Proposal(samples[0].corpus, {located.row: located.sample.replace(intents=intents) for located in samples})


def _samples_in(workspace: Workspace, selection: Range) -> list[LocatedSample]:
    rows = rows_in(workspace, selection)
    if not rows:
        raise SlotwiseError("There is no sample here. Put the cursor on a sample and try again.")
    return [LocatedSample(workspace.by_path[selection.path], row) for row in rows]


def _selected(workspace: Workspace, selection: Range) -> tuple[LocatedSample, CharSpan]:
    located = sample_at(workspace, selection.path, selection.start)
    span = located.selected(selection) if located else None
    if located is None or span is None or len(rows_in(workspace, selection)) > 1:
        raise SlotwiseError("Select some words of one sample.")
    return located, span


def _ranked(located: LocatedSample, kind: LabelKind, span: CharSpan) -> list[RankedChoice]:
    around = Surroundings.of(located.sample, *span, None)
    if kind == "intent":
        around = around._replace(intents=())  # Its present intents are choices too.
    return ranked_names(located.corpus.index, located.corpus.linter.schema, kind, around)


def _labelled(located: LocatedSample, span: CharSpan, label: str | None) -> Sample:
    old = located.slot_over(span)
    sample = located.sample.with_slots(slot for slot in located.sample.slots if slot != old)
    new = [] if not label else [old._replace(label=label) if old else Slot(label, *span)]
    return sample.relabelled(*span, new)


def _everywhere(located: LocatedSample, span: CharSpan, label: str) -> Iterator[Proposal]:
    """The selection, and each place where its words are in no slot."""
    corpus, found = located.corpus, located.occurrences(span).unlabelled()
    starts: dict[int, list[int]] = {located.row: []}
    for row, start in zip(found.rows().tolist(), found.starts.tolist(), strict=True):
        starts.setdefault(row, []).append(start)
    for row, its_starts in starts.items():
        sample = _labelled(located, span, label) if row == located.row else corpus.index.sample(row)
        for start in its_starts:
            wider = sample.with_slots([*sample.slots, Slot(label, *found.span(start))])
            sample = wider if wider.slots_are_flat() else sample
        yield Proposal(corpus, {row: sample} if corpus.can_change(row, sample) else {})


def _edge_actions(located: LocatedSample, slot: Slot) -> Iterator[Action]:
    others = [other for other in located.sample.slots if other != slot]
    inside = [token for token in located.tokens if slot.start <= token.start < slot.end]
    before = [token for token in located.tokens if token.end <= slot.start][-1:]
    after = [token for token in located.tokens if token.start >= slot.end][:1]
    moves: list[tuple[ActionKind, CharSpan, Slot]] = []
    moves += [("grow", CharSpan(*token[1:]), slot._replace(start=token.start)) for token in before]
    moves += [("grow", CharSpan(*token[1:]), slot._replace(end=token.end)) for token in after]
    if len(inside) > 1:
        moves.append(("shrink", CharSpan(*inside[0][1:]), slot._replace(start=inside[1].start)))
        moves.append(("shrink", CharSpan(*inside[-1][1:]), slot._replace(end=inside[-2].end)))
    for kind, token, moved in moves:
        word, label = _quoted(located.sample.text[slice(*token)]), printable(slot.label)
        title = f"Grow {label} to include {word}" if kind == "grow" else f"Shrink {label} to leave out {word}"
        if (sample := located.sample.with_slots([*others, moved])).slots_are_flat():
            yield from _offered(located, title, kind, sample)


def _offered(located: LocatedSample, title: str, kind: ActionKind, sample: Sample) -> Iterator[Action]:
    if located.corpus.can_change(located.row, sample):
        yield Action(title, kind, Proposal(located.corpus, {located.row: sample}))


def _quoted(text: str) -> str:
    return f"“{printable(shortened(text, 40))}”"
