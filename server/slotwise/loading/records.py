"""Read dicts, data frames and data sets with the reader that reads JSON Lines files."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.formats.registry import format_named
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import OpenSource, Source
from slotwise.text.file import TextFile

_FLAG = re.compile(r"--(\w+)-field(?: ([^`]+))?")  # In the library it is an argument.


def dataset_of(records: Iterable[Mapping[str, Any]], fields: Fields) -> Dataset:
    """A record that cannot be read is an error."""
    text = "".join(json.dumps(plain(record), ensure_ascii=False) + "\n" for record in records)
    file = TextFile.of(Path("samples.jsonl").absolute(), text)
    dataset = Dataset([OpenSource(Source((file.path,), format_named("jsonl"), fields), lambda _: file)])
    for problem in dataset.unreadable():
        message = _FLAG.sub(lambda flag: f'{flag[1]}="{flag[2] or "NAME"}"', problem.message)
        raise SlotwiseError(f"Sample {problem.range.start.line + 1}: {message}")
    return dataset


def plain(value: Any) -> Any:
    """As JSON would hold it. In a data frame an empty cell is NaN, and makes the numbers of its column floats."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(name): plain(cell) for name, cell in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(plain, value))
    if isinstance(value, float) and (math.isnan(value) or value.is_integer()):
        return None if math.isnan(value) else int(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    return value if type(value) in (str, int, float, bool) else str(value)
