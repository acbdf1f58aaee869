from slotwise.audit.evidence.ngrams import NgramModel, Ngrams
from slotwise.model.labels import Labels
from tests.audit.support import evidence
from tests.audit.travel import travel_lines
from tests.support import sample


def test_a_new_name_is_likelier_inside_a_slot():
    found = evidence(Ngrams, "will it rain in Graz -> weather", "will it rain in { city Graz } -> weather")
    assert found.features["frame_gain"] > 0 > found.features["value_gain"]


def test_examples_are_taken_out_exactly():
    samples = list(map(sample, travel_lines()))
    examples = list(map(Labels.of(samples).example, samples))
    model, without = NgramModel(), NgramModel()
    for example in examples:
        model.count(example, 1)
    for example in examples[20:]:
        without.count(example, 1)
    before = list(map(model.log_probabilities, examples))
    for change, expected in (-1, list(map(without.log_probabilities, examples))), (1, before):
        for example in examples[:20]:
            model.count(example, change)
        assert list(map(model.log_probabilities, examples)) == expected
