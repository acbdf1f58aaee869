"""Find the label or the intent that a user means."""

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError
from slotwise.text.wording import did_you_mean, shortened


def name_in(index: Index, kind: LabelKind, name: str) -> str:
    """The name as the corpus spells it. The exact spelling wins, so that either of two case twins can be named."""
    known = index.label_counts() if kind == "slot" else index.intent_counts()
    if name in known:
        return name
    twins = [candidate for candidate in known if fold(candidate) == fold(name)]
    if len(twins) == 1:
        return twins[0]
    if twins:
        raise SlotwiseError(f"`{name}` could be {' or '.join(f'`{twin}`' for twin in twins)}. Spell it exactly.")
    if not known:
        raise SlotwiseError(f"Unknown {kind} `{name}`: this corpus has no {kind}s.")
    hint = did_you_mean(name, known) or f" The {kind}s are: {shortened(', '.join(sorted(known)), 200)}"
    raise SlotwiseError(f"Unknown {kind} `{name}`.{hint}")
