"""Change an example's markup while keeping the way its author wrote the rest."""

from slotwise.corpus.sample import Sample, Slot
from slotwise.formats.rasa.markup import TRIMMED, Markup, Tail, print_markup, print_tail, read_markup
from slotwise.formats.rasa.yaml_text import Patch, patched


def markup_patches(example: str, new: Sample) -> list[Patch] | None:
    """What makes an example hold another text and slots. `None` if Rasa's markup cannot hold them."""
    old = read_markup(example)
    if old.text == new.text:
        patches = _merged(_slot_patches(old, new))
    else:
        by_label = {mark.tail.label: mark.tail for mark in old.labelled}
        own = [mark.tail for mark in old.labelled]
        same_labels = [slot.label for slot in old.slots] == [slot.label for slot in new.slots]
        models = own if same_labels else [by_label.get(slot.label) for slot in new.slots]
        patches = [Patch(0, len(example), print_markup(new.text, new.slots, models))]
    return patches if reads_as(patched(example, patches), new) else None


def reads_as(example: str, sample: Sample) -> bool:
    markup = read_markup(example.strip(TRIMMED))
    return (markup.text, markup.slots) == (sample.text, sample.slots)


def _slot_patches(old: Markup, new: Sample) -> list[Patch]:
    patches: list[Patch] = []
    remaining = {(slot.start, slot.end): slot for slot in new.slots}
    for slot, mark in zip(old.slots, old.labelled, strict=True):
        kept = remaining.pop((slot.start, slot.end), None)
        if kept is None:
            patches += Patch(mark.start, mark.start + 1, ""), Patch(mark.tail_start - 1, mark.end, "")
        elif kept != slot:
            patches.append(Patch(mark.tail_start, mark.end, print_tail(kept, mark.tail)))
    for slot in remaining.values():
        start, end = old.offset(slot.start), old.offset(slot.end - 1) + 1
        patches += Patch(start, start, "["), Patch(end, end, "]" + _tail_for(slot, old))
    return sorted(patches, key=lambda patch: (patch.start, patch.end))


def _tail_for(slot: Slot, old: Markup) -> str:
    """A slot whose edge moved is written as it was before."""
    overlapping: list[Tail] = [
        mark.tail
        for before, mark in zip(old.slots, old.labelled, strict=True)
        if before.start < slot.end and slot.start < before.end
    ]
    model = next((tail for tail in overlapping if tail.label == slot.label), overlapping[0] if overlapping else None)
    return print_tail(slot, model)


def _merged(patches: list[Patch]) -> list[Patch]:
    merged: list[Patch] = []
    for patch in patches:
        if merged and merged[-1].end == patch.start:
            merged[-1] = Patch(merged[-1].start, patch.end, merged[-1].text + patch.text)
        else:
            merged.append(patch)
    return merged
