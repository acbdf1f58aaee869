import re

from slotwise.lint.phrasing import quoted
from slotwise.lint.rule import Fix, Part, Report, Sample, Severity, sample_rule

# From what Windows-1252 shows for a byte to what Latin-1 does.
_AS_LATIN_1 = {ord(shown): byte for byte in range(0x80, 0xA0) if (shown := bytes([byte]).decode("cp1252", "ignore"))}
_TAIL = f"[\x80-\xbf{''.join(map(chr, _AS_LATIN_1))}]"
_RUN = re.compile(f"(?:[\xc2-\xdf]{_TAIL}|[\xe0-\xef]{_TAIL}{{2}}|[\xf0-\xf4]{_TAIL}{{3}})+")
_AFTER_WORDS = "\xa0\xad«»‹›‘’“”–—…®™"


@sample_rule("mojibake", "hygiene", Severity.WARNING, pattern=f"[\xc2-\xf4]{_TAIL}")
def mojibake(sample: Sample) -> Report | None:
    """The text was saved as UTF-8 and then read as Latin-1 or Windows-1252.

    A spreadsheet often does this to a CSV file. A model would learn words that no user types.

    Flagged:

    ```nlu
    a table at { PLACE CafÃ© Rouge }, if itâ€™s open -> book
    ```

    Preferred:

    ```nlu
    a table at { PLACE Café Rouge }, if it’s open -> book
    ```
    """
    if not (runs := _garbled(sample.text)):
        return None
    start, end, meant = runs[0]
    message = f"{quoted(sample.text[start:end])} is {quoted(meant)}, read in the wrong encoding."
    for run in reversed(runs):
        sample = sample.with_text(*run)
    return Report(message, Part("text", start, end), fix=Fix("Restore the characters", sample), pattern="encoding")


def _garbled(text: str) -> list[tuple[int, int, str]]:
    """Where a text is garbled, and what it was. If one run is surely garbled, all are."""
    runs = []
    for run in _RUN.finditer(text):
        meant = run[0].translate(_AS_LATIN_1).encode("latin-1").decode(errors="replace")
        if "\ufffd" not in meant:
            runs.append((*run.span(), meant))
    return runs if any(_is_sure(text, *run) for run in runs) else []


def _is_sure(text: str, start: int, end: int, meant: str) -> bool:
    """Real words end in such letters and are followed by such marks, as in `AMANHÃ…`, `Fuß“` and `café »`."""
    first, before, after = text[start], text[start - 1 : start], text[end : end + 1]
    if len(meant) > 1 or (first in "âð" and text[start + 1] not in _AFTER_WORDS):
        return True
    if first in "ÂÃ":
        return text[start + 1] not in _AFTER_WORDS or not before.isupper() or after.islower()
    if first in "ÄÅ":
        return meant.isalpha() and (before.islower() or (after.islower() and text[start + 1] not in _AFTER_WORDS))
    return False
