"""The labels in a file of examples that no sample holds, and that a rename must reach all the same.

They are the labels after an entity's first, as `port` is in `[Oslo][{"entity": "city"}, {"entity": "port"}]`,
and the intent of an item that has no example yet.
"""

from collections.abc import Iterator, Mapping

from slotwise.formats.base import Fields
from slotwise.formats.rasa.markup import further_label_patches
from slotwise.formats.rasa.reader import RasaReader
from slotwise.formats.rasa.yaml_text import Patch
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range, TextEdit


def further_labels(file: TextFile) -> Iterator[tuple[str, Range]]:
    if reader := _reader(file):
        yield from reader.further_labels()


def further_label_edits(file: TextFile, names: Mapping[str, str]) -> list[TextEdit]:
    reader = _reader(file)
    edits = (
        edit
        for excerpt in (reader.examples_with_lists() if reader else ())
        if (patches := further_label_patches(excerpt.text, names))
        for edit in excerpt.edits(patches)
    )
    return list(dict.fromkeys(edits))  # Aliases of one example ask for the same edit.


def empty_item_edits(file: TextFile, names: Mapping[str, str]) -> list[TextEdit]:
    text = file.text
    if not any(name in text for name in names):
        return []
    headings = (name for name in RasaReader([file], Fields()).intents_without_examples() if name.text in names)
    return [edit for name in headings for edit in name.edits([Patch(0, len(name.text), names[name.text])])]


def _reader(file: TextFile) -> RasaReader | None:
    """Few files have such labels, and the others need not be parsed."""
    return RasaReader([file], Fields()) if any("][" in line for line in file.lines) else None
