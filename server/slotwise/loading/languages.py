"""Tell which files of a corpus are in different languages, so that they are no evidence for each other.

Files are only told apart if they use the same labels, as translations do, and their names or their words differ.
"""

import locale
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from slotwise.corpus.tokens import cut_word
from slotwise.formats.base import Entry
from slotwise.loading.source import OpenSource

_SAMPLED_ENTRIES = 400
_ENOUGH_SAMPLES = 30  # To tell a language by its words alone.
# The share of one file's words that the other knows. In one language and on one subject, it is mostly above a half.
_OTHER_LANGUAGE, _SAME_LANGUAGE = 0.25, 0.45
_MOST_SHARED_TEXTS = 0.01  # Translations share a few texts, such as a command that is only a name.
_NAME_PART = re.compile(r"([^\W\d_]+)(?:[-_][A-Z]{2}\b)?")  # `de`, `de-AT` or `German`.


@dataclass(eq=False)
class _Language:
    name: str
    is_stated: bool = False  # By the data itself.
    samples: int = 0
    words: Counter[str] = field(default_factory=Counter)
    labels: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)  # Those of several words.
    sources: list[OpenSource] = field(default_factory=list)

    def learn(self, entry: Entry) -> None:
        assert entry.sample
        self.samples += 1
        self.words.update(token for word in entry.sample.text.split() for token in cut_word(word) if token.isalpha())
        self.labels.update(entry.sample.intents, (slot.label for slot in entry.sample.slots))

    def take_in(self, other: "_Language") -> None:
        self.samples += other.samples
        self.words.update(other.words)
        self.labels |= other.labels
        self.texts |= other.texts
        self.sources += other.sources

    def overlap(self, other: "_Language") -> float:
        smaller, larger = sorted((self, other), key=lambda language: len(language.words))
        known = sum(count for word, count in smaller.words.items() if word in larger.words)
        return known / max(smaller.words.total(), 1)

    def translates(self, other: "_Language", most_overlap: float) -> bool:
        """Whether the two have the same labels on other words."""
        shares_labels = 2 * len(self.labels & other.labels) > min(len(self.labels), len(other.labels))
        shares_texts = len(self.texts & other.texts) > _MOST_SHARED_TEXTS * min(len(self.texts), len(other.texts))
        return shares_labels and not shares_texts and self.overlap(other) < most_overlap


def assign_languages(sources: Sequence[OpenSource]) -> None:
    """Set `language` on each source. In a corpus of one language that nothing states, it stays empty."""
    if len(sources) == 1 and not any(entry.scope.language for entry in sources[0].head):
        return
    named, unnamed = _by_name(sources)
    languages = [language for language in named if _is_distinct(language, named)]
    unnamed += [language for language in named if language not in languages]
    for part in sorted(unnamed, key=lambda part: (part.sources[0].source.is_held_out, -part.samples)):
        nearest = max(languages, key=part.overlap, default=None)
        if nearest is None or _differs(part, nearest):
            part.name = part.name or part.sources[0].source.location.name
            languages.append(part)
        else:
            nearest.take_in(part)
    for language in languages:
        for source in language.sources:
            source.language = language.name if languages[1:] or language.is_stated else ""


def _by_name(sources: Sequence[OpenSource]) -> tuple[list[_Language], list[_Language]]:
    """The languages that the data or the files' names give, and one for each other source."""
    named: dict[str, _Language] = {}
    unnamed = []
    for source in sources:
        own = _Language(next(_names_in(source.source.location), ""), sources=[source])
        entries = [entry for entry in source.head if entry.sample]
        for entry in entries[:: len(entries) // _SAMPLED_ENTRIES + 1]:
            if stated := entry.scope.language:
                named.setdefault(stated, _Language(stated)).is_stated = True
            (named[stated] if stated else own).learn(entry)
        own.texts = {entry.sample.text.lower() for entry in source.head if entry.sample and " " in entry.sample.text}
        if own.name:
            named.setdefault(own.name, _Language(own.name)).take_in(own)
        else:
            unnamed.append(own)
    return list(named.values()), unnamed


def _names_in(location: Path) -> Iterator[str]:
    """The codes of the languages that a file's name, or one of the two folders above it, may stand for."""
    parts = _NAME_PART.findall(location.stem)[::-1]
    parts += [found[1] for folder in location.parents[:2] if (found := _NAME_PART.fullmatch(folder.name))]
    for part in parts:
        code = locale.locale_alias.get(part.lower(), "").partition("_")[0]
        if len(code) == 2:
            yield code


def _is_distinct(language: _Language, named: Sequence[_Language]) -> bool:
    """`it.nlu` beside `hr.nlu` may well be the questions for two departments."""
    others = (other for other in named if other is not language)
    return language.is_stated or any(language.translates(other, _SAME_LANGUAGE) for other in others)


def _differs(part: _Language, nearest: _Language) -> bool:
    if part.sources[0].source.is_held_out and not part.name:
        return False  # Apart from all training data, it could not be checked for leaks.
    is_enough = bool(part.name) or min(part.samples, nearest.samples) >= _ENOUGH_SAMPLES
    return is_enough and part.translates(nearest, _OTHER_LANGUAGE)
