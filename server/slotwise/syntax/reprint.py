"""Change a `.nlu` line while keeping the way its author wrote the rest."""

from slotwise.corpus.sample import Sample, Slot
from slotwise.syntax.line import LineColumns, SlotColumns, line_columns, parse_line
from slotwise.syntax.printer import print_intents, print_label, print_line, print_slot


def reprint_line(line: str, old: Sample, new: Sample) -> str:
    """`line`, which holds `old`, made to hold `new`."""
    if old.text == new.text:
        columns = line_columns(line)
        patched = line[: columns.body[0]] + _body(line, columns, old, new) + _arrow(line, columns, old, new)
        # A moved edge can turn text into syntax, as when it leaves `-` next to `>`.
        if parse_line(patched) == new:
            return patched
    return print_line(new)


def _body(line: str, columns: LineColumns, old: Sample, new: Sample) -> str:
    def is_inner_space(at: int) -> bool:
        """It needs no backslash once it is out of a slot."""
        return old.text[at] == " " and 0 < at < len(old.text) - 1

    def written(start: int, end: int) -> str:
        return "".join(
            " " if is_inner_space(at) else line[columns.starts[at] : columns.ends[at]] for at in range(start, end)
        )

    by_range = {slot[1:]: (slot, where) for slot, where in zip(old.slots, columns.slots, strict=True)}
    parts, done = [], 0
    for slot in new.slots:
        kept = by_range.get(slot[1:])
        parts.append(written(done, slot.start))
        parts.append(_relabelled(line, *kept, slot.label) if kept else print_slot(slot, new.slot_text(slot)))
        done = slot.end
    return "".join(parts) + written(done, len(new.text))


def _relabelled(line: str, slot: Slot, where: SlotColumns, label: str) -> str:
    spelled = line[slice(*where.label)] if label == slot.label else print_label(label)
    return line[where.whole[0] : where.label[0]] + spelled + line[where.label[1] : where.whole[1]]


def _arrow(line: str, columns: LineColumns, old: Sample, new: Sample) -> str:
    """All that follows the text."""
    if not new.intents:
        return line[columns.whole[1] :]
    if len(old.intents) != len(new.intents):
        lead = line[columns.body[1] : columns.intents[0][0]] if old.intents else " -> "
        return lead + print_intents(new.intents) + line[columns.whole[1] :]
    parts: list[str] = []
    done = columns.body[1]
    for (start, end), before, after in zip(columns.intents, old.intents, new.intents, strict=True):
        parts += line[done:start], line[start:end] if before == after else print_intents((after,))
        done = end
    return "".join(parts) + line[done:]
