"""The joint network of Hariharan et al., "Enhancing Slot Tagging with Intent Features"."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from slotwise.model.labels import Labels
from slotwise.model.options import TransformerOptions
from slotwise.model.transformer.pieces import Window


class Network(nn.Module):
    def __init__(
        self, encoder: nn.Module, width: int, labels: Labels, options: TransformerOptions, padding: int
    ) -> None:
        super().__init__()
        self.options = options
        self.padding = padding
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.intent_head = nn.Linear(width, max(len(labels.intents), 1))
        self.slot_head = nn.Linear(width * (2 if options.intent_feature == "concatenate" else 1), labels.tag_count)
        if options.intent_feature == "transform":
            self.transform = nn.Sequential(nn.Linear(2 * width, width), nn.GELU())
        self.transitions = nn.Parameter(torch.zeros(labels.tag_count, labels.tag_count), requires_grad=options.crf)

    def forward(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """Intent logits for each window, and tag scores for each word. Windows are padded to the longest alone."""
        ids = np.full((len(windows), max(len(window.ids) for window in windows)), self.padding)
        present, named = np.zeros((2, *ids.shape), np.float32)
        for row, window in enumerate(windows):
            ids[row, : len(window.ids)] = window.ids
            present[row, : len(window.ids)] = 1
            named[row, window.intent] = 1 / (len(window.intent) or 1) if self.options.pooling == "mean" else 1
        rows = np.repeat(np.arange(len(windows)), [len(window.word_starts) for window in windows])
        columns = np.array([start for window in windows for start in window.word_starts], np.int64)

        mask = None if present.all() else self._tensor(present)
        vectors = self.encoder(input_ids=self._tensor(ids), attention_mask=mask).last_hidden_state
        with torch.autocast(vectors.device.type, enabled=False):
            vectors = self.dropout(vectors.float())
            sentence = self._pooled(vectors, present / present.sum(axis=1, keepdims=True))
            words = vectors[self._tensor(rows), self._tensor(columns)]
            intent = self._pooled(vectors, named)[self._tensor(rows)]
            return self.intent_head(sentence), self.slot_head(self._joined(words, intent))

    def _joined(self, words: Tensor, intent: Tensor) -> Tensor:
        match self.options.intent_feature:
            case "concatenate":
                return torch.cat([words, intent], dim=1)
            case "add":
                return words + intent
            case "transform":
                change: Tensor = self.transform(torch.cat([words, intent], dim=1))
                return words + change
        return words

    def _pooled(self, vectors: Tensor, weights: np.ndarray) -> Tensor:
        return torch.einsum("bl,bld->bd", self._tensor(weights), vectors)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.transitions.device)
