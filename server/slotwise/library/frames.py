"""Hand samples to pandas and to Hugging Face `datasets`. Neither is installed with Slotwise."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from slotwise.corpus.sample import ATTRIBUTES
from slotwise.errors import SlotwiseError
from slotwise.formats.tagged.tags import tagged, write_tags
from slotwise.library.sample import SampleHandle, content

_PLACE = ["split", "path", "line"]


def records_in(frame: Any) -> list[dict[str, Any]]:
    """A named index is a column like any other. The place that `sample_frame` gives a sample is no part of it."""
    frame = frame.reset_index(drop=not any(name not in (None, *frame.columns) for name in frame.index.names))
    frame = frame.drop(columns=["path", "line"]) if {"slots", *_PLACE} <= set(frame.columns) else frame
    return list(frame.to_dict("records"))


def sample_frame(samples: Iterable[SampleHandle]) -> Any:
    records = [sample.to_dict() | _place(sample) for sample in samples]
    details = [name for name in ("id", "meta", "context", "calls") if any(name in record for record in records)]
    return _optional("pandas").DataFrame(records, columns=["text", "intents", "slots", *details, *_PLACE])


def slot_frame(samples: Iterable[SampleHandle]) -> Any:
    records = [
        {"sample": number, **slot._asdict(), "text": own.slot_text(slot), "intents": list(own.intents), **place}
        for number, (own, place) in enumerate((content(sample), _place(sample)) for sample in samples)
        for slot in own.slots
    ]
    columns = ["sample", "label", "text", "start", "end", *ATTRIBUTES, "intents", *_PLACE]
    return _optional("pandas").DataFrame(records, columns=columns)


def hugging_face_dataset(samples: Iterable[SampleHandle]) -> Any:
    datasets = _optional("datasets")
    text, number = datasets.Value("string"), datasets.Value("int32")
    slot = {"label": text, "start": number, "end": number, **dict.fromkeys(ATTRIBUTES, text)}
    features = {"text": text, "intents": [text], "slots": [slot], "tokens": [text], "tags": [text], "split": text}
    columns: dict[str, list[object]] = {name: [] for name in features}
    for sample in samples:
        own = content(sample)
        words, spans = tagged(own)
        slots = [each._asdict() for each in own.slots]
        cells = own.text, list(own.intents), slots, words, write_tags(spans, len(words)), sample.split
        for column, cell in zip(columns.values(), cells, strict=True):
            column.append(cell)
    return datasets.Dataset.from_dict(columns, datasets.Features(features))


def _place(sample: SampleHandle) -> dict[str, object]:
    return {"split": sample.split, "path": sample.path and str(sample.path), "line": sample.line}


def _optional(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise SlotwiseError(f"This needs the package `{name}`. Install it with `pip install {name}`.") from None
