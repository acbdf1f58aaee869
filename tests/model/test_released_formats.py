"""Each `format-N` folder is a model as the first release with that format saved it. They are never made again."""

from pathlib import Path

import pytest

from slotwise import Tagger
from slotwise.model.storage import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_model_says_what_it_said(version):
    suggestion = Tagger.load(Path(__file__).with_name(f"format-{version}")).suggest("hear Oh Yoko", threshold=0)
    assert [(slot.label, slot.start, slot.end) for slot in suggestion.slots] == [("song", 5, 12)]
    assert list(suggestion.slots.values()) == pytest.approx([0.89585], abs=1e-4)
    assert suggestion.intents == pytest.approx({"play": 0.88819}, abs=1e-4)
