"""Write names and words into a query, so that they mean only themselves."""

import re

from slotwise.syntax.escapes import escape

_IN_NAME = re.compile(r'[\\{}("“”*\s\0]')
_IN_WORDS = re.compile(r'[\\{}"“”*^$\n\r\0]')
_IN_QUOTES = re.compile(r'[\\"“”\n\r\0]')
_PLAIN_INTENT = re.compile(r"(?!(not|and|or)\Z)\w[\w./-]*", re.IGNORECASE)


def query_label(label: str) -> str:
    return escape(label, _IN_NAME)


def query_intent(intent: str) -> str:
    return intent if _PLAIN_INTENT.fullmatch(intent) else f'"{escape(intent, _IN_QUOTES)}"'


def query_words(text: str) -> str:
    """For use between double quotes."""
    return escape(text, _IN_WORDS)


def slot_query(label: str) -> str:
    return f"{{ {query_label(label)} * }}"


def intent_query(intent: str) -> str:
    return f"* -> {query_intent(intent)}"
