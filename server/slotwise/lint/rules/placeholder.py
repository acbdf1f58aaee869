import re
from functools import lru_cache

from slotwise.corpus.tokens import fold
from slotwise.lint.evidence.labels import label_counts
from slotwise.lint.evidence.places import SamplePlace, matching_samples
from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import Findings, Index, Part, Report, RuleContext, Sample, Severity, rule

_NAME = r"\s*[@$]?[^\W\d][\w. -]{0,40}?\s*"
_PLACEHOLDER = re.compile(
    rf"\{{\{{{_NAME}\}}\}}|"
    rf"\$?\{{(?! ){_NAME}\}}|<(?! ){_NAME}>|\[(?! ){_NAME}\](?! ?[({{\[])|\b[A-Z]{{2,}}(?:_[A-Z]{{2,}})+\b"
)
_INSTRUCTION = re.compile(r"(insert|enter|your)[ _-]", re.IGNORECASE)


@rule("placeholder", "hygiene", Severity.WARNING)
def placeholder(context: RuleContext) -> Findings:
    """The text has a placeholder that was never filled in.

    It is a warning if the placeholder is in braces, names a slot label, or tells someone to insert something. Other
    words in brackets or `LIKE_THIS` may be a transcriber's notes, so they are only a hint. In a Rasa file, other
    words in square brackets are a [`forgotten-label`](#forgotten-label).

    Flagged:

    ```nlu
    fly to { CITY Rome } -> book
    fly to [city] tomorrow -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY Oslo } tomorrow -> book
    ```
    """
    labels = label_names(context)
    for written, _, is_rasa, places in matching_samples(context, _PLACEHOLDER, _first_placeholder):
        if "{" in written or asks_for_a_value(written, labels):
            yield places.flag(Severity.WARNING, _describe, written)
        elif not (is_rasa and written.startswith("[")):
            yield places.flag(Severity.HINT, _describe, written)


def label_names(context: RuleContext) -> set[str]:
    return {_words(label) for label in label_counts(context, "slot")}


def asks_for_a_value(written: str, labels: set[str]) -> bool:
    """Whether it names one of the `label_names`, or tells someone to insert something."""
    name = _words(written)
    return bool(_INSTRUCTION.match(name)) or not labels.isdisjoint([name, *name.split()])


@lru_cache(4096)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(name)))


def _first_placeholder(sample: Sample) -> str:
    return next(_PLACEHOLDER.finditer(sample.text))[0]


def _describe(index: Index, place: SamplePlace, written: str) -> Report:
    start = index.texts[place.row].index(written)
    message = f"{quoted(written)} looks like a placeholder that was never filled in."
    return Report(message, Part("text", start, start + len(written)))
