"""The two linear models behind the `Scorer` interface, and their files."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from slotwise.model.fast.intents import IntentModel, fit_intents
from slotwise.model.fast.lexicon import Lexicon
from slotwise.model.fast.linear import Linear, Schedule
from slotwise.model.fast.slots import SlotModel, fit_slots
from slotwise.model.labels import EncodedExample, Labels, Scores, Words
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import OnProgress


@dataclass(frozen=True)
class FastScorer:
    labels: Labels
    intents: IntentModel
    slots: SlotModel

    @classmethod
    def fit(
        cls, examples: Sequence[EncodedExample], labels: Labels, options: ModelOptions, report: OnProgress
    ) -> "FastScorer":
        schedule = Schedule(options.epochs if options.kind == "fast" else None, options.seed, report)
        with threadpool_limits(1):  # The matrices are so small that more threads only spin.
            intents = fit_intents([e for e in examples if e.intents], labels, schedule)
            slots = fit_slots(examples if labels.kinds else [], labels, schedule)
        return cls(labels, intents, slots)

    @classmethod
    def load(cls, files: Mapping[str, Path], labels: Labels) -> "FastScorer":
        with np.load(files["weights.npz"], allow_pickle=False) as stored:
            arrays = dict(stored)
        lexicon = msgspec.convert(json.loads(files["lexicon.json"].read_bytes()), Lexicon, str_keys=True)
        # Format 1 has floats for weights, and no units.
        intents, slots = (
            Linear(arrays[f"{part}_keys"], arrays[f"{part}_weights"], float(arrays.get(f"{part}_unit", 1)))
            for part in ("intent", "slot")
        )
        return cls(labels, IntentModel(intents, arrays["rarity"]), SlotModel(lexicon, slots, arrays["transitions"]))

    def files(self) -> dict[str, bytes]:
        arrays = io.BytesIO()
        np.savez(
            arrays,
            intent_keys=self.intents.linear.keys,
            intent_weights=self.intents.linear.weights,
            intent_unit=self.intents.linear.unit,
            rarity=self.intents.rarity,
            slot_keys=self.slots.linear.keys,
            slot_weights=self.slots.linear.weights,
            slot_unit=self.slots.linear.unit,
            transitions=self.slots.transitions,
        )
        lexicon = json.dumps(msgspec.to_builtins(self.slots.lexicon))
        return {"weights.npz": arrays.getvalue(), "lexicon.json": lexicon.encode()}

    @property
    def transitions(self) -> Scores:
        return self.slots.transitions

    def intent_logits(self, sentences: Sequence[Words]) -> Scores:
        return self.intents.logits(sentences)

    def emissions(self, examples: Sequence[EncodedExample]) -> Scores:
        return self.slots.emissions(examples)
