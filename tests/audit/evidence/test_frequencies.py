from math import log1p

from slotwise.audit.evidence.frequencies import LabelFrequencies
from tests.audit.support import evidence

GIVEN, CORRECTED = "is it warm in { artist Graz } -> weather", "is it warm in { city Graz } -> weather"


def test_the_other_samples_are_counted_and_copies_are_not():
    others = ["any snow in { city Graz } -> weather", "{ city Graz } forecast -> weather", GIVEN, GIVEN]
    found = evidence(LabelFrequencies, GIVEN, CORRECTED, others)
    assert (found.features["given_value"], found.features["candidate_value"]) == (0, log1p(2))
    assert found.reason == "The value is labelled as suggested in 2 other samples, and as here in none."


def test_no_reason_is_given_for_a_change_that_the_counts_do_not_support():
    assert evidence(LabelFrequencies, CORRECTED, GIVEN).reason is None
