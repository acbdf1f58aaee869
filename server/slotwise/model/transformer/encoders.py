"""Fetch a pretrained encoder, and choose where and how precisely it runs. No pickle and no remote code is loaded."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from slotwise.errors import SlotwiseError
from slotwise.model.options import ENCODERS
from slotwise.model.transformer.pieces import Specials
from slotwise.text.wording import counted, shortened

_MAX_LENGTH = 128


def pretrained(name: str) -> tuple[PreTrainedModel, Tokenizer, Specials]:
    source = ENCODERS.get(name) or (str(Path(name).expanduser()) if name.startswith("~") else name)
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        encoder, loading = AutoModel.from_pretrained(
            source, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except Exception as error:  # The hub's client, the network and each architecture have errors of their own.
        cause = shortened(" ".join(str(error).split()), 200)
        raise SlotwiseError(
            f"Cannot load the encoder `{source}`. Name a folder, or a Hugging Face model that can be downloaded."
            f" It must have safetensors weights and no code of its own. ({cause})"
        ) from None
    if encoder.config.is_encoder_decoder or not tokenizer.is_fast:
        raise SlotwiseError(f"`{source}` is not supported. Choose an encoder such as BERT, with a `tokenizer.json`.")
    _require_whole(source, encoder, tokenizer, loading["missing_keys"])
    return encoder, tokenizer.backend_tokenizer, _specials(tokenizer, encoder)


def _require_whole(source: str, encoder: PreTrainedModel, tokenizer: Any, missing_keys: Iterable[str]) -> None:
    """`transformers` makes up what it does not find: random weights, and a tokenizer that knows no word."""
    # The pooler serves another task, and many encoders come without it.
    if missing := sorted(key for key in missing_keys if "pooler" not in key):
        raise SlotwiseError(
            f"The weights of the encoder `{source}` do not fit its `config.json`:"
            f" {counted(len(missing), 'part is', 'parts are')} missing, such as `{missing[0]}`. Download it again."
        )
    if not all(weights.isfinite().all() for weights in encoder.parameters()):
        raise SlotwiseError(f"The weights of the encoder `{source}` are damaged. Download it again.")
    if not encoder.config.vocab_size / 2 < len(tokenizer) <= encoder.config.vocab_size:
        raise SlotwiseError(
            f"The encoder `{source}` has no tokenizer of its own: the model knows {encoder.config.vocab_size:,} tokens,"
            f" and the tokenizer {len(tokenizer):,}. Put the model's `tokenizer.json` beside its weights."
        )


def _specials(tokenizer: Any, encoder: PreTrainedModel) -> Specials:
    framed = tokenizer("a")["input_ids"]
    bare = tokenizer("a", add_special_tokens=False)["input_ids"]
    start = framed.index(bare[0])
    positions = getattr(encoder.config, "max_position_embeddings", _MAX_LENGTH + 2) - 2
    return Specials(
        tuple(framed[:start]),
        tuple(framed[start + len(bare) :]),
        tokenizer.pad_token_id or 0,
        tokenizer.unk_token_id or 0,
        min(positions, _MAX_LENGTH),
    )


def device_named(name: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(kind for kind, present in available.items() if present))
    if not available[name]:
        raise SlotwiseError(f"PyTorch finds no `{name}` device here. Set the device to `auto`.")
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware itself multiplies in bfloat16. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Older releases of torch have no public way to ask, and newer ones may drop this one.
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
