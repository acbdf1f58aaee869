import pytest

from tests.editors.neovim import NO_MODEL, Neovim
from tests.support import write


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Shared, so that the parsers are compiled once."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def edit(tmp_path, home):
    """Starts Neovim on the first of some files."""
    started = []

    def start(files, init=NO_MODEL, **variables):
        write(tmp_path / "project", files)
        started.append(Neovim(tmp_path / "project", home, next(iter(files)), init=init, **variables))
        return started[-1]

    yield start
    for nvim in started:
        nvim.close()
