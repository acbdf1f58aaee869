from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind
from slotwise.corpus.schema import Schema
from slotwise.formats.base import Part, TextFix
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.twins import slip_of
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
    the rule does nothing.

    A slip is flagged at each use, and its fix gives the listed name. A name is a slip if it differs from a listed one
    in case or separators, or if it has at most two uses and one typo after its first letter. Any other name is flagged
    once, and the editor offers to add it to the schema.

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
            if meant := slip_of(name, uses, schema.names(kind) or ()):
                typos[name] = Remark(f"{message} Did you mean `{meant}`?", Severity.ERROR, meant)
                continue
            message += f" It has {uses:,} uses." * (uses > 1)
            if near := nearest_name(name, schema.names(kind) or (), likeness=75):
                message += f" Add it there, or rename it if you meant `{near}`."
            missing[name] = Remark(message, Severity.ERROR, near, is_guess=True)
        yield label_flags(context, kind, typos)
        yield label_flags(context, kind, missing, once=True)._replace(text_fix=_declaring(context.index, schema, kind))
    if schema.slots_by_intent:
        yield _outside_their_intent(context.index, schema)


def _declaring(index: Index, schema: Schema, kind: LabelKind) -> Callable[..., TextFix | None]:
    """Gives the fix for a finding about a name. It holds for one run, because the schema's file may change."""

    @cache
    def fix_for_name(name: str) -> TextFix | None:
        edits = tuple(schema.declare(kind, name))
        return TextFix(f"Add `{name}` to {schema.origin}", edits, is_guess=True) if edits else None

    def fix(row: int, place: int, *_evidence: int) -> TextFix | None:
        sample = index.sample(row)
        return fix_for_name(sample.slots[place].label if kind == "slot" else sample.intents[place])

    return fix


def _outside_their_intent(index: Index, schema: Schema) -> Flags:
    # Labels that the schema does not know at all have their finding already.
    known = [(id, label) for id, label in enumerate(index.labels.by_id) if schema.allows("slot", label)]
    forbidden = np.zeros((len(index.intent_sets), len(index.labels)), bool)
    for number, intents in enumerate(index.intent_sets.by_id):
        if intents and all(intent in schema.slots_by_intent for intent in intents):
            allowed = frozenset().union(*(schema.slots_by_intent[intent] for intent in intents))
            forbidden[number, [id for id, label in known if label not in allowed]] = True
    slots = np.flatnonzero(forbidden[index.by_row.intent_set[index.by_slot.row], index.by_slot.label])
    slots = slots[index.by_row.alive[index.by_slot.row[slots]]]

    def describe_slot(row: int, number: int) -> Report:
        sample = index.sample(row)
        message = f"{schema.origin} does not let intent {named(sample.intents)} use `{sample.slots[number].label}`."
        return Report(message, Part("label", number))

    return slot_flags(index, slots, Severity.ERROR, describe_slot)
