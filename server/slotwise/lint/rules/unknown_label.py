from collections.abc import Iterator

import numpy as np

from slotwise.corpus.index import Index
from slotwise.corpus.schema import Schema
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.finding import Flags, Report, Severity
from slotwise.lint.label_uses import KINDS, Remark, label_flags
from slotwise.lint.marked import slot_flags
from slotwise.lint.phrasing import named
from slotwise.lint.rule import rule
from slotwise.text.wording import nearest_name


@rule("unknown-label", "labels", Severity.ERROR)
def unknown_label(context: Context) -> Iterator[Flags]:
    """A slot label or an intent is not in the schema, or a slot is not among those that its intent may use.

    The schema is the `[schema]` table of the settings, or the domain of a Rasa project. Without one,
    the rule does nothing. A name that is close to a listed one is flagged at each use, with a fix; any other, once.

    Flagged, with `slots = ["city", "date"]` in the schema:

    ```nlu
    fly to { cty Rome } -> book
    ```

    Preferred:

    ```nlu
    fly to { city Rome } -> book
    ```
    """
    if not (schema := context.schema):
        return
    for kind, noun in KINDS.items():
        typos, missing = {}, {}
        for name, uses in context.evidence(Census).counts(kind).items():
            if schema.allows(kind, name):
                continue
            message = f"The {noun} `{name}` is not in {schema.origin}."
            if better := nearest_name(name, schema.names(kind) or (), likeness=75):
                typos[name] = Remark(f"{message} Did you mean `{better}`?", Severity.ERROR, better)
            else:
                missing[name] = Remark(message + f" It has {uses:,} uses." * (uses > 1), Severity.ERROR)
        yield label_flags(context, kind, typos)
        yield label_flags(context, kind, missing, once=True)
    if schema.slots_by_intent:
        yield _outside_their_intent(context.index, schema)


def _outside_their_intent(index: Index, schema: Schema) -> Flags:
    # Labels that the schema does not know at all have their finding already.
    known = [(id, label) for id, label in enumerate(index.labels.by_id) if schema.allows("slot", label)]
    forbidden = np.zeros((len(index.intent_sets), len(index.labels)), bool)
    for number, intents in enumerate(index.intent_sets.by_id):
        if intents and all(intent in schema.slots_by_intent for intent in intents):
            allowed = frozenset().union(*(schema.slots_by_intent[intent] for intent in intents))
            forbidden[number, [id for id, label in known if label not in allowed]] = True
    slots = np.flatnonzero(forbidden[index.intent_set[index.slot_row], index.slot_label])
    slots = slots[index.alive[index.slot_row[slots]]]

    def describe_slot(row: int, number: int) -> Report:
        sample = index.sample(row)
        message = f"{schema.origin} does not let intent {named(sample.intents)} use `{sample.slots[number].label}`."
        return Report(message, Part("label", number))

    return slot_flags(index, slots, Severity.ERROR, describe_slot)
