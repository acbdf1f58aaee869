"""Which tagger is trained, and how. Every command reads these, so nothing heavy is imported."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from slotwise.errors import SlotwiseError

ENCODERS = {
    "small": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "base": "google-bert/bert-base-uncased",
}


class TransformerOptions(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """Settings for the `transformer` tagger."""

    encoder: Annotated[
        str, Meta(min_length=1, description="`small`, `multilingual`, `base`, a Hugging Face name or a folder.")
    ] = "small"
    intent_feature: Annotated[
        Literal["none", "text", "concatenate", "add", "transform"],
        Meta(description="How the intent reaches the slots: not at all, as appended text, or also as a joined vector."),
    ] = "concatenate"
    pooling: Annotated[Literal["sum", "mean"], Meta(description="How the vectors of the intent's name become one.")] = (
        "mean"
    )
    split_camel_case: Annotated[bool, Meta(description="Whether `PlayMusic` is appended as `Play Music`.")] = True
    crf: Annotated[bool, Meta(description="Whether transitions between tags are learned.")] = True
    fast_weight: Annotated[
        float, Meta(ge=0, le=10, description="How much a `fast` model's scores count beside the encoder's. 0 is none.")
    ] = 0.6
    learning_rate: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None,
        Meta(description="The encoder's peak learning rate. By default, it follows the encoder's width."),
    ] = None
    batch_size: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Samples in a step. By default, it follows the corpus's size."),
    ] = None
    patience: Annotated[int, Meta(ge=1, description="Stop after this many checks with no gain on held-out data.")] = 4
    device: Annotated[
        Literal["auto", "cpu", "cuda", "mps"], Meta(description="Where to train. `auto` takes a GPU if there is one.")
    ] = "auto"


class ModelOptions(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """The tagger that suggests annotations."""

    kind: Annotated[
        Literal["fast", "transformer"], Meta(description="The tagger. `transformer` needs the `model` extra.")
    ] = "fast"
    threshold: Annotated[float, Meta(ge=0, le=1, description="The confidence under which nothing is suggested.")] = 0.8
    seed: Annotated[int, Meta(ge=0, lt=1 << 32, description="The seed of all that is random in training.")] = 0
    epochs: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Passes over the corpus. By default, a smaller corpus gets more."),
    ] = None
    robust: Annotated[
        Literal["off", "on", "auto"],
        Meta(description="The delexicalising pipeline. `auto` trains both ways and keeps the better on held-out data."),
    ] = "off"
    free_text_slots: Annotated[
        tuple[str, ...] | None,
        Meta(description="Slots whose values are open-ended, such as titles. By default, found from the data."),
    ] = None
    transformer: TransformerOptions = TransformerOptions()

    def changed(self, **changes: Any) -> "ModelOptions":
        """With some options, the transformer's too, given by their Python names. None changes nothing."""
        table = msgspec.to_builtins(self)
        given = {name.replace("_", "-"): value for name, value in changes.items() if value is not None}
        nested = {name: given.pop(name) for name in list(given) if name in table["transformer"]}
        try:
            options = msgspec.convert(table | {"transformer": table["transformer"] | nested} | given, ModelOptions)
        except msgspec.ValidationError as error:
            raise SlotwiseError(f"{str(error).replace('`$.', '`')}.") from None
        if nested and options.kind != "transformer":
            raise SlotwiseError(f"`{next(iter(nested))}` is for the `transformer` tagger, not `{options.kind}`.")
        return options
