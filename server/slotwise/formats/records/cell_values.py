"""Lists and objects in a table's cells: as JSON, or as Python prints them, which is how pandas saves them."""

import json
import re
from contextlib import suppress
from typing import Any

_PYTHON_PART = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|None|True|False|[()]""")
_PYTHON_ESCAPE = re.compile(r"\\(?:[\\'\"nrt]|x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8})")
_IN_JSON = {"None": "null", "True": "true", "False": "false", "(": "[", ")": "]"}


def cell_value(cell: str) -> Any:
    """Raises `ValueError`. `ast.literal_eval` would not do: it reads NumPy's `['a' 'b']` as one word."""
    with suppress(ValueError):
        return json.loads(cell)
    return json.loads(_PYTHON_PART.sub(lambda part: _IN_JSON.get(part[0]) or json.dumps(_string(part[0])), cell))


def is_json(cell: str) -> bool:
    try:
        json.loads(cell)
    except ValueError:
        return False
    return True


def json_outline(cell: str) -> str:
    """JSON whose values stand where the cell's do, for finding them."""

    def outlined(part: re.Match[str]) -> str:
        return _IN_JSON.get(part[0]) or '"' + re.sub(r'["\\\0-\x1f]', "_", part[0][1:-1]) + '"'

    return cell if is_json(cell) else _PYTHON_PART.sub(outlined, cell)


def _string(written: str) -> str:
    return _PYTHON_ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), written[1:-1])
