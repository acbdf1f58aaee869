"""What Rasa refuses under `responses:` in a file of training data. The keys that only Rasa Pro has are allowed."""

from collections.abc import Iterator

from slotwise.formats.rasa.yaml_nodes import Node, YamlFault
from slotwise.text.wording import did_you_mean, shortened

_TEXT, _LIST, _MAP = "a string", "a list of `key: value` items", "keys and values"
_KINDS = {
    **dict.fromkeys(("id", "text", "image", "button_type", "channel"), _TEXT),
    **dict.fromkeys(("buttons", "quick_replies", "elements"), _LIST),
    **dict.fromkeys(("custom", "attachment", "translation"), _MAP),
    **dict.fromkeys(("metadata", "condition", "allow_interruptions", "<<"), None),
}


def response_faults(responses: Node) -> Iterator[YamlFault]:
    """What an alias stands for is not checked."""
    if responses.kind not in ("map", "alias"):
        yield YamlFault("Rasa requires names such as `utter_greet:` under `responses`.", responses.start)
    yield from _repeated_keys(responses)
    for name, variations in responses.pairs():
        if variations.kind == "list":
            for variation in variations.children:
                yield from _variation_faults(variation)
        elif variations.kind != "alias" and name.value != "<<":
            message = f"Rasa requires a list under `{shortened(name.value, 40)}`, such as `- text: Hello`."
            yield YamlFault(message, name.start)


def _variation_faults(variation: Node) -> Iterator[YamlFault]:
    faults = list(_repeated_keys(variation))
    for key, value in variation.pairs():
        if key.value not in _KINDS:
            message = f"Rasa refuses the key `{shortened(key.value, 40)}` in a response."
            faults.append(YamlFault(message + did_you_mean(key.value, _KINDS), key.start))
        else:
            faults += _kind_faults(key, value, _KINDS[key.value])
        if key.value in ("buttons", "quick_replies") and value.kind == "list":
            for name, its_value in (pair for button in value.children for pair in button.pairs()):
                faults += _kind_faults(name, its_value, _TEXT if name.value in ("title", "payload") else None)
    yield from faults
    text, custom = variation.get("text"), variation.get("custom")
    has_content = (text and not text.is_null) or (custom and (custom.children or custom.kind == "alias"))
    if not (faults or has_content or variation.kind == "alias" or variation.get("<<")):
        yield YamlFault("Rasa requires `text:` or `custom:` in each response.", variation.start)


def _kind_faults(key: Node, value: Node, kind: str | None) -> Iterator[YamlFault]:
    if kind is None or value.kind == "alias" or (value.is_null and kind != _MAP):
        return
    is_list = value.kind == "list" and all(item.kind in ("map", "alias") for item in value.children)
    if not {_TEXT: value.is_string, _LIST: is_list, _MAP: value.kind == "map"}[kind]:
        advice = " Put it in quotes." * (kind == _TEXT)
        yield YamlFault(f"Rasa requires {kind} for `{key.value}`.{advice}", key.start)


def _repeated_keys(node: Node) -> Iterator[YamlFault]:
    seen = set()
    for key, _ in node.pairs():
        if key.value in seen:
            yield YamlFault(f"Rasa refuses a second `{shortened(key.value, 40)}` here.", key.start)
        seen.add(key.value)
