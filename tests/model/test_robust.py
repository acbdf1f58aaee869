"""The robust pipeline's steps, around a scorer whose answers are scripted."""

from dataclasses import dataclass, field

import numpy as np

from slotwise.model.evaluation import evaluate
from slotwise.model.labels import EncodedExample, Labels, Span
from slotwise.model.memory import Memory
from slotwise.model.options import ModelOptions
from slotwise.model.robust import robust_spans, with_variants
from slotwise.model.training import train
from tests.model.corpus import corpus
from tests.support import sample

SEEN = [sample("play { title golden river } now"), sample("play the unsure one")]
LABELS = Labels.of(SEEN)
EXAMPLES = list(map(LABELS.example, SEEN))
MEMORY = Memory.of(EXAMPLES, LABELS, ["title"])
SCORES = {"<title>": [0, 9, 9], "blues": [0, 9, 14], "unsure": [1, 0, 0]}  # Outside, beginning, inside.


@dataclass
class Scripted:
    inputs: list = field(default_factory=list)
    labels = LABELS
    transitions = LABELS.forbidden_transitions

    def emissions(self, examples):
        self.inputs += [" ".join(example.words) for example in examples]
        return np.array([SCORES.get(word, [9, 0, 0]) for example in examples for word in example.words], float)


def run(text, *given):
    scorer = Scripted()
    (spans,) = robust_spans(scorer, MEMORY, [EncodedExample(tuple(text.split()), (), given)])
    return scorer.inputs, list(spans)


def test_training_gets_delexicalised_and_unknown_variants():
    variants = with_variants(EXAMPLES, LABELS, MEMORY, seed=0)
    assert variants[:3] == [*EXAMPLES, EncodedExample(("play", "<title>", "now"), (), (Span(0, 1, 2),))]
    assert any("<unk>" in variant.words for variant in variants)


def test_known_values_are_replaced():
    assert run("play Golden River now") == (["play <title> now"], [Span(0, 1, 3)])


def test_a_placeholder_expands_over_unsure_neighbours():
    inputs, spans = run("play unsure golden river unsure unsure now")
    assert (inputs[-1], spans) == ("play <title> now", [Span(0, 1, 6)])


def test_unknown_words_with_its_label_are_merged_into_it():
    assert run("play golden river blues now") == (["play <title> blues now", "play <title> now"], [Span(0, 1, 4)])


def test_a_given_slot_is_never_swallowed():
    assert run("play golden river blues now", Span(0, 3, 4))[1] == [Span(0, 1, 3), Span(0, 3, 4)]


def test_auto_settles_on_one_pipeline():
    tagger = train(corpus(), ModelOptions(robust="auto"))
    assert tagger.options.robust in ("on", "off")
    assert evaluate(tagger, corpus(100, seed=1)).overall.slot_f1 > 0.95
