from collections.abc import Iterator

from slotwise.corpus.tokens import fold
from slotwise.formats.base import Synonym
from slotwise.lint.evidence.places import rasa_slots_with_attributes
from slotwise.lint.finding import Finding
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import Findings, Part, RuleContext, Severity, rule


@rule("synonym-conflict", "files", Severity.WARNING)
def synonym_conflict(context: RuleContext) -> Findings:
    """The same words are mapped to two different values.

    Rasa keeps one table of synonyms for all entities. The table ignores case, and the last mapping wins. A slot's
    `value` in a Rasa file counts as a mapping too. In other formats it does not, because a value such as that of
    “tomorrow” may depend on its sample. Each language has its own table.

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
    first: dict[tuple[str, str], Synonym] = {}
    for language, synonym in _mappings(context):
        earlier = first.setdefault((language, fold(synonym.text)), synonym)
        if earlier.value != synonym.value:
            message = (
                f"{quoted(synonym.text)} means {quoted(synonym.value)} here, but {quoted(earlier.value)} elsewhere."
                " Only one mapping is kept."
            )
            related = ((earlier.range, f"mapped to {quoted(earlier.value)}"),)
            yield Finding("synonym-conflict", Severity.WARNING, synonym.range, message, related)


def _mappings(context: RuleContext) -> Iterator[tuple[str, Synonym]]:
    """The declared synonyms and then the slots' values, each with its language."""
    corpus, index = context.corpus, context.index
    if declared := corpus.synonyms():
        language_of = {path: document.language for document in corpus.documents for path in document.source.paths}
        yield from ((language_of[synonym.range.path], synonym) for synonym in declared)
    for row, number in rasa_slots_with_attributes(context):
        sample = index.sample(row)
        text, value = sample.slot_text(sample.slots[number]), sample.slots[number].value
        if value is not None and value != text:
            yield index.scope_of(row).language, Synonym(text, value, corpus.locate(row, Part("slot", number)))
