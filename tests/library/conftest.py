import pytest


@pytest.fixture(autouse=True)
def no_downloads(tmp_path, monkeypatch):
    monkeypatch.setenv("SLOTWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SLOTWISE_MIRROR", str(tmp_path / "mirror"))


@pytest.fixture
def public(no_downloads, data, monkeypatch):
    """Catalogue names read the folder of public corpora."""
    monkeypatch.setenv("SLOTWISE_MIRROR", str(data))
