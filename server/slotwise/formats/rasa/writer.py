"""Write samples as Rasa YAML, one item for each intent, and another for its texts that a `|` block cannot hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Writer
from slotwise.formats.rasa.items import NEWEST_VERSION
from slotwise.formats.rasa.markup import TRIMMED, print_markup
from slotwise.formats.rasa.rewrite import reads_as
from slotwise.formats.rasa.yaml_nodes import UNPRINTABLE
from slotwise.formats.rasa.yaml_text import quoted, spelled

_NO_INTENT = "no_intent"
_PARENTHESES = str.maketrans("[]", "()")
_KEEP_BACKSLASHES = "# In a file that is all ASCII, Rasa decodes backslash escapes. This sign prevents that: ¶"


def _fit(sample: Sample) -> Sample | None:
    first, slash, rest = ("+".join(sample.intents).strip() or _NO_INTENT).partition("/")
    slots = [slot for slot in sample.slots if slot.start < slot.end]
    # Rasa trims an example, but not inside an entity.
    start = min([len(sample.text) - len(sample.text.lstrip(TRIMMED)), *(slot.start for slot in slots)])
    end = max([len(sample.text.rstrip(TRIMMED)), *(slot.end for slot in slots)])
    moved = tuple(slot._replace(start=slot.start - start, end=slot.end - start) for slot in slots) if start else slots
    trimmed = Sample(sample.text[start:end], (first + slash + rest.replace("/", "_"),), tuple(moved))
    names = (name for slot in slots for name in (slot.label, *slot.attributes.values()))
    if re.search("[\ud800-\udfff]", "".join([trimmed.text, *trimmed.intents, *names])):
        return None
    for nearest in (trimmed, trimmed.replace(text=trimmed.text.translate(_PARENTHESES))):
        if reads_as(print_markup(nearest.text, nearest.slots), nearest):
            return nearest
    return None


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    by_item = defaultdict(list)
    for sample in samples:
        example = print_markup(sample.text, sample.slots)
        needs_escapes = "\n" in example or bool(UNPRINTABLE.search(example))
        by_item[sample.intents[0], needs_escapes].append(example)
    items = "\n".join("".join(_item(*key, examples)) for key, examples in by_item.items())
    text = f'version: "{NEWEST_VERSION}"\n\nnlu:\n{items}'
    if text.isascii() and re.search(r"\\[uU]", text):
        text = f"{_KEEP_BACKSLASHES}\n{text}"
    return {path: text}


def _item(intent: str, needs_escapes: bool, examples: Sequence[str]) -> Iterator[str]:
    yield f"- intent: {spelled(intent)}\n"
    if needs_escapes:
        yield "  examples:\n"
        yield from (f"  - text: {quoted(example)}\n" for example in examples)
    else:
        yield "  examples: |\n"
        yield from (f"    - {example}".rstrip(" ") + "\n" for example in examples)


WRITER = Writer(_write, _fit)
