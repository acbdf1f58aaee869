"""How samples look in a notebook. Colours are translucent, to suit any theme."""

from collections.abc import Iterable
from html import escape
from zlib import crc32

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import pieces

_LEFT = 'style="text-align: left"'


def sample_html(sample: Sample) -> str:
    return _text_html(sample) + (f" → <b>{_intents_html(sample)}</b>" if sample.intents else "")


def table_html(caption: str, samples: Iterable[Sample]) -> str:
    rows = (f"<tr><td {_LEFT}>{_text_html(each)}</td><td {_LEFT}>{_intents_html(each)}</td></tr>" for each in samples)
    return f"<table><caption {_LEFT}>{escape(caption)}</caption>{''.join(rows)}</table>"


def _text_html(sample: Sample) -> str:
    parts = [escape(sample.text[start:end]) for start, end in pieces(sample)]
    for number, slot in enumerate(sample.slots):
        hue = crc32(ascii(slot.label).encode()) % 360
        parts[2 * number + 1] = (
            f'<span style="background: hsl({hue} 80% 55% / 0.25); border-radius: 4px; padding: 1px 4px">'
            f"{parts[2 * number + 1]} <small><b>{escape(slot.label)}</b></small></span>"
        )
    # These classes keep Jupyter from reading `$5 or $6` as a formula.
    return f'<span class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</span>'


def _intents_html(sample: Sample) -> str:
    return escape(", ".join(sample.intents))
