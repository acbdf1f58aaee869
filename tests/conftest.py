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


def _lacks_data(reason):
    """A contributor may work without the public corpora, but CI must not pass without them."""
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{reason}; see docs/contributing.md")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = os.environ.get("SLOTWISE_DATA")
    if not folder:
        _lacks_data("set SLOTWISE_DATA to the folder of public corpora")
    if not Path(folder, "snips").is_dir():
        _lacks_data(f"SLOTWISE_DATA is {folder}, but the public corpora are not there")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def cases(data):
    """The folder of inputs with known answers, beside the corpora."""
    if not (data.parent / "cases").is_dir():
        _lacks_data("there is no `cases` folder beside SLOTWISE_DATA")
    return data.parent / "cases"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def slotwise():
    """Runs the command line in this process. The result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return run
