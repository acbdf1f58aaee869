from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import distinct
from slotwise.corpus.sample import ATTRIBUTES
from slotwise.corpus.tokens import fold
from slotwise.formats.base import Part, Synonym
from slotwise.lint.context import Context
from slotwise.lint.evidence.keys import mixed
from slotwise.lint.evidence.scopes import languages
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.phrasing import quoted
from slotwise.lint.rasa import is_rasa
from slotwise.lint.rule import rule


@rule("synonym-conflict", "files", Severity.WARNING)
def synonym_conflict(context: Context) -> Iterator[Finding]:
    """The same words are mapped to two different values.

    Rasa keeps one table of synonyms for all entities, without case, and the last mapping wins. A slot's
    `value` in a Rasa file counts as a mapping too. In other formats a value may
    depend on its sample, as that of “tomorrow” does. Each language has its own table.

    Flagged:

    ```yaml
    nlu:
    - synonym: credit
      examples: |
        - my card
    - synonym: debit
      examples: |
        - My card
    ```

    Preferred:

    ```yaml
    nlu:
    - synonym: credit
      examples: |
        - my credit card
    - synonym: debit
      examples: |
        - my debit card
    ```
    """
    index, declared = context.index, context.corpus.synonyms()
    first: dict[tuple[str, str], Synonym] = {}
    documents = context.corpus.documents if declared else ()
    language_of = {path: document.language for document in documents for path in document.source.paths}
    for synonym in declared:
        earlier = first.setdefault((language_of[synonym.range.path], fold(synonym.text)), synonym)
        if earlier.value != synonym.value:
            message = _message(synonym.text, synonym.value, earlier.value)
            related = ((earlier.range, f"mapped to {quoted(earlier.value)}"),)
            yield Finding("synonym-conflict", Severity.WARNING, synonym.range, message, related)
    if len(index.attribute_sets) == 1:
        return

    slots = np.flatnonzero(index.by_slot.attributes)
    slots = slots[index.by_row.alive[index.by_slot.row[slots]]]
    numbers = index.by_row.document[index.by_slot.row[slots]]
    slots = slots[np.isin(numbers, [each for each in distinct(numbers).tolist() if is_rasa(context.corpus, each)])]
    slots = slots[np.argsort(index.order(index.by_slot.row[slots]), kind="stable")]
    pairs = mixed(
        index.by_slot.value[slots], index.by_slot.attributes[slots], languages(index, index.by_slot.row[slots])
    )
    meaning = {key: (synonym.value, synonym.range) for key, synonym in first.items()}
    for slot in slots[np.sort(np.unique(pairs, return_index=True)[1])].tolist():
        row, text = index.by_slot.row.item(slot), index.values.by_id[index.by_slot.value[slot]]
        value = index.attribute_sets.by_id[index.by_slot.attributes[slot]][ATTRIBUTES.index("value")]
        if value is not None and value != text:
            where = context.corpus.locate(row, Part("slot", slot - index.by_row.slot_bounds.item(row)))
            usual, place = meaning.setdefault((index.scope_of(row).language, fold(text)), (value, where))
            if usual != value:
                related = ((place, f"mapped to {quoted(usual)}"),)
                yield Finding("synonym-conflict", Severity.WARNING, where, _message(text, value, usual), related)


def _message(text: str, value: str, other: str) -> str:
    return f"{quoted(text)} means {quoted(value)} here, but {quoted(other)} elsewhere. Only one mapping is kept."
