"""Fine-tune the network."""

import copy
import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from slotwise.model.chain import Lattice
from slotwise.model.labels import EncodedExample, Labels
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import OnProgress, Progress, Scorer
from slotwise.model.transformer.encoders import device_named, has_bfloat16, pretrained
from slotwise.model.transformer.network import Network
from slotwise.model.transformer.pieces import Window, WindowBuilder
from slotwise.model.transformer.scorer import TransformerScorer

# The intent head must not see the intent's name, so in each epoch this share of the samples goes without it.
_UNNAMED_SHARE = 0.3
_HEAD_RATE = 2e-3
_WARM_UP = 0.1
_CHECKS = 10
_BUCKET = 50  # Batches whose samples are sorted by length together.


class _Item(NamedTuple):
    example: EncodedExample
    windows: list[Window]
    teaches_intent: bool


def fine_tune(
    examples: Sequence[EncodedExample],
    labels: Labels,
    options: ModelOptions,
    validate: Callable[[Scorer], float] | None,
    report: OnProgress,
) -> TransformerScorer:
    """Train, and keep the weights that `validate` scores highest."""
    settings = options.transformer
    device = device_named(settings.device)
    torch.manual_seed(options.seed)
    report(Progress("loading the encoder", 0, 1))
    encoder, tokenizer, specials = pretrained(settings.encoder)
    encoder.get_input_embeddings().requires_grad_(False)  # Words that training lacks stay comparable with the rest.
    scorer = TransformerScorer(encoder, WindowBuilder(tokenizer, specials, settings.split_camel_case), labels, settings)
    network = scorer.network.to(device)

    batch_size = settings.batch_size or min(max(len(examples) // 40, 8), 32)
    epochs = options.epochs or max(round(60 / len(examples) ** 0.25), 3)
    steps = epochs * math.ceil(len(examples) / batch_size)
    check_every = math.ceil(steps / max(epochs, _CHECKS))
    rate = settings.learning_rate or 2.5e-4 * (384 / encoder.config.hidden_size) ** 2
    optimizer = _optimizer(network, rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP))
    )
    shuffler = random.Random(options.seed)
    batches = (batch for _ in range(epochs) for batch in _epoch(scorer, examples, batch_size, shuffler))
    best_score, best_weights, stale = -math.inf, None, 0
    for step, batch in enumerate(batches, 1):
        network.train()
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            outputs = network([window for item in batch for window in item.windows])
        torch.autograd.backward(_loss(scorer, batch, *outputs) / batch_size)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimizer.step()
        optimizer.zero_grad(set_to_none=False)  # Fresh memory for each step's gradients costs a third of it.
        schedule.step()
        report(Progress("training", step, steps))
        # The falling rate improves most models late, so the checks wait for the second half.
        if validate and 2 * step > steps and (steps - step) % check_every == 0:
            network.eval()
            with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
                score = validate(scorer)
            if score >= best_score:
                best_score, best_weights, stale = score, copy.deepcopy(network.state_dict()), 0
            elif (stale := stale + 1) >= settings.patience:
                break
    if best_weights:
        network.load_state_dict(best_weights)
    scorer.freeze()
    return scorer


def _optimizer(network: Network, rate: float) -> torch.optim.Optimizer:
    groups: dict[float, list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            own_rate = {"encoder": rate, "transitions": 10 * _HEAD_RATE}.get(name.partition(".")[0], _HEAD_RATE)
            groups.setdefault(own_rate, []).append(parameter)
    return torch.optim.AdamW([{"params": group, "lr": rate} for rate, group in groups.items()], fused=True)


def _epoch(
    scorer: TransformerScorer, examples: Sequence[EncodedExample], batch_size: int, shuffler: random.Random
) -> Iterator[list[_Item]]:
    """Batches of samples of like length, so that little is padding."""
    names_intents = scorer.network.options.intent_feature != "none" and bool(scorer.labels.kinds)
    items = []
    for example in shuffler.sample(examples, len(examples)):
        named = shuffler.random() >= _UNNAMED_SHARE and names_intents
        windows = scorer.windows(example if named else example._replace(intents=()))
        items.append(_Item(example, windows, bool(example.intents) and not named))
    for start in range(0, len(items), size := _BUCKET * batch_size):
        items[start : start + size] = sorted(items[start : start + size], key=lambda item: len(item.windows[0].ids))
    starts = range(0, len(items), batch_size)
    return (items[start : start + batch_size] for start in shuffler.sample(starts, len(starts)))


def _loss(scorer: TransformerScorer, batch: list[_Item], logits: Tensor, emissions: Tensor) -> Tensor:
    tags = np.array([tag for item in batch for tag in item.example.tags()])
    if scorer.network.options.crf:
        # The lattice gives the gradients outright, and this sum has just those.
        lengths = [len(item.example.words) for item in batch]
        gradients = Lattice(emissions.detach().cpu().numpy(), lengths, scorer.transitions).gradients(tags)
        by_emission, by_transition = (torch.from_numpy(gradient).to(emissions) for gradient in gradients)
        loss = (emissions * by_emission).sum() + (scorer.network.transitions * by_transition).sum()
    else:
        loss = functional.cross_entropy(emissions, torch.from_numpy(tags).to(emissions.device), reduction="sum")

    firsts = np.cumsum([0, *(len(item.windows) for item in batch)])
    taught = [(int(first), item.example) for first, item in zip(firsts, batch, strict=False) if item.teaches_intent]
    if taught:
        rows, examples = zip(*taught, strict=True)
        targets = torch.from_numpy(scorer.labels.intent_targets(examples)).to(logits)
        several = scorer.labels.several_intents
        criterion = functional.binary_cross_entropy_with_logits if several else functional.cross_entropy
        loss = loss + 2 * criterion(logits[list(rows)], targets, reduction="sum")
    return loss
