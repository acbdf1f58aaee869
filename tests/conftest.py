import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from slotwise.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache_and_no_downloads(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLOTWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv(
            "SLOTWISE_MIRROR", str(Path(os.environ.get("SLOTWISE_DATA") or tmp_path_factory.mktemp("empty")).resolve())
        )
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = os.environ.get("SLOTWISE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set SLOTWISE_DATA to the folder of public corpora; see docs/contributing.md")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def cases(data):
    """The folder of inputs with known answers, beside the corpora."""
    if not (data.parent / "cases").is_dir():
        pytest.skip("there is no `cases` folder beside SLOTWISE_DATA")
    return data.parent / "cases"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def slotwise():
    """Runs the command line in this process. The result has `exit_code`, `stdout` and `stderr`."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
