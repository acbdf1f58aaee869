"""Tell what has become of a corpus's labels, whoever renamed them: this editor, its undo, or another program."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, get_args

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample

Label: TypeAlias = tuple[LabelKind, str]
# For each label, a few samples that had it at one time.
Examples: TypeAlias = dict[Label, list[Sample]]

_EXAMPLES = 20


def examples_of_labels(index: Index) -> Examples:
    examples: Examples = {}
    for kind in get_args(LabelKind):
        for name in index.name_counts(kind):
            rows = index.rows_with(kind, name)
            examples[kind, name] = list(index.samples(rows[:: len(rows) // _EXAMPLES + 1]))
    return examples


def labels_in(sample: Sample) -> Iterator[Label]:
    yield from (("intent", name) for name in sample.intents)
    yield from (("slot", slot.label) for slot in sample.slots)


def new_names(examples: Examples, samples_with_text: Callable[[str], Iterable[Sample]]) -> dict[Label, str]:
    """A label has been renamed if none of its examples has it now, and they have another in its place."""
    renamed = {}
    for label, its_examples in examples.items():
        votes = Counter[str]()
        for old in its_examples:
            votes.update(name for new in samples_with_text(old.text) for name in _in_place_of(label, old, new))
            if label[1] in votes:
                break
        if votes and label[1] not in votes:
            name = votes.most_common(1)[0][0]
            # To give the only sample of a label another known label is to correct that sample.
            if len(its_examples) > 1 or (label[0], name) not in examples:
                renamed[label] = name
    return renamed


def with_new_names(sample: Sample, renamed: dict[Label, str]) -> Sample:
    """All at once, as two labels may have swapped their names."""
    intents = dict.fromkeys(renamed.get(("intent", name), name) for name in sample.intents)
    slots = (slot._replace(label=renamed.get(("slot", slot.label), slot.label)) for slot in sample.slots)
    return sample.replace(intents=tuple(intents), slots=tuple(slots))


def _in_place_of(label: Label, old: Sample, new: Sample) -> list[str]:
    kind, name = label
    if kind == "slot":
        places = {(slot.start, slot.end) for slot in old.slots if slot.label == name}
        return [slot.label for slot in new.slots if (slot.start, slot.end) in places]
    return [intent for intent in new.intents if intent == name or intent not in old.intents]
