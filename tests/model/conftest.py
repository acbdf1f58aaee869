import pytest

from slotwise.model.training import train
from tests.model.corpus import corpus


@pytest.fixture(scope="session")
def tagger():
    return train(corpus())
