"""For rules about what Rasa makes of a sample."""

from slotwise.lint.context import Lintable


def is_rasa(corpus: Lintable, document: int) -> bool:
    """Whether a document is in one of Rasa's formats."""
    return corpus.documents[document].source.format.name.partition("-")[0] == "rasa"
