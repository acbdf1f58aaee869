import re
from functools import cache, partial
from typing import NamedTuple

from slotwise.corpus.tokens import tokenize
from slotwise.lint.evidence.places import (
    RECURRING,
    WIDESPREAD,
    Frequency,
    SamplePlace,
    common_languages,
    matching_samples,
)
from slotwise.lint.evidence.positions import first_words
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import Findings, Fix, Index, Part, Report, RuleContext, Sample, Severity, rule

_MARKER = re.compile(r"\A\s*(?:\(?\d{1,3}[.)]\s+|\d{1,3}[、．]|[•·▪*-]\s+)(?=[^\W\d_]|[\"“'])")
_ORDINAL = re.compile(r"\s*([1-9]|[12]\d|3[01])\.\s+")
_INNER_ORDINAL = re.compile(r"\.(?:(?<=\w \d\.)|(?<=\w \d\d\.)) [^\W\d]")  # As in `am 3. Oktober`.
_SHORT_TEXT = 3  # Words after the marker.
_WRITES_ORDINALS = Frequency(2, 0.005)


class _Item(NamedTuple):
    """A text that starts like an item of a list."""

    is_meaningful: bool  # The number is a date, a rank or a part of a name.
    may_be_ordinal: bool
    is_capitalised: bool
    is_short: bool
    first_word: str


@rule("list-numbering", "hygiene", Severity.WARNING)
def list_numbering(context: RuleContext) -> Findings:
    """The text starts with the number or the bullet of a list item.

    Generated data often keeps these, but no user types them. The fix deletes text, so only the editor offers it,
    and `--fix` never applies it.

    A number is not flagged if it belongs to the text:

    - Many samples start like this: at least 25 samples and 2% of their language, or at least 5 samples and 20%.
    - The number is in a slot, or a slot follows it, as in a ranking.
    - It looks like a date or a name (`3. Oktober`, `1. FC Köln`), or the language has such ordinals in other places.

    A number up to 31 before a capital letter may still be an ordinal. It is a warning only if other samples start
    with the word that follows it.

    Flagged:

    ```nlu
    Book a room -> book
    12. Book me a table in { CITY Rome } -> book
    ```

    Preferred:

    ```nlu
    Book me a table in { CITY Rome } -> book
    ```
    """
    matches = matching_samples(context, _MARKER, _read_item)
    if not matches:
        return
    markers_are_common = common_languages(context, matches, WIDESPREAD, RECURRING)
    writes_ordinals = common_languages(context, matching_samples(context, _INNER_ORDINAL, bool), _WRITES_ORDINALS)
    first_words_in = cache(partial(first_words, context.index))
    for item, language, _, places in matches:
        is_ordinal = item.may_be_ordinal and language in writes_ordinals
        if item.is_meaningful or is_ordinal or language in markers_are_common:
            continue
        if not (item.may_be_ordinal and item.is_capitalised):
            yield places.flag(Severity.WARNING, _describe)
        elif item.first_word in first_words_in(language):
            yield places.flag(Severity.INFO if item.is_short else Severity.WARNING, _describe)
        elif not item.is_short:
            yield places.flag(Severity.INFO, _describe)


def _read_item(sample: Sample) -> _Item:
    marker = _MARKER.findall(sample.text)[0]
    words = sample.text[len(marker) :].split()
    may_be_ordinal = bool(_ORDINAL.fullmatch(marker))
    first_slot = sample.slots[0].start if sample.slots else len(sample.text)
    is_rank = first_slot == len(marker) and marker.rstrip().endswith(".")
    is_name = may_be_ordinal and (len(words) == 1 or (len(words[0]) > 1 and words[0].isupper()))
    return _Item(
        is_meaningful=first_slot < len(marker) or is_rank or is_name,
        may_be_ordinal=may_be_ordinal,
        is_capitalised=words[0][0].isupper(),
        is_short=len(words) <= _SHORT_TEXT,
        first_word=tokenize(words[0])[0].text,
    )


def _describe(index: Index, place: SamplePlace) -> Report:
    sample = index.sample(place.row)
    marker = _MARKER.findall(sample.text)[0]
    fix = Fix("Remove the list marker", sample.with_text(0, len(marker), ""), is_guess=True)
    message = f"The text starts with {quoted(marker.strip())}, like an item of a list."
    return Report(message, Part("text", 0, len(marker.rstrip())), fix=fix)
