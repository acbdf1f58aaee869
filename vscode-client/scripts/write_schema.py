"""Write the JSON Schema of `slotwise.toml` from the types that read it."""

import json
from pathlib import Path

import msgspec

from slotwise.settings.file import SettingsFile

SCHEMA_PATH = Path(__file__).parents[1] / "schemas" / "slotwise.schema.json"


def schema_text() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(SettingsFile)}
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    SCHEMA_PATH.write_text(schema_text(), encoding="utf-8")
