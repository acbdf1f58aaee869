import json
import runpy
import tomllib

import jsonschema

from tests.editors.support import REPOSITORY

SCRIPT = "vscode-client/scripts/write_schema.py"
script = runpy.run_path(str(REPOSITORY / SCRIPT))


def test_the_committed_schema_is_current():
    assert script["SCHEMA_PATH"].read_text() == script["schema_text"](), f"run `python {SCRIPT}`"


def test_the_schema_tells_good_settings_from_bad():
    validator = jsonschema.Draft202012Validator(json.loads(script["schema_text"]()))
    assert validator.is_valid(tomllib.loads('[[corpus]]\ntrain = ["*.nlu"]\n[editor]\nlint-on = "save"'))
    assert not validator.is_valid(tomllib.loads('[editor]\nlint-on = "never"'))
    assert not validator.is_valid(tomllib.loads('exlude = ["old/"]'))
