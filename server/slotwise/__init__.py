"""Lint, query and measure intent and slot training data.

>>> from slotwise import Corpus
>>> len(Corpus.from_samples(["to { CITY Oslo } -> book", "hello -> greet"]).query("{ CITY * }"))
1
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from slotwise.corpus.sample import Slot
    from slotwise.errors import SlotwiseError
    from slotwise.library.corpus import Corpus, register_sort
    from slotwise.library.sample import SampleHandle as Sample
    from slotwise.library.tagger import Tagger
    from slotwise.query.functions import register_similarity

__all__ = ["Corpus", "Sample", "Slot", "SlotwiseError", "Tagger", "register_similarity", "register_sort"]

# Every command imports this package, so the library loads only when it is asked for.
_HOMES = {
    "Corpus": "library.corpus:Corpus",
    "Sample": "library.sample:SampleHandle",
    "Slot": "corpus.sample:Slot",
    "SlotwiseError": "errors:SlotwiseError",
    "Tagger": "library.tagger:Tagger",
    "register_similarity": "query.functions:register_similarity",
    "register_sort": "library.corpus:register_sort",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        from pkgutil import resolve_name

        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(f"{__name__}.{_HOMES[name]}")

    def __dir__():
        return [*globals(), *__all__]
