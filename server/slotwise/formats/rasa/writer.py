"""Write samples as Rasa YAML, one item for each intent, and another for the examples that a `|` block cannot hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Writer
from slotwise.formats.details import as_text, detail_fields
from slotwise.formats.rasa.items import NEWEST_VERSION
from slotwise.formats.rasa.markup import TRIMMED, print_markup, reads_as
from slotwise.formats.rasa.yaml_nodes import UNPRINTABLE
from slotwise.formats.rasa.yaml_text import quoted, spelled

_NO_INTENT = "no_intent"
_LONGEST_KEY = 150
_PARENTHESES = str.maketrans("[]", "()")
_KEEP_BACKSLASHES = "# In a file that is all ASCII, Rasa decodes backslash escapes. This sign prevents that: ¶"

_Example = tuple[str, dict[str, Any]]  # Its markup and its metadata.


def _fit(sample: Sample) -> Sample | None:
    first, slash, rest = ("+".join(sample.intents).strip() or _NO_INTENT).partition("/")
    slots = [slot for slot in sample.slots if slot.start < slot.end]
    # Rasa trims an example, but not inside an entity.
    start = min([len(sample.text) - len(sample.text.lstrip(TRIMMED)), *(slot.start for slot in slots)])
    end = max([len(sample.text.rstrip(TRIMMED)), *(slot.end for slot in slots)])
    moved = tuple(slot._replace(start=slot.start - start, end=slot.end - start) for slot in slots) if start else slots
    intent = first + slash + rest.replace("/", "_")
    trimmed = sample.replace(text=sample.text[start:end], intents=(intent,), slots=tuple(moved))
    names = (name for slot in slots for name in (slot.label, *slot.attributes.values()))
    if re.search("[\ud800-\udfff]", "".join([trimmed.text, *trimmed.intents, *names])):
        return None
    for nearest in (trimmed, trimmed.replace(text=trimmed.text.translate(_PARENTHESES))):
        if reads_as(print_markup(nearest.text, nearest.slots), nearest):
            return nearest
    return None


def _holds(name: str, value: Any) -> bool:
    """YAML has no surrogates, and its keys have a limit."""
    return len(name) <= _LONGEST_KEY and not re.search(
        r"[\ud800-\udfff]|\b(?:NaN|Infinity)[],}]", as_text({name: value})
    )


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    by_intent: dict[str, list[_Example]] = defaultdict(list)
    for sample in samples:
        metadata = {name: value for name, value in detail_fields(sample).items() if _holds(name, value)}
        by_intent[sample.intents[0]].append((print_markup(sample.text, sample.slots), metadata))
    items = "\n".join(item for intent, examples in by_intent.items() for item in _items(intent, examples))
    text = f'version: "{NEWEST_VERSION}"\n\nnlu:\n{items}'
    if text.isascii() and re.search(r"\\[uU]", text):
        text = f"{_KEEP_BACKSLASHES}\n{text}"
    return {path: text}


def _items(intent: str, examples: Sequence[_Example]) -> Iterator[str]:
    """Metadata that all examples share stands on the item, so that they can stay in a `|` block."""
    shared = {name: value for name, value in examples[0][1].items() if name != "id"}
    for _, metadata in examples:
        shared = {name: value for name, value in shared.items() if repr(metadata.get(name)) == repr(value)}
    heading = f"- intent: {spelled(intent)}\n{_metadata(shared, 2)}"
    block, elements = [], []
    for example, metadata in examples:
        own = {name: value for name, value in metadata.items() if name not in shared}
        if own or "\n" in example or UNPRINTABLE.search(example):
            elements.append(f"  - text: {quoted(example)}\n{_metadata(own, 4)}")
        else:
            block.append(f"    - {example}".rstrip(" ") + "\n")
    if block:
        yield f"{heading}  examples: |\n{''.join(block)}"
    if elements:
        yield f"{heading}  examples:\n{''.join(elements)}"


def _metadata(fields: dict[str, Any], indent: int) -> str:
    return f"{' ' * indent}metadata: {quoted(fields)}\n" if fields else ""


WRITER = Writer(_write, _fit, holds=_holds)
