from functools import cache, partial

from slotwise.corpus.sample import LabelKind
from slotwise.corpus.schema import Schema
from slotwise.formats.base import TextFix
from slotwise.lint.candidates import Flagged
from slotwise.lint.evidence.labels import label_counts
from slotwise.lint.evidence.places import SlotPlace, slots_by_intents
from slotwise.lint.evidence.twins import slip_of
from slotwise.lint.phrasing import NOUNS, named
from slotwise.lint.reports import BetterName, flag_name
from slotwise.lint.rule import Findings, Index, Part, Report, RuleContext, Severity, rule
from slotwise.text.wording import nearest_name


@rule("unknown-label", "labels", Severity.ERROR)
def unknown_label(context: RuleContext) -> Findings:
    """A slot label or an intent is not in the schema, or a sample has a slot that its intent may not use.

    The schema is the `[schema]` table of the settings, or the domain of a Rasa project. Without a schema, the rule
    does nothing.

    A misspelt name is flagged at each use, and its fix gives the listed name. A name counts as misspelt if it
    differs from a listed one only in case or separators, or if it has at most two uses and one typo after its first
    letter. Any other name is flagged once, and the editor offers to add it to the schema.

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
    for kind in NOUNS:
        for name, uses in label_counts(context, kind).items():
            if not schema.allows(kind, name):
                yield _flag_unlisted(context, schema, kind, name, uses)
    if schema.slots_by_intent:
        # Labels that the schema does not know at all have their finding already.
        known = {label for label in label_counts(context, "slot") if schema.allows("slot", label)}
        forbidden = slots_by_intents(context.index, partial(_forbidden_labels, schema, known))
        yield forbidden.flag(Severity.ERROR, _describe_forbidden, schema.origin)


def _flag_unlisted(context: RuleContext, schema: Schema, kind: LabelKind, name: str, uses: int) -> Flagged:
    message, listed = f"The {NOUNS[kind]} `{name}` is not in {schema.origin}.", schema.names(kind) or ()
    if meant := slip_of(name, uses, listed):
        message += f" Did you mean `{meant}`?"
        return flag_name(context, kind, name, Severity.ERROR, message, BetterName(meant), at_every_use=True)
    message += f" It has {uses:,} uses." * (uses > 1)
    if near := nearest_name(name, listed, likeness=75):
        message += f" Add it there, or rename it if you meant `{near}`."
    flagged = flag_name(context, kind, name, Severity.ERROR, message, BetterName(near, is_guess=True) if near else None)
    return flagged._replace(text_fix=cache(partial(_declaration, schema, kind, name)))


def _declaration(schema: Schema, kind: LabelKind, name: str) -> TextFix | None:
    edits = tuple(schema.declare(kind, name))
    return TextFix(f"Add `{name}` to {schema.origin}", edits, is_guess=True) if edits else None


def _forbidden_labels(schema: Schema, labels: set[str], intents: tuple[str, ...]) -> set[str]:
    if not intents or any(intent not in schema.slots_by_intent for intent in intents):
        return set()
    return labels.difference(*(schema.slots_by_intent[intent] for intent in intents))


def _describe_forbidden(index: Index, place: SlotPlace, origin: str) -> Report:
    sample = index.sample(place.row)
    message = f"{origin} does not let intent {named(sample.intents)} use `{sample.slots[place.slot].label}`."
    return Report(message, Part("label", place.slot))
