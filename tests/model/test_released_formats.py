"""Each `format-N` folder is a model as the first release with that format saved it. They are never made again."""

from pathlib import Path

import pytest

from slotwise import Tagger


def test_a_model_of_format_1_says_what_it_said():
    suggestion = Tagger.load(Path(__file__).with_name("format-1")).suggest("hear Oh Yoko", threshold=0)
    assert [(slot.label, slot.start, slot.end) for slot in suggestion.slots] == [("song", 5, 12)]
    assert list(suggestion.slots.values()) == pytest.approx([0.89585], abs=1e-4)
    assert suggestion.intents == pytest.approx({"play": 0.88819}, abs=1e-4)
