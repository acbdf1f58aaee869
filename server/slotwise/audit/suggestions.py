"""Turn a candidate into what the user sees: a reason and a corrected sample."""

from collections import defaultdict
from collections.abc import Sequence

from slotwise.audit.candidates import Candidate
from slotwise.audit.source import AuditedCorpus, EvidenceSource
from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import fold, tokenize
from slotwise.lint.finding import tangles_markup, with_attributes
from slotwise.lint.phrasing import named, quoted
from slotwise.model.labels import Labels, Span
from slotwise.text.wording import counted

_MOST_CHANGES = 3


class Suggester:
    def __init__(self, corpus: AuditedCorpus, sources: Sequence[EvidenceSource]) -> None:
        self._corpus, self._sources = corpus, sources
        self._values: dict[tuple[str, str], set[str | None]] = defaultdict(set)  # By a slot's label and words.
        for sample in corpus.index.samples(corpus.rows):
            for slot in sample.slots:
                self._values[slot.label, fold(sample.slot_text(slot))].add(slot.value)

    def reason_and_suggestion(self, sample: Sample, candidate: Candidate) -> tuple[str, Sample | None]:
        """A rule's fix keeps the rule's own message, so that `check` and `audit` say the same."""
        if finding := self._corpus.fixes(candidate.row).get(candidate.corrected):
            return finding.message, finding.fix
        reasons = filter(None, (source.reason(candidate) for source in self._sources))
        reason = " ".join([_described(sample, candidate, self._corpus.labels), *reasons])
        suggestion = self._corrected(sample, candidate)
        if tangles_markup(sample, suggestion):
            return f"{reason} The text may contain broken markup, so correct it by hand.", None
        return reason, suggestion

    def _corrected(self, sample: Sample, candidate: Candidate) -> Sample:
        """Slots that the candidate leaves alone stay exactly as they are. Others keep or gain attributes."""
        labels, tokens, result = self._corpus.labels, tokenize(sample.text), sample
        for span in candidate.removed:
            result = result.relabelled(tokens[span.start].start, tokens[span.end - 1].end)
        new_slots = [self._with_usual_value(sample, labels.slot(span, tokens)) for span in candidate.added]
        # The taggers predict roles, so the candidate's role is the one to suggest.
        old_slots = [old._replace(role=None) for old in sample.slots]
        for slot in with_attributes(new_slots, old_slots):
            result = result.relabelled(slot.start, slot.end, [slot])
        if candidate.changes_intents:
            return result.replace(intents=labels.intent_names(candidate.corrected.intents))
        return result

    def _with_usual_value(self, sample: Sample, slot: Slot) -> Slot:
        """With the `value` of all slots that have this label and these words, if they have the same one."""
        values = self._values.get((slot.label, fold(sample.slot_text(slot))), ())
        return slot._replace(value=next(iter(values))) if len(values) == 1 else slot


def _described(sample: Sample, candidate: Candidate, labels: Labels) -> str:
    """A sentence that says what the candidate changes."""
    tokens = tokenize(sample.text)

    def text(span: Span) -> str:
        return quoted(sample.text[tokens[span.start].start : tokens[span.end - 1].end])

    def name(span: Span) -> str:
        return f"`{labels.kind_name(span.kind)}`"

    def change(span: Span) -> str:
        match list(filter(span.overlaps, candidate.removed)):
            case []:
                return f"{text(span)} looks like an unmarked {name(span)}"
            case [old] if (old.start, old.end) == (span.start, span.end):
                return f"{text(span)} looks like {name(span)}, not {name(old)}"
            case [old] if old.kind == span.kind:
                return f"{name(span)} seems to be {text(span)}, not {text(old)}"
        return f"{text(span)} looks like one {name(span)}"

    changes = list(map(change, candidate.added))
    dropped = (old for old in candidate.removed if not any(map(old.overlaps, candidate.added)))
    changes += [f"{text(old)} does not look like {name(old)}" for old in dropped]
    if candidate.changes_intents:
        wanted = named(labels.intent_names(candidate.corrected.intents))
        given = f", not {named(sample.intents)}" if sample.intents else ""
        changes.insert(0, f"This looks like {wanted}{given}")
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = [f"and {counted(len(changes) - _MOST_CHANGES, 'more change')}"]
    return f"{'; '.join(changes)}."
