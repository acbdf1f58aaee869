"""An audit's suspects as a queue. They are known by their content, so they follow their lines through any edit.

They also follow a label that is renamed, whether by this editor, its undo or another program. So a suggestion never
brings back a name that is gone.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias, get_args

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.formats.base import Part
from slotwise.ide.live import LiveCorpus
from slotwise.lint.context import IncrementalCounts
from slotwise.lint.finding import Finding, Fix, Severity
from slotwise.stats.audit_result import RULE, AuditResult, ScoredSample
from slotwise.syntax.printer import print_line
from slotwise.text.wording import shortened

Label: TypeAlias = tuple[LabelKind, str]
# For each label, a few samples that had it at one time.
Examples: TypeAlias = dict[Label, list[Sample]]

_EXAMPLES = 20
_MOST_MARKED = 200


class ReviewQueue:
    def __init__(self, corpus_id: str, result: AuditResult, examples: Examples) -> None:
        """`examples` are from the corpus as it was audited."""
        self.corpus_id, self._result, self._examples = corpus_id, result, examples
        self._suspects = dict(enumerate(result.ranking))  # In the queue's order.
        self._rows: _Rows | None = None
        self._renamed: dict[Label, str] = {}
        self._gone: set[Label] = set()
        self._current = self._suspects.copy()  # With today's names.

    def waiting(self, corpus: LiveCorpus) -> dict[int, ScoredSample]:
        """The suspects that nobody has dealt with, on their present rows. Their ids last through edits and renames."""
        rows, settled, found = self._follow(corpus), set(corpus.linter.accepted.rows(RULE)), {}
        for number in self._suspects:
            suspect = self._current[number]
            if suspect.suggestion == suspect.sample:  # Two labels were merged.
                continue
            for copy, row in enumerate(rows.of(suspect.sample)):
                if row not in settled:
                    settled.add(row)
                    found[number + copy * len(self._suspects)] = suspect._replace(row=row, conflict=None)
        return found

    def skip(self, suspect_id: int) -> None:
        number = suspect_id % len(self._suspects)
        self._suspects[number] = self._suspects.pop(number)

    def for_report(self, corpus: LiveCorpus) -> AuditResult:
        return self._result._replace(ranking=list(self.waiting(corpus).values())).for_report(corpus.dataset.place)

    def findings(self, corpus: LiveCorpus, path: Path) -> list[Finding]:
        """For those of the next suspects that are in a file, unless a rule already marks them."""
        if corpus.id != self.corpus_id:
            return []
        suspects, results = list(self.waiting(corpus).values())[:_MOST_MARKED], corpus.results()
        marked = set(results.rows[results.on_rows([suspect.row for suspect in suspects])].tolist())
        unmarked = (suspect for suspect in suspects if suspect.row not in marked)
        return [finding_of(corpus, suspect) for suspect in unmarked if corpus.dataset.place(suspect.row)[0] == path]

    def _follow(self, corpus: LiveCorpus) -> "_Rows":
        if self._rows is None or self._rows.index is not corpus.index:
            samples = [suspect.sample for suspect in self._suspects.values()]
            self._rows = _Rows(corpus.index, [*samples, *(each for some in self._examples.values() for each in some)])
        if self._rows.is_behind:
            self._rows.catch_up()
            renamed = _new_names(self._examples, self._rows.samples_with_text)
            gone = {(kind, name) for kind, name in self._examples.keys() - renamed if name not in corpus.counts(kind)}
            if (renamed, gone) != (self._renamed, self._gone):
                self._renamed, self._gone = renamed, gone
                self._current = {number: self._updated(suspect) for number, suspect in self._suspects.items()}
        return self._rows

    def _updated(self, suspect: ScoredSample) -> ScoredSample:
        suggestion = suspect.suggestion
        if suggestion and not self._gone.isdisjoint(_labels_in(suggestion)):
            suggestion = None
        names = {f"`{old}`": f"`{new}`" for (_, old), new in self._renamed.items()}
        return suspect._replace(
            sample=_with_new_names(suspect.sample, self._renamed),
            reason=re.sub("`[^`]*`", lambda quoted: names.get(quoted[0], quoted[0]), suspect.reason),
            suggestion=suggestion and _with_new_names(suggestion, self._renamed),
        )


def finding_of(corpus: LiveCorpus, suspect: ScoredSample) -> Finding:
    row, suggestion = suspect.row, suspect.suggestion
    fix = suggestion and Fix(f"Change to: {shortened(print_line(suggestion), 90)}", suggestion)
    message = f"{suspect.reason} (Score: {suspect.score:.2f})"
    return Finding(RULE, Severity.INFO, corpus.dataset.locate(row, Part()), message, fix=fix, row=row)


class _Rows(IncrementalCounts):
    """The rows that have the text of some samples, whatever their labels."""

    def __init__(self, index: Index, samples: Iterable[Sample]) -> None:
        super().__init__(index)
        self._by_text: dict[str, dict[Sample, list[int]]] = {sample.text: {} for sample in samples}

    def add(self, rows: Ints) -> None:
        for row in rows.tolist():
            if (by_sample := self._by_text.get(self.index.texts[row])) is not None:
                by_sample.setdefault(self.index.sample(row), []).append(row)

    def retire(self, rows: Ints) -> None:
        for row in rows.tolist():
            if (by_sample := self._by_text.get(self.index.texts[row])) is not None:
                by_sample[self.index.sample(row)].remove(row)

    def of(self, sample: Sample) -> list[int]:
        return self._by_text[sample.text].get(sample, [])

    def samples_with_text(self, text: str) -> list[Sample]:
        return [sample for sample, rows in self._by_text[text].items() if rows]


def examples_of_labels(index: Index) -> Examples:
    examples: Examples = {}
    for kind in get_args(LabelKind):
        for name in index.name_counts(kind):
            rows = index.rows_with(kind, name)
            examples[kind, name] = list(index.samples(rows[:: len(rows) // _EXAMPLES + 1]))
    return examples


def _labels_in(sample: Sample) -> Iterator[Label]:
    yield from (("intent", name) for name in sample.intents)
    yield from (("slot", slot.label) for slot in sample.slots)


def _new_names(examples: Examples, samples_with_text: Callable[[str], Iterable[Sample]]) -> dict[Label, str]:
    """A label has been renamed if none of its examples has it now, and they have another in its place."""
    renamed = {}
    for label, its_examples in examples.items():
        votes = Counter[str]()
        for old in its_examples:
            votes.update(name for new in samples_with_text(old.text) for name in _in_place_of(label, old, new))
            if label[1] in votes:
                break
        if votes and label[1] not in votes:
            name = votes.most_common(1)[0][0]
            # To give the only sample of a label another known label is to correct that sample.
            if len(its_examples) > 1 or (label[0], name) not in examples:
                renamed[label] = name
    return renamed


def _with_new_names(sample: Sample, renamed: dict[Label, str]) -> Sample:
    """All at once, as two labels may have swapped their names."""
    intents = dict.fromkeys(renamed.get(("intent", name), name) for name in sample.intents)
    slots = (slot._replace(label=renamed.get(("slot", slot.label), slot.label)) for slot in sample.slots)
    return sample.replace(intents=tuple(intents), slots=tuple(slots))


def _in_place_of(label: Label, old: Sample, new: Sample) -> list[str]:
    kind, name = label
    if kind == "slot":
        places = {(slot.start, slot.end) for slot in old.slots if slot.label == name}
        return [slot.label for slot in new.slots if (slot.start, slot.end) in places]
    return [intent for intent in new.intents if intent == name or intent not in old.intents]
