import re
import unicodedata

from slotwise.lint.rule import Fix, Part, Report, Sample, Severity, sample_rule

# Joiners, variation selectors, tabs and line breaks are left out: texts need them.
_INVISIBLE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\xa0\xad\u200b\u200e\u200f\u2028-\u202f\u2060-\u2069\ufeff\ufffd]"
)
_SPACES = "\x0b\x0c\x1c\x1d\x1e\x1f\x85\xa0\u2028\u2029\u202f"
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_SPACED_BY_ZERO_WIDTH = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")


@sample_rule("invisible-character", "hygiene", Severity.WARNING, pattern=_INVISIBLE)
def invisible_character(sample: Sample) -> Report | None:
    """The text has a character that cannot be seen, or a mark that shows that a character was lost.

    Such characters come with pasted text. Many tokenisers treat a word that holds one as an unknown word.
    Characters that a text needs are not flagged: joiners, direction marks in right-to-left text, zero-width spaces
    in Thai, Lao, Burmese and Khmer, and no-break spaces beside numbers or punctuation.

    `--unsafe-fixes` removes the characters, unless that needs a guess. A zero-width space between two letters may
    or may not end a word, and some control characters stand for a lost sign. The editor still offers those fixes.

    Flagged, with a zero-width space after `my`:

    ```nlu
    what is my\u200b balance -> balance
    ```

    Preferred:

    ```nlu
    what is my balance -> balance
    ```
    """
    if not (found := _unwanted(sample.text)):
        return None
    character, part = found[0][0], Part("text", *found[0].span())
    name = f"U+{ord(character):04X} {unicodedata.name(character, 'control character').lower()}"
    if character == "\ufffd":
        return Report(f"A character was lost here when the text was decoded ({name}).", part)
    more = f", and {len(found) - 1:,} more" if found[1:] else ""
    return Report(
        f"The text has an invisible character: {name}{more}.", part, fix=_removal(sample, found), pattern=name
    )


def _removal(sample: Sample, found: list[re.Match[str]]) -> Fix:
    is_guess = False
    for each in reversed(found):
        if each[0] != "\ufffd":
            between_words = sample.text[each.start() - 1 : each.end() + 1].replace(each[0], "").isalnum()
            gap = each[0] in _SPACES or (each[0] == "\u200b" and between_words)
            is_guess |= (between_words and each[0] == "\u200b") or _stands_for_a_sign(each[0])
            sample = sample.with_text(each.start(), each.end(), " " * gap)
    return Fix("Remove the invisible characters", sample, is_guess=is_guess)


def _unwanted(text: str) -> list[re.Match[str]]:
    needed = _DIRECTION_MARKS * bool(_RIGHT_TO_LEFT.search(text)) + "\u200b" * bool(_SPACED_BY_ZERO_WIDTH.search(text))
    return [found for found in _INVISIBLE.finditer(text) if found[0] not in needed and not _is_typography(found)]


def _is_typography(found: re.Match[str]) -> bool:
    """A no-break space beside a number or punctuation, as in French or in `5 km`, is there on purpose."""
    around = found.string[max(found.start() - 1, 0) : found.end() + 1]
    return found[0] in "\xa0\u202f" and len(around) == 3 and not (around[0].isalpha() and around[2].isalpha())


def _stands_for_a_sign(character: str) -> bool:
    """Most of these control characters are a quotation mark, a dash or a letter of Windows-1252."""
    return "\x80" <= character <= "\x9f" and character not in _SPACES
