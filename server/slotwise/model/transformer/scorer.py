"""A trained network behind the `Scorer` interface, and its files."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors.torch
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from slotwise.model.labels import EncodedExample, Labels, Scores, Words
from slotwise.model.options import TransformerOptions
from slotwise.model.transformer.encoders import device_named, has_bfloat16
from slotwise.model.transformer.network import Network
from slotwise.model.transformer.pieces import Specials, Window, WindowBuilder

_BATCH = 64


class _Design(msgspec.Struct):
    encoder: dict[str, Any]
    specials: Specials
    tokenizer: str


class TransformerScorer:
    def __init__(self, encoder: Any, builder: WindowBuilder, labels: Labels, options: TransformerOptions) -> None:
        self.labels = labels
        self.builder = builder
        self.config = encoder.config
        self.network = Network(encoder, encoder.config.hidden_size, labels, options, builder.specials.padding)

    @classmethod
    def load(cls, files: Mapping[str, Path], labels: Labels, options: TransformerOptions) -> "TransformerScorer":
        design = msgspec.json.decode(files["encoder.json"].read_bytes(), type=_Design)
        # An `attn_implementation` and the like can name code to download.
        config = AutoConfig.for_model(
            **{key: value for key, value in design.encoder.items() if "implementation" not in key}
        )
        encoder = AutoModel.from_config(config, trust_remote_code=False)  # type: ignore[no-untyped-call]
        builder = WindowBuilder(Tokenizer.from_str(design.tokenizer), design.specials, options.split_camel_case)
        scorer = cls(encoder, builder, labels, options)
        scorer.network.load_state_dict(safetensors.torch.load_file(files["weights.safetensors"]))
        scorer.network.to(device_named("auto"))
        scorer.freeze()
        return scorer

    def files(self) -> dict[str, bytes]:
        config = json.loads(self.config.to_json_string(use_diff=False)) | {"_name_or_path": ""}
        design = _Design(config, self.builder.specials, self.builder.tokenizer.to_str())
        weights = {name: tensor.cpu().clone() for name, tensor in self.network.state_dict().items()}
        return {
            "encoder.json": msgspec.json.encode(design),
            "weights.safetensors": safetensors.torch.save(weights),
        }

    def freeze(self) -> None:
        """End training. One line takes as long as reading the weights does, so smaller ones are faster."""
        self.network.eval()
        if has_bfloat16(self.network.transitions.device):
            for weights in self.network.encoder.parameters():  # Not buffers: position tables need their precision.
                weights.data = weights.data.bfloat16()

    @property
    def transitions(self) -> Scores:
        learned: Scores = self.network.transitions.detach().cpu().numpy()
        return learned + self.labels.forbidden_transitions

    def windows(self, example: EncodedExample) -> list[Window]:
        intents = example.intents if self.network.options.intent_feature != "none" else ()
        return self.builder.windows(example.words, [self.labels.intents[intent] for intent in intents])

    def intent_logits(self, sentences: Sequence[Words]) -> Scores:
        outputs = self._run([self.builder.windows(words)[0] for words in sentences])
        return np.stack([logits[: len(self.labels.intents)] for logits, _ in outputs])

    def emissions(self, examples: Sequence[EncodedExample]) -> Scores:
        outputs = self._run([window for example in examples for window in self.windows(example)])
        return np.concatenate([emissions for _, emissions in outputs])

    @torch.inference_mode()
    def _run(self, windows: list[Window]) -> list[tuple[Scores, Scores]]:
        """Each window's outputs, from batches of like length."""
        order = sorted(range(len(windows)), key=lambda number: len(windows[number].ids))
        outputs: dict[int, tuple[Scores, Scores]] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            logits, emissions = (output.cpu().numpy() for output in self.network([windows[n] for n in batch]))
            ends = np.cumsum([len(windows[number].word_starts) for number in batch])
            outputs.update(zip(batch, zip(logits, np.split(emissions, ends[:-1]), strict=True), strict=True))
        return [outputs[number] for number in range(len(windows))]
