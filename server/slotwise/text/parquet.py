"""A Parquet file as JSON Lines, so that the same reader serves both. Row `n` of the table becomes line `n`."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

_HEAD_ROWS = 100


def as_json_lines(path: Path, most_bytes: int, *, only_head: bool) -> io.BytesIO:
    """It stops soon after `most_bytes`."""
    import polars as pl

    lines = io.BytesIO()
    try:
        data = path.read_bytes()  # Polars would take a path for a pattern or an address.
        features = json.loads(pl.read_parquet_metadata(data).get("huggingface", "{}")).get("info", {})
        table = pl.read_parquet(data, n_rows=_HEAD_ROWS if only_head else None)
    except (pl.exceptions.PolarsError, ValueError):
        raise OSError(0, "this is not a valid Parquet file") from None
    for record in with_class_names(table.iter_rows(named=True), features.get("features", {})):
        lines.write(f"{json.dumps(record, ensure_ascii=False, default=str)}\n".encode())
        if lines.tell() > most_bytes:
            break
    lines.seek(0)
    return lines


def with_class_names(records: Iterable[Mapping[str, Any]], features: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Hugging Face stores classes and tags as numbers, and their names in a description of the features."""
    names = {column: found for column, feature in features.items() if (found := _class_names(feature))}
    for record in records:
        yield {column: _named(cell, names[column]) if column in names else cell for column, cell in record.items()}


def _class_names(feature: Any) -> list[str] | None:
    inner = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
    return inner["names"] if inner.get("_type") == "ClassLabel" else None


def _named(cell: Any, names: list[str]) -> Any:
    """-1 stands for no label. A number that has no name stays."""
    if isinstance(cell, list):
        return [_named(item, names) for item in cell]
    if not isinstance(cell, int) or cell >= len(names):
        return cell
    return names[cell] if cell >= 0 else None
