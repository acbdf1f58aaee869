"""An index as one file, for the cache. It is data only, and each part has a checksum."""

import io
import json
from collections.abc import Iterable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from slotwise.corpus.arrays import offsets
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Scope
from slotwise.corpus.texts import Texts
from slotwise.corpus.vocabulary import Vocabulary

_STRINGS = ("vocabulary", "labels", "values")
_TUPLES = ("intent_sets", "attribute_sets", "scopes")


def index_bytes(index: Index, header: Any) -> bytes:
    """An index that was never edited, with a JSON header."""
    parts: dict[str, Any] = {name: value for name, value in vars(index).items() if isinstance(value, np.ndarray)}
    parts |= {"texts": np.array(index.texts.data), "texts_bounds": np.array(index.texts.bounds)}
    for name in _STRINGS:
        strings = getattr(index, name).by_id
        parts[name], parts[f"{name}_lengths"] = _encoded("".join(strings)), np.fromiter(map(len, strings), np.int32)
    parts["tuples"] = _encoded(json.dumps({name: getattr(index, name).by_id for name in _TUPLES}))
    stream = io.BytesIO()
    np.savez(stream, header=_encoded(json.dumps(header)), **parts)
    return stream.getvalue()


def read_header(stream: IO[bytes]) -> Any:
    return json.loads(_decoded(np.load(stream)["header"]))


def read_index(stream: IO[bytes]) -> Index:
    parts, index = np.load(stream), Index()

    def strings(name: str) -> Iterable[str]:
        joined, bounds = _decoded(parts[name]), offsets(parts[f"{name}_lengths"]).tolist()
        return map(joined.__getitem__, map(slice, bounds, bounds[1:]))

    for name in [name for name, value in vars(index).items() if isinstance(value, np.ndarray)]:
        setattr(index, name, parts[name])
    for name in _STRINGS:
        setattr(index, name, Vocabulary(strings(name)))
    tuples = json.loads(_decoded(parts["tuples"]))
    index.scopes = Vocabulary(Scope(language, tuple(states)) for language, states in tuples.pop("scopes"))
    for name, items in tuples.items():
        setattr(index, name, Vocabulary(map(tuple, items)))
    index.texts = Texts(bytearray(parts["texts"].data), parts["texts_bounds"].tobytes())
    return index


def _encoded(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def _decoded(data: NDArray[np.uint8]) -> str:
    return str(data.data, "utf-8", "surrogatepass")
